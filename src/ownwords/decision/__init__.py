"""From what the recognisers heard to act, ask or refuse."""

from ownwords.decision.decide import decide
from ownwords.decision.hypotheses import Hypotheses
from ownwords.decision.records import Context, Decision, Option, Veto
from ownwords.decision.unconfirmed import PAIRED, Unconfirmed

__all__ = ["PAIRED", "Context", "Decision", "Hypotheses", "Option", "Unconfirmed", "Veto", "decide"]
