"""First guesses at where words are said, from nothing but which demonstrations share which labels."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ownwords.personal.hmm.clips import FRAME, Clip, Label
from ownwords.personal.hmm.search import block_maxima
from ownwords.personal.hmm.space import Floats, unit

ANY = "\0any"
"""The value of a word that says only that its slot is filled, as "up" does for any foundation."""
PER_LABEL = 12
"""Demonstrations compared for each label. The cap keeps the all-pairs comparison from growing with use."""
RIDGE = 1.0
"""A label's coefficient is shrunk as if one more demonstration had shown no effect."""
TOUCH = 3
"""Words this many steps apart are said in one breath."""
LEAST_EVIDENCE = 0.04
"""Low on purpose: a false seed is dropped on review, and a missed one is lost."""

Seed = tuple[Clip, Label, int, int]
"""A label that may be said in a clip, from one step up to another."""
type Evidence = dict[Label, NDArray[np.floating]]
"""For each label of a clip, how strongly each step (steps,) speaks for it."""


class Comparison(NamedTuple):
    """How steps are compared: in so many `dimensions`, less `place` for a match at the command's other end.

    Order is all that tells "red" from "black" when every move has one of each.
    """

    dimensions: int
    place: float


COMPARISONS = (Comparison(128, 0.6), Comparison(64, 0.15), Comparison(128, 0.15), Comparison(64, 0.6))
"""Each gives other seeds, and so another start to training."""


def _causes(label: Label) -> tuple[Hashable, ...]:
    """The regressors that a label switches on: its word anywhere, and its word in this slot.

    Values named alike ("some milk", "some sugar") may be said alike, so each part of a name is one too.
    """
    if label.kind == FRAME:
        return (label,)
    parts = label.value.split()
    return label.meaning, label, *dict.fromkeys(parts if len(parts) > 1 else ())


def _filled(label: Label) -> Label:
    return label._replace(value=ANY)


def _sample(clips: Sequence[Clip]) -> list[Clip]:
    """The newest clips that give every label PER_LABEL examples, where it has them."""
    seen: Counter[Label] = Counter()
    chosen = []
    for clip in reversed(clips):
        if any(seen[label] < PER_LABEL for label in clip.labels):
            seen.update(clip.labels)
            chosen.append(clip)
    return chosen


def gather_evidence(clips: Sequence[Clip], comparison: Comparison) -> dict[Clip, Evidence]:
    """Regress each step's best match in every other clip on those clips' labels.

    A step inside "hearts" matches well in just the clips labelled hearts, so that coefficient peaks there.
    """
    clips = _sample(clips)
    if len(clips) < 3:
        return {}
    causes = [
        {cause for label in clip.labels for cause in (*_causes(label), _filled(label))} for clip in clips
    ]
    shared = [cause for cause, count in Counter(c for own in causes for c in own).items() if count > 1]
    column = {cause: i for i, cause in enumerate(sorted(shared, key=str))}
    design = np.zeros((len(clips), len(column) + 1))
    design[:, -1] = 100  # an intercept, too large for the ridge to shrink
    for row, own in zip(design, causes, strict=True):
        row[[column[cause] for cause in own if cause in column]] = 1
    solver = np.linalg.solve(design.T @ design + RIDGE * np.eye(design.shape[1]), design.T)
    sketches = [_sketch(clip, comparison) for clip in clips]
    everything = np.concatenate(sketches)
    starts = np.cumsum([0, *map(len, sketches)])
    found = {}
    for i, clip in enumerate(clips):
        matches = block_maxima(everything @ sketches[i].T, starts)
        # Giving this clip the match that the others predict for it is the same as leaving it out.
        leverage = design[i] @ solver
        matches[i] = 0
        matches[i] = leverage @ matches / max(1 - leverage[i], 1e-6)
        evidence: Evidence = {}
        for label in clip.labels:
            rows = [column[cause] for cause in _causes(label) if cause in column]
            if rows:
                evidence[label] = solver[rows].sum(axis=0) @ matches
            if label.kind != FRAME and (filled := _filled(label)) in column:
                evidence[filled] = solver[column[filled]] @ matches
        found[clip] = evidence
    return found


def _sketch(clip: Clip, comparison: Comparison) -> Floats:
    """Short vectors whose product is about cosine - place * (distance along the command) squared."""
    angle = np.linspace(0, np.pi / 2, len(clip.steps), dtype=np.float32)
    place = np.sqrt(np.float32(comparison.place)) * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.column_stack([unit(clip.steps[:, -comparison.dimensions :]), place])


def by_evidence(
    evidence: Mapping[Clip, Evidence], unforeseen: Mapping[Clip, Container[str]]
) -> Iterator[Seed]:
    for clip, curves in evidence.items():
        yield from _peaks(clip, curves, unforeseen.get(clip, ()))


def _peaks(clip: Clip, evidence: Evidence, unforeseen: Container[str]) -> Iterator[Seed]:
    """For each label not yet placed, the run of unclaimed steps where it beats the others most clearly.

    A word for any value is only sought for the `unforeseen` slots, which the other words do not imply.
    """
    slots = {label.slot for label in clip.unsaid()}
    labels = [
        label
        for label in evidence
        if label.slot in slots and (label.value != ANY or label.slot in unforeseen)
    ]
    if not labels:
        return
    free = clip.unclaimed()
    curves = np.array([evidence[label] for label in labels]) * free
    curves[:, 1:-1] = (curves[:, :-2] + 2 * curves[:, 1:-1] + curves[:, 2:]) / 4
    for i in np.argsort(-curves.max(axis=1)):
        peak, slot = curves[i].max(), labels[i].slot
        if peak < LEAST_EVIDENCE or slot not in slots:
            continue
        rivals = curves[[label.slot != slot for label in labels]].max(axis=0, initial=0.35 * peak)
        totals = np.r_[0, np.cumsum(np.where(free, curves[i] - rivals, -1))]
        end = int((totals - np.minimum.accumulate(totals)).argmax())
        start = int(totals[: end + 1].argmin())
        if end - start >= 2:
            slots.remove(slot)
            yield clip, labels[i], start, end


def by_analogy(clips: Sequence[Clip]) -> Iterator[Seed]:
    """Seek an unsaid slot right beside the slot that it touches in other commands, at its usual length."""
    orders: Counter[tuple[str, str]] = Counter()
    touching: Counter[tuple[str, str]] = Counter()
    lengths: dict[str, list[int]] = defaultdict(list)
    for clip in clips:
        for span in clip.spans:
            lengths[span.label.kind].append(len(span.progress))
        for first, second in pairwise(clip.spans):
            orders[first.label.slot, second.label.slot] += 1
            touching[first.label.slot, second.label.slot] += second.start - first.end <= TOUCH
    habits = [pair for pair, count in touching.most_common() if count >= max(3, orders[pair] / 2)]
    usual = {kind: int(np.median(found)) for kind, found in lengths.items()}
    for clip in clips:
        placed, free = {span.label.slot: span for span in clip.spans}, clip.unclaimed()
        for label in clip.unsaid():
            for before, after in habits:
                if before == label.slot and after in placed:
                    steps = np.arange(placed[after].start - 1, -1, -1)
                elif after == label.slot and before in placed:
                    steps = np.arange(placed[before].end, len(free))
                else:
                    continue
                run = steps[np.logical_and.accumulate(free[steps])][: usual[label.kind]]
                if len(run) >= max(2, usual[label.kind] / 2):
                    free[run] = False
                    yield clip, label, int(run.min()), int(run.max()) + 1
                    break
