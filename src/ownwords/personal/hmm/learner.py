"""The default learner: from demonstrations to a model, all at once or one more at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ownwords.frames import Frame, Schema
from ownwords.personal.hmm import readings
from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, labels_of, whole_label
from ownwords.personal.hmm.confidence import Calibration, measure
from ownwords.personal.hmm.model import HmmModel, Placed, Record, seconds
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.placing import place_words
from ownwords.personal.hmm.space import Space, extract
from ownwords.personal.hmm.training import Training
from ownwords.personal.hmm.vocabulary import QUIET_DB, Vocabulary
from ownwords.personal.interface import Arrays, Example, Features, Model
from ownwords.whisper import Speech

FEW = 30
"""Up to this many demonstrations, learning from scratch is quick and each one can change much."""
COVERED = 0.5
"""A command is known by its parts once words cover this share of its sound."""
SETTLED = 8
"""Demonstrations of a frame before a slot that was not found can be taken as not said."""


class HmmLearner:
    cache_key = "hmm-1"

    def features(self, speech: Speech) -> Features:
        return extract(speech)

    def fit(self, schema: Schema, examples: Sequence[Example], previous: Model | None = None) -> HmmModel:
        if isinstance(previous, HmmModel) and len(examples) > FEW:
            seen = {record.key for record in previous.records}
            return _extend(previous, [example for example in examples if example.key not in seen])
        space = Space.fit([example.features for example in examples])
        clips = _clips(schema, space, examples)
        training = Training(schema, clips)
        training.run()
        wholes = _wholes(clips, Counter(clip.frame.name for clip in clips))
        training.add_wholes(wholes)
        parser = training.parser()
        return _model(Space(space.mean, space.axes @ training.steadied), parser, (), _records(parser, clips, wholes))

    def restore(self, schema: Schema, arrays: Arrays) -> HmmModel:
        return HmmModel.restore(schema, arrays)


def _clips(schema: Schema, space: Space, examples: Sequence[Example]) -> list[Clip]:
    """Demonstrations in which nothing sounds teach nothing."""
    return [
        Clip(e.key, e.frame, labels_of(e.frame, schema), space.place(f), f.values[:, -1].astype(np.float32), f.times)
        for e in examples
        if len((f := e.features).values) >= 2
    ]


def _extend(model: HmmModel, examples: Sequence[Example]) -> HmmModel:
    """Add takes and words, keeping the space, the fillers and what was found in older demonstrations."""
    parser, records = model.parser, list(model.records)
    for clip in _clips(parser.schema, model.space, examples):
        numbers = count(max(parser.vocabulary.words, default=-1) + 1)
        place_words(parser, [clip], numbers, new_words=True)
        wholes = _wholes([clip], Counter(record.said.name for record in records))
        place_words(parser, wholes, numbers, new_words=False)
        records += _records(parser, [clip], wholes)
        phrasings = Phrasings(parser.phrasings.counts + Phrasings.of([clip, *wholes]).counts)
        vocabulary = parser.vocabulary.extended([clip, *wholes])
        parser = Parser(parser.schema, Vocabulary(vocabulary.fillers, vocabulary.words), phrasings, parser.level)
    return _model(model.space, parser, (), records)


def _model(space: Space, parser: Parser, _: object, records: Sequence[Record]) -> HmmModel:
    vocabulary = Vocabulary(parser.vocabulary.fillers, parser.vocabulary.words)
    calibration = Calibration.of(
        [r.match for r in records if r.right and r.match], [r.rival_match for r in records if r.rival_match]
    )
    return HmmModel(space, Parser(parser.schema, vocabulary, parser.phrasings, parser.level), calibration, tuple(records))


def _wholes(clips: Sequence[Clip], demonstrated: Counter[str]) -> list[Clip]:
    """Copies of the commands that must also be learnt whole, because their parts do not yet add up to them.

    That serves the first demonstrations of a frame, and a user who says "cosy" for three slots at once.
    """
    actions: dict[tuple[int, ...], list[Frame]] = defaultdict(list)
    for clip in clips:
        actions[tuple(span.word for span in clip.spans)].append(clip.frame)
    found = []
    for clip in (clip for clip in clips if clip.pattern != WHOLE):
        loud = clip.decibels > QUIET_DB
        covered = (loud & ~clip.unclaimed()).sum() >= COVERED * loud.sum()
        same = actions[tuple(span.word for span in clip.spans)]
        habit = len(set(same)) == 1 and (len(same) > 2 or demonstrated[clip.frame.name] < SETTLED)
        complete = all(label.slot == FRAME for label in clip.unsaid())
        if not complete and (not covered or habit):
            found.append(replace(clip, labels=(whole_label(clip.frame),), spans=[]))
    return found


def _records(parser: Parser, clips: Sequence[Clip], wholes: Sequence[Clip]) -> list[Record]:
    copies = {clip.key: clip for clip in wholes}
    return [_record(parser, clip, copies.get(clip.key)) for clip in clips]


def _record(parser: Parser, clip: Clip, whole: Clip | None) -> Record:
    slots = {span.label.slot: span.label.value for span in clip.spans if span.label.slot in clip.frame.slots}
    said = clip.frame if whole else Frame(clip.frame.name, slots)
    spans = [*clip.spans, *(whole.spans if whole else ())]
    takes = tuple(Placed(s.word, s.label, *seconds(clip.times, s.start, s.end)) for s in spans)
    lattice = parser.lattice(clip.steps, clip.decibels, clip.key)
    ranked = readings.ranked(readings.options(parser, lattice, None), Calibration().sharpness)
    ranked = [reading for reading in ranked if all(parser.knows(hit.word, clip.key) for hit in reading[2].hits)]
    if not ranked:
        return Record(clip.key, said, takes, None, False, 0.0, None, None, None)
    heard, _, parse = ranked[0]
    alike = [(f, share) for f, share, other in ranked if other is parse]
    right = any(frame.fits(clip.frame) and said.fits(frame) for frame, _ in alike)
    rival = next((r for r in ranked if not r[0].fits(clip.frame) and not (right and r[2] is parse)), None)
    return Record(
        clip.key,
        said,
        takes,
        heard,
        right,
        sum(share for _, share in alike),
        measure(parser, lattice, parse),
        rival and rival[0],
        rival and measure(parser, lattice, rival[2]),
    )
