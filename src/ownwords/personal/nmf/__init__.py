"""The ALADIN paper's own word finder: supervised NMF over histograms of acoustic co-occurrence."""

from ownwords.personal.nmf.learner import NmfLearner
from ownwords.personal.nmf.rules import read_rules

__all__ = ["NmfLearner", "read_rules"]
