"""What each model is taught and tested on: growing slices, or a few takes of each word drawn at random."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from ownwords.assistant.manifest import SLOT_COLUMN
from ownwords.evaluation.protocol import Speaker
from ownwords.evaluation.truth import Truth
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.keys import spelt_alike
from ownwords.frames.meaning import some_of

SEEDS = 5


@dataclass(frozen=True)
class Split:
    """One model's material. `size` counts commands in a slice, or else takes of each word."""

    size: int
    teach: Sequence[Truth]
    test: Sequence[Truth]
    seed: int | None = None


@dataclass(frozen=True)
class Plan:
    """`warnings` say what a reader of this speaker's figures needs to know."""

    speaker: Speaker[Truth]
    splits: Sequence[Split]
    warnings: Sequence[str] = ()


def slices(speaker: Speaker[Truth]) -> Plan:
    return Plan(speaker, [Split(size, speaker.train[:size], speaker.test) for size in speaker.sizes])


@dataclass(frozen=True)
class Takes:
    """Teach each of `counts` takes of every word but `untaught` ones, whose takes must then be refused.

    For one seed the smaller counts' takes are among the larger ones', and all have the same test set: the
    speaker's own or, if they have none, the takes that no count uses.
    """

    counts: Sequence[int]
    seeds: int = SEEDS
    untaught: int = 0

    def plan(self, speaker: Speaker[Truth]) -> Plan:
        words: dict[Frame | None, list[Truth]] = {}
        for truth in speaker.train:
            words.setdefault(truth.action, []).append(truth)
        tested = dict.fromkeys(truth.action for truth in speaker.test if truth.is_command)
        needed = max(self.counts) + (not tested)
        enough = {word: takes for word, takes in words.items() if len(takes) >= needed}
        if len(enough) <= self.untaught:
            kept = f", and --untaught keeps back {self.untaught}" if self.untaught else ""
            raise OwnwordsError(
                f"speaker {speaker.name!r} has {len(enough)} words with the {needed} takes that "
                f"--takes {max(self.counts)} needs{kept}"
            )
        if tested and not tested.keys() & enough.keys():
            raise OwnwordsError(f"speaker {speaker.name!r} has no test word with {needed} takes to teach")
        short = [str(word) for word in {**words, **tested} if word not in enough]
        warning = f"these words have fewer than {needed} takes to draw on, and are left out: {some_of(short)}"
        splits = [s for seed in range(self.seeds) for s in self._draw(speaker, enough, bool(tested), seed)]
        return Plan(speaker, splits, [warning] if short else [])

    def _draw(
        self, speaker: Speaker[Truth], words: dict[Frame | None, list[Truth]], has_test: bool, seed: int
    ) -> list[Split]:
        random = Random(seed)
        drawn = {word: random.sample(takes, len(takes)) for word, takes in words.items()}
        withheld = random.sample(list(drawn), self.untaught)
        test = [truth for truth in speaker.test if truth.action in drawn or not truth.is_command]
        if not has_test:
            test = [truth for takes in drawn.values() for truth in takes[max(self.counts) :]] + test
        test = [replace(truth, withheld=True) if truth.action in withheld else truth for truth in test]
        taught = [takes for word, takes in drawn.items() if word not in withheld]
        return [
            Split(count, [takes[turn] for turn in range(count) for takes in taught], test, seed)
            for count in sorted(set(self.counts))
        ]


def never_taught(split: Split, schema: Schema) -> list[tuple[str, ...]]:
    """For each test clip, the frame or values that it says and that no demonstration has, in any slot."""

    def words(frame: Frame | None) -> dict[tuple[str, str], str]:
        if frame is None:
            return {}
        kinds = schema.frames[frame.name]
        values = {(kinds[slot], value): f"{slot}={value}" for slot, value in frame.slots.items()}
        return {("", frame.name): frame.name, **values}

    shown = {word for truth in split.teach for word in words(truth.action)}
    return [
        tuple(name for word, name in words(truth.oracle_action).items() if word not in shown)
        for truth in split.test
    ]


def warnings(plan: Plan, schema: Schema) -> list[str]:
    """The plan's own, and whatever else would make its figures mislead."""
    found, largest = list(plan.warnings), max(plan.splits, key=lambda split: split.size)
    commands = sum(truth.is_command for truth in largest.test)
    if lacking := [words for words in never_taught(largest, schema) if words]:
        names = dict.fromkeys(word for words in lacking for word in words)
        found.append(
            f"{len(lacking)} of {commands} test commands have words that are never taught "
            f"({some_of(names)}), and count as errors. If the corpus is sorted by word, use --takes"
        )
    if len(actions := {truth.entry.frame for truth in plan.speaker.train}) == 1:
        found.append(
            f"every command to teach is {actions.pop()}, so there is nothing to tell apart. "
            f"Without --device, a column is a slot only if its name begins with {SLOT_COLUMN!r}"
        )
    if alike := spelt_alike(schema.frames):
        found.append(f"{' and '.join(map(repr, alike))} count as different words")
    if seen := {truth.clip for truth in largest.teach} & {truth.clip for truth in largest.test}:
        found.append(f"the test set has {len(seen)} of the clips that are taught, which flatters the figures")
    return [f"speaker {plan.speaker.name!r}: {warning}" for warning in found]
