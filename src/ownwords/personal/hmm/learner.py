"""The default learner: from demonstrations to a model, all at once or one more at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from ownwords.frames import Schema
from ownwords.personal.hmm.clips import Clip, labels_of
from ownwords.personal.hmm.compounds import Compounds
from ownwords.personal.hmm.model import HmmModel
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.placing import place_words
from ownwords.personal.hmm.records import Record
from ownwords.personal.hmm.space import Space, decibels, extract
from ownwords.personal.hmm.training import Training
from ownwords.personal.hmm.wholes import whole_copies
from ownwords.personal.interface import Arrays, Example, Features, Model
from ownwords.whisper import Speech

FEW = 30
"""Up to this many demonstrations, learning from scratch is quick and each one can change much."""
CONVINCING = 0.8
"""If compounds get fewer demonstrations right than this, the user may not be saying them in parts."""


class HmmLearner:
    cache_key = "hmm-7"

    def features(self, speech: Speech) -> Features:
        return extract(speech)

    def fit(self, schema: Schema, examples: Sequence[Example], previous: Model | None = None) -> HmmModel:
        if isinstance(previous, HmmModel) and len(examples) > FEW:
            seen = {record.key for record in previous.records}
            return _extend(previous, [example for example in examples if example.key not in seen])
        space = Space.fit([example.features for example in examples])
        compounds = Compounds.of(schema)
        split = {example.key for example in examples if compounds.split(example.frame) != example.frame}

        def rightly(model: HmmModel) -> int:
            return sum(record.right for record in model.records if record.key in split)

        in_parts = _learn(space, compounds, examples) if split else None
        if in_parts and rightly(in_parts) >= CONVINCING * len(split):
            return in_parts
        plain = _learn(space, Compounds(schema, {}), examples)
        return in_parts if in_parts and rightly(in_parts) > rightly(plain) else plain

    def restore(self, schema: Schema, arrays: Arrays) -> HmmModel:
        return HmmModel.restore(schema, arrays)


def _learn(space: Space, compounds: Compounds, examples: Sequence[Example]) -> HmmModel:
    clips = _clips(space, compounds, examples)
    training = Training(compounds.learnt, clips)
    wholes = training.run()
    parser = training.result()
    records = _records(parser, compounds, clips, wholes)
    return HmmModel(Space(space.mean, space.axes @ training.steadied), compounds, parser.settled(), records)


def _extend(model: HmmModel, examples: Sequence[Example]) -> HmmModel:
    """Add takes and words, keeping the space, the fillers and what was found in older demonstrations."""
    parser, records = model.parser, model.records
    for clip in _clips(model.space, model.compounds, examples):
        numbers = count(max(parser.vocabulary.words, default=-1) + 1)
        place_words(parser, [clip], numbers, new_words=True)
        wholes = whole_copies(parser.schema, [clip], Counter(record.said.name for record in records))
        place_words(parser, wholes, numbers, new_words=False)
        records += _records(parser, model.compounds, [clip], wholes)
        added = [clip, *wholes]
        phrasings = parser.phrasings + Phrasings.of(added)
        parser = Parser(parser.schema, parser.vocabulary.extended(added), phrasings, parser.level)
    return replace(model, parser=parser, records=records)


def _clips(space: Space, compounds: Compounds, examples: Sequence[Example]) -> list[Clip]:
    clips = []
    for example in examples:
        frame, features = compounds.split(example.frame), example.features
        labels = labels_of(frame, compounds.learnt)
        clips.append(
            Clip(example.key, frame, labels, space.place(features), decibels(features), features.times)
        )
    return clips


def _records(
    parser: Parser, compounds: Compounds, clips: Sequence[Clip], wholes: Sequence[Clip]
) -> tuple[Record, ...]:
    copies = {clip.key: clip for clip in wholes}
    return tuple(Record.of(parser, compounds, clip, copies.get(clip.key)) for clip in clips)
