"""False accepts against false rejects, as the confidence that acting needs is varied."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ownwords.evaluation.metrics import ClipResult

THRESHOLDS = (0.0, *(round(float(expit(log_odds)), 5) for log_odds in np.arange(-8, 8.1, 0.5)), 1.0)
"""Even in log odds, and the same for every corpus, so that curves can be laid side by side."""


@dataclass(frozen=True)
class OperatingPoint:
    """Percentages above `threshold`. A command that is not acted on rightly is a false reject."""

    threshold: float
    false_accepts: float
    false_rejects: float
    acted_wrongly: float


def tradeoff(results: Sequence[ClipResult], thresholds: Sequence[float] = THRESHOLDS) -> list[OperatingPoint]:
    """Empty unless there are both commands and non-commands. No threshold accepts a vetoed clip."""
    commands = [result for result in results if result.truth.is_command]
    others = [result for result in results if not result.truth.is_command]
    if not (commands and others):
        return []

    def above(some: Sequence[ClipResult], of: int) -> NDArray[np.float64]:
        confidences = np.sort([0 if result.vetoed else result.confidence for result in some])
        return 100 * (len(some) - np.searchsorted(confidences, thresholds, "right")) / np.float64(of)

    right = above([result for result in commands if result.chose_rightly], len(commands))
    wrong = above([result for result in commands if not result.chose_rightly], len(commands))
    rows = zip(thresholds, above(others, len(others)), 100 - right, wrong, strict=True)
    return [OperatingPoint(*map(float, row)) for row in rows]


def equal_error_rate(results: Sequence[ClipResult]) -> float | None:
    """The least, over all thresholds, of whichever of the two rates is higher."""
    points = tradeoff(results, sorted({0.0, *(result.confidence for result in results)}))
    return min((max(point.false_accepts, point.false_rejects) for point in points), default=None)
