"""The personal recogniser: learners that find a user's words and grammar in demonstrations."""

from ownwords.frames import OwnwordsError
from ownwords.personal.interface import Learner


def learner(name: str = "hmm") -> Learner:
    """The default learner, or the ALADIN paper's. Each is imported only when it is chosen."""
    if name == "hmm":
        from ownwords.personal.hmm import HmmLearner

        return HmmLearner()
    if name == "nmf":
        from ownwords.personal.nmf import NmfLearner

        return NmfLearner()
    raise OwnwordsError(f"there is no learner {name!r}; there are hmm and nmf")
