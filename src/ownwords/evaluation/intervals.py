"""95% confidence intervals for percentages."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

from scipy.special import stdtrit

type Interval = tuple[float, float]

UPPER_QUANTILE = 0.975


def wilson(percentage: float, clips: int) -> Interval:
    share, z = percentage / 100, NormalDist().inv_cdf(UPPER_QUANTILE)
    shrink = 1 + z**2 / clips
    middle = (share + z**2 / (2 * clips)) / shrink
    half = z * math.sqrt(share * (1 - share) / clips + z**2 / (4 * clips**2)) / shrink
    return max(0, 100 * (middle - half)), min(100, 100 * (middle + half))


def across_speakers(percentages: Sequence[float], clips: int) -> Interval:
    """Student's interval for the mean. Speakers who happen to agree cannot make it narrower than Wilson's."""
    mean, count = fmean(percentages), len(percentages)
    half = (
        float(stdtrit(count - 1, UPPER_QUANTILE)) * stdev(percentages) / math.sqrt(count) if count > 1 else 0
    )
    low, high = wilson(mean, clips)
    return max(0, min(low, mean - half)), min(100, max(high, mean + half))
