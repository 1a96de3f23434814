"""Scores for a test set. Every rate is a percentage, or None where the manifest gives nothing to score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ownwords.decision import Decision
from ownwords.decision.hypotheses import Voice
from ownwords.evaluation.truth import Truth, pairs
from ownwords.frames import Frame, Status, Word
from ownwords.personal.tagging import chunks, iob_tags

N_BEST = 5


@dataclass(frozen=True)
class ClipResult:
    """What was decided about a clip by itself, and with the line's candidates if it has any.

    It is `taught` unless it says something that no demonstration had.
    """

    truth: Truth
    free: Decision
    guided: Decision | None = None
    taught: bool = True
    voice: Voice = "unknown"

    @property
    def decision(self) -> Decision:
        return self.guided or self.free

    @property
    def chosen(self) -> Frame | None:
        return next((reading.frame for reading in self.decision.hearing.readings), None)

    @property
    def confidence(self) -> float:
        return next((reading.confidence for reading in self.decision.hearing.readings), 0.0)

    @property
    def best(self) -> Frame | None:
        return next((reading.frame for reading in self.free.hearing.readings), None)

    def right_within(self, readings: int) -> bool:
        return any(self.truth.means(reading.frame) for reading in self.free.hearing.readings[:readings])

    @property
    def chose_rightly(self) -> bool:
        """Among candidates, any that has everything that was said is a right choice."""
        if self.guided is None:
            return self.right_within(1)
        said = self.truth.oracle_command
        return said is not None and self.chosen is not None and said.admits(self.chosen)

    @property
    def vetoed(self) -> bool:
        """Whether no threshold would have it acted on. A refusal names no vetoes, so the voice is kept."""
        return bool(self.decision.vetoes) or self.voice == "other"

    @property
    def acted(self) -> bool:
        return self.decision.status is Status.ACCEPTED


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def rate(flags: Iterable[bool]) -> float | None:
    listed = list(flags)
    return percent(sum(listed), len(listed))


def score(results: Sequence[ClipResult], n_best: int) -> dict[str, float | None]:
    commands = [result for result in results if result.truth.is_command]
    said = [(oracle, r.best) for r in commands if (oracle := r.truth.oracle_command)]
    hits = sum(oracle.hits(best) for oracle, best in said if best)
    true = sum(pairs(oracle.slots) for oracle, _ in said)
    guessed = sum(pairs(best.slots) for _, best in said if best)
    return {
        "slot_accuracy": percent(hits, true),
        "slot_f": percent(2 * hits, true + guessed),
        "chunk_f": chunk_f((r.truth, r.free.hearing.words) for r in commands),
        "whole": rate(r.right_within(1) for r in commands),
        "n_best": rate(r.right_within(n_best) for r in commands),
        "among_candidates": rate(r.chose_rightly for r in commands if r.guided),
        "acted_rightly": rate(r.acted and r.chose_rightly for r in commands),
        "acted_wrongly": rate(r.acted and not r.chose_rightly for r in commands),
        "false_accepts": rate(r.acted for r in results if not r.truth.is_command),
        "never_taught": rate(not r.taught for r in commands),
    }


def chunk_f(found: Iterable[tuple[Truth, Sequence[Word]]]) -> float | None:
    """A chunk found in audio is right if a true chunk with its slot surrounds its middle."""
    right = total = 0
    for truth, words in found:
        if truth.words is not None:
            true, guessed = _timed_chunks(truth.words), _timed_chunks(words)
            total += len(true) + len(guessed)
            right += sum(
                any(g.slot == t.slot and t.start <= (g.start + g.end) / 2 <= t.end for g in guessed)
                for t in true
            )
    return percent(2 * right, total)


def word_errors(reference: Sequence[str], heard: Sequence[str]) -> int:
    """The fewest substitutions, insertions and deletions that turn one into the other."""
    costs = list(range(len(heard) + 1))
    for done, word in enumerate(reference, 1):
        row = [done]
        for other, (diagonal, above) in zip(heard, pairwise(costs), strict=True):
            row.append(min(diagonal + (word != other), above + 1, row[-1] + 1))
        costs = row
    return costs[-1]


def _timed_chunks(words: Sequence[Word]) -> list[Word]:
    return [Word(words[c.first].start, words[c.stop - 1].end, c.slot) for c in chunks(iob_tags(words))]
