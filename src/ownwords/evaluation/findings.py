"""An experiment's results, clip by clip, and the figures that follow from them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from statistics import fmean

from ownwords.evaluation.intervals import wilson
from ownwords.evaluation.metrics import ClipResult, rate, score
from ownwords.evaluation.notes import Notes
from ownwords.evaluation.points import Point, mean_of, means
from ownwords.evaluation.tradeoff import OperatingPoint, equal_error_rate, tradeoff

UNLABELLED = "(none)"
NO_READING = "(nothing)"
_OF_COMMANDS = ("whole", "n_best", "acted_rightly", "acted_wrongly")


@dataclass(frozen=True)
class Run:
    """One model's test. `notes` hold its speaker's columns, and `scores` those that need the model itself."""

    speaker: str
    size: int
    seed: int | None
    results: Sequence[ClipResult]
    scores: Mapping[str, float | None] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)

    def column(self, result: ClipResult, name: str) -> str | None:
        return result.truth.notes.column(name) or self.notes.column(name)


@dataclass(frozen=True)
class Findings:
    """`by` names the columns to group by."""

    runs: Sequence[Run]
    n_best: int
    by: Sequence[str] = ()

    @cached_property
    def points(self) -> list[Point]:
        """Each speaker's, over all seeds; then the speakers' mean; then each group's."""
        own = [self._point(runs) for runs in self._seeds]
        return [*own, *means(own), *(point for column in self.by for point in self._groups(column))]

    @cached_property
    def tradeoffs(self) -> dict[int, list[OperatingPoint]]:
        """For each size, over the clips of all speakers and seeds."""
        pooled: dict[int, list[ClipResult]] = {}
        for run in sorted(self.runs, key=lambda run: run.size):
            pooled.setdefault(run.size, []).extend(run.results)
        return {size: curve for size, results in pooled.items() if (curve := tradeoff(results))}

    def operating_points(self) -> list[dict[str, float]]:
        """The trade-off curves as the rows of one table."""
        return [{"size": size, **asdict(point)} for size, curve in self.tradeoffs.items() for point in curve]

    @cached_property
    def confusions(self) -> list[tuple[str, str, str, int]]:
        """Speaker, what was said, what was heard and how often, at each speaker's largest size."""
        largest = {runs[0].speaker: runs for runs in self._seeds}
        counts = Counter(
            (run.speaker, str(result.truth.oracle_action), str(result.chosen or NO_READING))
            for runs in largest.values()
            for run in runs
            for result in run.results
            if result.truth.is_command and not result.chose_rightly
        )
        return [(*confusion, count) for confusion, count in counts.most_common()]

    @cached_property
    def _seeds(self) -> list[list[Run]]:
        """The runs that differ only in their seed, by speaker and then by size."""
        speakers: dict[str, dict[int, list[Run]]] = {}
        for run in self.runs:
            speakers.setdefault(run.speaker, {}).setdefault(run.size, []).append(run)
        return [sizes[size] for sizes in speakers.values() for size in sorted(sizes)]

    def _point(self, runs: Sequence[Run]) -> Point:
        """A clip that several seeds tested counts once in the intervals: it is no new evidence."""
        results = [result for run in runs for result in run.results]
        scores = score(results, self.n_best) | {"equal_error": equal_error_rate(results)}
        for name in runs[0].scores:
            known = [value for run in runs if (value := run.scores[name]) is not None]
            scores[name] = fmean(known) if known else None
        commands = len({r.truth.place for r in results if r.truth.is_command})
        clips = dict.fromkeys(_OF_COMMANDS, commands) | {
            "among_candidates": len({r.truth.place for r in results if r.truth.is_command and r.guided}),
            "false_accepts": len({r.truth.place for r in results if not r.truth.is_command}),
        }
        intervals = {name: wilson(v, n) for name, n in clips.items() if (v := scores[name]) is not None}
        seeds = [rate(r.right_within(1) for r in run.results if r.truth.is_command) for run in runs]
        return Point(
            runs[0].speaker, runs[0].size, scores, intervals, clips, seeds=seeds if len(runs) > 1 else ()
        )

    def _groups(self, column: str) -> Iterator[Point]:
        """The mean of the speakers who have commands in a group, at each size that they all reach."""
        members: dict[str, list[Point]] = {}
        for runs in self._seeds:
            tested = ((run, result) for run in runs for result in run.results if result.truth.is_command)
            for label in {run.column(result, column) or UNLABELLED for run, result in tested}:
                parts = [replace(run, results=_within(run, column, label), scores={}) for run in runs]
                members.setdefault(label, []).append(self._point(parts))
        for label, points in sorted(members.items()):
            yield from (replace(point, group=(column, label)) for point in mean_of(points))


def _within(run: Run, column: str, label: str) -> list[ClipResult]:
    """A non-command that lacks the column is in every group."""
    return [
        result
        for result in run.results
        if (run.column(result, column) or (UNLABELLED if result.truth.is_command else label)) == label
    ]
