"""Learning curves, and false accepts against false rejects."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ownwords.evaluation.points import Point, means, measured
from ownwords.evaluation.tradeoff import OperatingPoint
from ownwords.frames import OwnwordsError

PLOT_FORMATS = (".png", ".svg", ".pdf")
MARKERS = "osD^v<>P"
"""Speakers differ in marker as well as colour, for print and for colour-blind readers."""


def plot_curves(points: Sequence[Point], title: str, path: Path, unit: str = "Training commands") -> None:
    """As in figure 4 of the ALADIN paper: word finding on the left, tagging on the right."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    have = measured(points)
    panels = {
        "slot_accuracy": "Slot accuracy (%)",
        "chunk_f": "Chunk F (%)",
        "tagger_f": "Tagger's chunk F (%)",
    }
    panels = {name: label for name, label in panels.items() if name in have}
    if not panels:
        raise OwnwordsError("there are no scores to plot")
    speakers = list(dict.fromkeys(str(point.speaker) for point in points))
    with rc_context({"text.parse_math": False}):  # A speaker's name is text, even with dollar signs in it.
        figure = Figure(figsize=(1.5 + 3.4 * len(panels), 3.4), layout="constrained")
        for axes, name in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
            for index, speaker in enumerate(speakers):
                curve = _curve([point for point in points if point.speaker == speaker], name)
                axes.plot(*curve, marker=MARKERS[index % len(MARKERS)], markersize=4, clip_on=False)
            labels = speakers
            if name == "tagger_f":
                axes.plot(*_curve(means(points) or points, "baseline_f"), "k--")
                labels = [*speakers, "focus word only"]
            axes.set(xlabel=unit, ylabel=panels[name], xlim=(0, None), ylim=(0, 100))
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.3)
        figure.legend(axes.lines, labels, loc="outside right center", frameon=False)
        figure.suptitle(title)
        figure.savefig(path, dpi=100)


def plot_tradeoffs(curves: Mapping[int, Sequence[OperatingPoint]], path: Path, unit: str) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure(figsize=(5, 4), layout="constrained")).subplots()
    for index, (size, curve) in enumerate(curves.items()):
        rates = [point.false_accepts for point in curve], [point.false_rejects for point in curve]
        axes.plot(*rates, marker=MARKERS[index % len(MARKERS)], markersize=3, clip_on=False, label=str(size))
    axes.set(xlabel="False accepts (%)", ylabel="False rejects (%)", xlim=(0, 100), ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(title=unit, frameon=False)
    figure.savefig(path, dpi=100)


def _curve(points: Sequence[Point], name: str) -> tuple[list[int], list[float]]:
    known = {point.size: value for point in points if (value := point.scores.get(name)) is not None}
    return list(known), list(known.values())
