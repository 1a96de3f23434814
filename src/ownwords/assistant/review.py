"""What is learnt well, what is not, and which demonstrations would help most.

Reliability comes from the learner's trials: each demonstration, recognised with itself left out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ownwords.decision.confidence import Resolve
from ownwords.frames import Candidates, Frame, Schema
from ownwords.locale import msg
from ownwords.personal.interface import Trial
from ownwords.profile import Demonstration

ENOUGH = 3
"""Demonstrations of a word after which its errors, and no longer its count, say whether it needs more."""
RELIABLE = 0.8
CLOSE_CALL = 0.7
"""Below this confidence, a demonstration that was understood still counts as confusable with its rival."""
CONVINCED = 0.9
SAID_SHARE = 0.2
"""A slot is one that the user says if it is found in this share of the demonstrations that fill it."""
SUGGESTIONS = 10
TRIED_ACTIONS = 200
"""How many actions are made up for a frame that takes any values."""

type NameOf = Callable[[str, str], str]
"""What people call a value, given its type."""


@dataclass(frozen=True)
class ActionReview:
    """One whole action that has been taught. Its `rivals` are what it is, or is nearly, taken for."""

    action: Frame
    demonstrations: int
    reliability: float | None
    needs_more: bool
    rivals: tuple[Frame, ...]


@dataclass(frozen=True)
class CommandReview:
    frame: str
    demonstrations: int
    reliability: float | None
    needs_more: bool


@dataclass(frozen=True)
class ValueReview:
    kind: str
    value: str
    demonstrations: int
    reliability: float | None
    needs_more: bool


@dataclass(frozen=True)
class Confusion:
    """Two commands, or the parts in which they differ."""

    first: Frame
    second: Frame
    count: int


@dataclass(frozen=True)
class Suggestion:
    frame: Frame
    reason: str


@dataclass(frozen=True)
class Review:
    """`doubtful` demonstrations sound clearly like another action; `unused` ones fit no device."""

    commands: tuple[CommandReview, ...]
    values: tuple[ValueReview, ...]
    confusions: tuple[Confusion, ...]
    suggestions: tuple[Suggestion, ...]
    doubtful: tuple[int, ...]
    unused: tuple[int, ...]
    actions: tuple[ActionReview, ...]


class _Label(NamedTuple):
    """Something that needs a word: a value of the type `kind`, or with no kind, a frame."""

    kind: str | None
    name: str


class _Tally:
    """How often each label was demonstrated, and how often it was then understood."""

    def __init__(
        self, schema: Schema, demonstrations: Sequence[Demonstration], trials: Mapping[int, Trial]
    ) -> None:
        self.schema = schema
        tried = [(d.frame, trials[d.id]) for d in demonstrations if d.id in trials]
        filled = Counter((frame.name, slot) for frame, _ in tried for slot in frame.slots)
        said = Counter((frame.name, slot) for frame, trial in tried for slot in trial.said.slots)
        self._unsaid = {
            slot for slot, count in filled.items() if count > ENOUGH and said[slot] < SAID_SHARE * count
        }
        self.counts = Counter(label for d in demonstrations for label in set(self.labels(d.frame)))
        self._outcomes: dict[_Label, list[bool]] = defaultdict(list)
        for frame, trial in tried:
            self._outcomes[_Label(None, frame.name)].append(trial.right)
            for slot, value in frame.slots.items():
                if slot in trial.said.slots:
                    heard = trial.right or (trial.heard is not None and trial.heard.slots.get(slot) == value)
                    self._outcomes[_Label(schema.frames[frame.name][slot], value)].append(heard)

    def said_slots(self, frame: str) -> dict[str, str]:
        return {
            slot: kind
            for slot, kind in self.schema.frames[frame].items()
            if (frame, slot) not in self._unsaid
        }

    def labels(self, frame: Frame) -> list[_Label]:
        kinds = self.said_slots(frame.name)
        return [
            _Label(None, frame.name),
            *(_Label(kinds[s], v) for s, v in frame.slots.items() if s in kinds),
        ]

    def reliability(self, label: _Label) -> float | None:
        """None until there are two, because a demonstration left out by itself leaves nothing to go on."""
        outcomes = self._outcomes.get(label, [])
        return fmean(outcomes) if len(outcomes) > 1 else None

    def need(self, label: _Label, planned: int = 0) -> float:
        """How much one more demonstration would help, after `planned` more: 0 if there are enough."""
        count, reliability = self.counts[label] + planned, self.reliability(label)
        if count < ENOUGH:
            return 2 * (ENOUGH - count) / ENOUGH
        if reliability is None or reliability >= RELIABLE:
            return 0
        return (1 - reliability) * max(0, 1 - planned / ENOUGH)

    def standing(self, label: _Label) -> tuple[int, float | None, bool]:
        return self.counts[label], self.reliability(label), self.need(label) > 0


def review(
    schema: Schema,
    demonstrations: Sequence[Demonstration],
    trials: Sequence[Trial],
    candidates: Candidates | None = None,
    resolve: Resolve | None = None,
    name_of: NameOf | None = None,
) -> Review:
    usable = [d for d in demonstrations if schema.fault(d.frame) is None]
    ids = {d.id for d in usable}
    tally = _Tally(schema, usable, {trial.key: trial for trial in trials})
    # Left out, the only demonstration of a word is bound to be taken for something else.
    fair = [
        trial
        for trial in trials
        if trial.key in ids
        and schema.fault(trial.said) is None
        and all(tally.counts[label] > 1 for label in tally.labels(trial.said))
    ]
    close = {
        t.key: t.rival for t in fair if t.rival is not None and (not t.right or t.confidence < CLOSE_CALL)
    }
    pairs = Counter(_difference(trial.said, close[trial.key]) for trial in fair if trial.key in close)
    kinds = dict.fromkeys(kind for frame in schema.frames for kind in tally.said_slots(frame).values())
    pool = _possible_actions(tally, usable, candidates or Candidates(open=frozenset(schema.frames)), resolve)
    return Review(
        tuple(CommandReview(frame, *tally.standing(_Label(None, frame))) for frame in schema.frames),
        tuple(
            ValueReview(k, value, *tally.standing(_Label(k, value)))
            for k in kinds
            for value in schema.types[k]
        ),
        tuple(Confusion(first, second, count) for (first, second), count in pairs.most_common()),
        tuple(_suggestions(tally, pool, name_of or (lambda _, value: value))),
        tuple(trial.key for trial in fair if not trial.right and trial.confidence > CONVINCED),
        tuple(d.id for d in demonstrations if d.id not in ids),
        tuple(_actions(usable, {trial.key: trial for trial in trials}, close)),
    )


def shortfall(count: int, word: str | None = None) -> str:
    """Why a command, or one `word` of it, needs more than its `count` of demonstrations."""
    if word is None:
        reasons = (
            msg("not taught yet"),
            msg("shown only once"),
            msg("shown only twice"),
            msg("often misheard"),
        )
    else:
        reasons = (
            msg("“{word}” is not taught yet", word=word),
            msg("“{word}” is shown only once", word=word),
            msg("“{word}” is shown only twice", word=word),
            msg("“{word}” is often misheard", word=word),
        )
    return reasons[min(count, ENOUGH)]


def _actions(
    demonstrations: Sequence[Demonstration], trials: Mapping[int, Trial], close: Mapping[int, Frame]
) -> Iterator[ActionReview]:
    """Words that are heard rightly, but fit another taught action too, do not yet tell the two apart."""
    takes: dict[Frame, list[int]] = defaultdict(list)
    for demonstration in demonstrations:
        takes[demonstration.frame].append(demonstration.id)
    for action, ids in takes.items():
        tried = [trials[id] for id in ids if id in trials]
        alike = {said: [a for a in takes if a != action and said.fits(a)] for said in {t.said for t in tried}}
        outcomes = [trial.right and not alike[trial.said] for trial in tried]
        reliability = fmean(outcomes) if len(outcomes) > 1 else None
        needs_more = len(ids) < ENOUGH or (reliability is not None and reliability < RELIABLE)
        rivals = [close[id] for id in ids if id in close] + [a for trial in tried for a in alike[trial.said]]
        ranked = Counter(rivals).most_common()
        yield ActionReview(action, len(ids), reliability, needs_more, tuple(rival for rival, _ in ranked))


def _difference(one: Frame, other: Frame) -> tuple[Frame, ...]:
    """Two commands without the slots that they share, so that one pair of words counts across sentences."""
    shared = one.slots.items() & other.slots.items() if one.name == other.name else set()
    parts = (Frame(f.name, {s: v for s, v in f.slots.items() if (s, v) not in shared}) for f in (one, other))
    return tuple(sorted(parts, key=str))


def _possible_actions(
    tally: _Tally, demonstrations: Sequence[Demonstration], candidates: Candidates, resolve: Resolve | None
) -> list[Frame]:
    schema, shown = tally.schema, [d.frame for d in demonstrations]
    made = [frame for frame in dict.fromkeys(shown) if frame.name in candidates.open]
    for name in (name for name in schema.frames if name in candidates.open):
        # Fill the slots that this user's actions usually fill, with the neediest values first.
        usual = Counter(tuple(frame.slots) for frame in shown if frame.name == name).most_common(1)
        kinds = {slot: schema.frames[name][slot] for slot in (usual[0][0] if usual else schema.frames[name])}
        ranked = {
            s: sorted(schema.types[k], key=lambda v: -tally.need(_Label(k, v))) for s, k in kinds.items()
        }
        for turn in range(TRIED_ACTIONS if ranked else 1):
            # Each slot drifts at its own rate, so that two values do not always come together.
            slots = {
                slot: values[(turn + place * (1 + turn // len(values))) % len(values)]
                for place, (slot, values) in enumerate(ranked.items())
            }
            made.append(Frame(name, slots))
    if resolve:
        made = [action for frame in dict.fromkeys(made) for action in resolve(frame)]
    return [action for action in dict.fromkeys([*candidates.actions, *made]) if schema.fault(action) is None]


def _suggestions(tally: _Tally, pool: Sequence[Frame], name_of: NameOf) -> Iterator[Suggestion]:
    """Greedily, the action that meets the most need, supposing that those before it get demonstrated."""
    labels = {action: set(tally.labels(action)) for action in pool}
    planned: Counter[_Label] = Counter()
    for _ in range(min(SUGGESTIONS, len(labels))):
        needs = {label: tally.need(label, planned[label]) for label in set().union(*labels.values())}
        best = max(labels, key=lambda action: sum(needs[label] for label in labels[action]))
        neediest = max(reversed(tally.labels(best)), key=needs.__getitem__)
        if not needs[neediest]:
            return
        planned.update(labels.pop(best))
        word = name_of(neediest.kind, neediest.name) if neediest.kind else None
        yield Suggestion(best, shortfall(tally.counts[neediest], word))
