"""From what the recognisers heard to act, ask or refuse."""

from ownwords.decision.decide import decide
from ownwords.decision.hypotheses import Hypotheses
from ownwords.decision.records import Context, Decision, Option, Veto

__all__ = ["Context", "Decision", "Hypotheses", "Option", "Veto", "decide"]
