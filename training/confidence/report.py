"""How the model does on speakers and rooms that it was not fitted on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ownwords.decision.confidence import SURE
from ownwords.decision.model import ConfidenceModel, probability
from training.confidence.design import is_read, is_right
from training.confidence.trials import FOLDS, Trial

EDGES = (0.0, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.001)


class Outcome(NamedTuple):
    trial: Trial
    confidence: float

    @property
    def right(self) -> bool:
        return is_right(self.trial) and self.trial.right[0]

    @property
    def acted(self) -> bool:
        return self.confidence > SURE and not self.trial.evidence.get("unknown_words")


def left_out(
    trials: Sequence[Trial], fit: Callable[[Sequence[Trial]], ConfidenceModel]
) -> Iterator[tuple[Trial, ConfidenceModel]]:
    """Each trial, with a model that was fitted without its fold."""
    for fold in range(FOLDS):
        model = fit([trial for trial in trials if trial.fold != fold])
        yield from ((trial, model) for trial in trials if trial.fold == fold)


def outcomes(scored: Iterable[tuple[Trial, ConfidenceModel]]) -> list[Outcome]:
    def confidence(trial: Trial, model: ConfidenceModel) -> float:
        return probability(model.log_odds(trial.evidence)) * model.shares(trial.shares, trial.evidence)[0]

    pairs = (pair for pair in scored if pair[0].said != "stranger")
    return [Outcome(trial, confidence(trial, model) if is_read(trial) else 0.0) for trial, model in pairs]


def table(found: Sequence[Outcome], row_of: Callable[[Trial], str | None]) -> str:
    rows = defaultdict(list)
    for outcome in found:
        rows[row_of(outcome.trial)].append(outcome)
    lines = [
        "| | Commands | Acted rightly | Acted wrongly | Others | Acted on |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for name, members in rows.items():
        commands, others = (
            [o for o in members if (o.trial.said == "command") == flag] for flag in (True, False)
        )
        rightly, wrongly = (
            _percent([o.acted and o.right == flag for o in commands]) for flag in (True, False)
        )
        if name:
            cells = name, len(commands), rightly, wrongly, len(others), _percent([o.acted for o in others])
            lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def reliability(found: Sequence[Outcome], weights: np.ndarray) -> list[tuple[float, float, int]]:
    """For each band of confidence: its mean, the share that was right, and the number of trials."""
    said, right = np.array([(outcome.confidence, outcome.right) for outcome in found]).T
    bands = (np.digitize(said, EDGES) == band for band in range(1, len(EDGES)))
    return [
        (np.average(said[b], weights=weights[b]), np.average(right[b], weights=weights[b]), b.sum())
        for b in bands
        if b.any()
    ]


def plot(points: Sequence[tuple[float, float, int]], title: str, path: Path) -> None:
    figure = Figure(figsize=(3.6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Confidence, %", ylabel="Right, %", title=title)
    axes.plot([0, 100], [0, 100], ":", color="grey")
    axes.plot(*100 * np.array(points)[:, :2].T, marker="o")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)


def _percent(flags: Sequence[bool]) -> str:
    return f"{100 * np.mean(flags):.1f}%" if flags else ""
