"""Commands that must be learnt whole, because their parts do not, or do not yet, add up to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ownwords.frames import Frame, Schema
from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, whole_label
from ownwords.personal.hmm.space import QUIET_DB

COVERED = 0.5
"""A command is known by its parts once words cover this share of its sound."""
SETTLED = 8
"""Demonstrations of a frame before a slot that was not found can be taken as not said."""
HABIT = 3
"""Times that the same words must have meant one and the same action to stand for all of it."""


def whole_copies(schema: Schema, clips: Sequence[Clip], demonstrated: Counter[str]) -> list[Clip]:
    """A copy, to be learnt as one word, of each clip whose words leave its action open.

    That serves the first demonstrations of a frame, and the user who says "cosy" for three slots at once.
    `demonstrated` counts each frame's demonstrations.
    """
    actions: dict[tuple[int, ...], list[Frame]] = defaultdict(list)
    for clip in clips:
        actions[_words(clip)].append(clip.frame)
    copies = []
    for clip in clips:
        if clip.pattern != WHOLE and not _identified(schema, clip, demonstrated):
            loud = clip.decibels > QUIET_DB
            covered = (loud & ~clip.unclaimed()).sum() >= COVERED * loud.sum()
            same = actions[_words(clip)]
            settled = demonstrated[clip.frame.name] >= SETTLED
            habit = len(set(same)) == 1 and (len(same) >= HABIT or not settled)
            if habit or not (covered or (settled and len(clip.spans) > 1)):
                copies.append(replace(clip, labels=(whole_label(clip.frame),), spans=[]))
    return copies


def drop_false_parts(schema: Schema, clips: Sequence[Clip]) -> None:
    """Take back the words of a command if none has ever been used for another action.

    Nothing then shows which slot, or the frame, each of them means, so only the whole can be learnt.
    """
    demonstrated = Counter(clip.frame.name for clip in clips)
    uses: dict[int, set[Frame]] = defaultdict(set)
    for clip in clips:
        for span in clip.spans:
            uses[span.word].add(clip.frame)
    for clip in clips:
        private = all(len(uses[word]) == 1 for word in _words(clip))
        if clip.pattern != WHOLE and private and not _identified(schema, clip, demonstrated):
            clip.spans = []


def _words(clip: Clip) -> tuple[int, ...]:
    return tuple(span.word for span in clip.spans)


def _identified(schema: Schema, clip: Clip, demonstrated: Counter[str]) -> bool:
    """Whether the words that were found give every slot, and tell the frame from the others."""
    unsaid = {label.slot for label in clip.unsaid()}
    kinds = {span.label.kind for span in clip.spans}
    rivals = (name for name in demonstrated if name != clip.frame.name and name in schema.frames)
    return not unsaid or (
        unsaid == {FRAME} and not any(kinds <= {*schema.frames[r].values()} for r in rivals)
    )
