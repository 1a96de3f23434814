"""The default learner: from demonstrations to a model, all at once or one more at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ownwords.audio.trim import noisiness
from ownwords.frames import Candidates, Hearing, Schema
from ownwords.personal.hmm import seeds
from ownwords.personal.hmm.clips import Clip, Sound, labels_of
from ownwords.personal.hmm.compounds import Compounds
from ownwords.personal.hmm.features import closely, extract, extract_with_copies
from ownwords.personal.hmm.model import HmmModel
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.placing import place_words
from ownwords.personal.hmm.records import Record
from ownwords.personal.hmm.space import Space, unit
from ownwords.personal.hmm.training import Training
from ownwords.personal.hmm.whole_commands import whole_copies
from ownwords.personal.interface import Arrays, Example, Features, Model
from ownwords.personal.speaker import encoder
from ownwords.personal.speaker.enrolment import Enrolment
from ownwords.whisper import Speech

FEW = 30
"""Up to this many demonstrations, learning from scratch is quick and each one can change much."""
EFFORT = 200
"""Above FEW, training has as many starts as take the time of one with this many demonstrations."""
HOPELESS = 0.2
"""No second hearing rescues a word that matches less well than this."""
CONVINCING = 0.8
"""If compounds get fewer demonstrations right than this, the user may not be saying them in parts."""


class HmmLearner:
    @property
    def cache_key(self) -> str:
        return f"hmm-9{'' if encoder.is_available() else '-voiceless'}"

    def features(self, speech: Speech, taught: bool = False) -> Features:
        return extract_with_copies(speech) if taught else extract(speech)

    def recognize(
        self, model: Model, speech: Speech, features: Features, candidates: Candidates | None = None
    ) -> Hearing:
        """Noise spoils both the words' match and the voice's, so it is evidence beside them."""
        heard = _hear(model, speech, features, candidates)
        noise = {"noise": noisiness(speech.trimmed.samples)} if heard.evidence else {}
        return replace(heard, evidence={**heard.evidence, **noise})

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


def _hear(model: Model, speech: Speech, features: Features, candidates: Candidates | None) -> Hearing:
    """A lone word is heard again by itself."""
    first = model.recognize(features, candidates)
    if len(first.words) != 1 or first.evidence["nearest"] < HOPELESS:
        return first
    word = closely(speech, first.words[0].start, first.words[0].end)
    second = model.recognize(extract(word, features.voices), candidates)
    if len(second.words) != 1:
        return first
    found = replace(second.words[0], start=first.words[0].start, end=first.words[0].end)
    evidence = {**second.evidence, "stray": first.evidence["stray"]}
    return replace(second, words=(found,), finished=first.finished and second.finished, evidence=evidence)


def _learn(space: Space, compounds: Compounds, examples: Sequence[Example]) -> HmmModel:
    """Where training ends depends on its seeds, so keep the start that best hears left-out demonstrations."""
    actions = {example.key: example.frame for example in examples}
    has_parts = any(example.frame.slots for example in examples)
    starts = max(1, EFFORT // len(examples)) if has_parts and len(examples) > FEW else 1

    def agreement(model: HmmModel) -> int:
        """The slots heard rightly, less those heard wrongly."""
        return sum(
            1 if actions[record.key].slots.get(slot) == value else -1
            for record in model.records
            for slot, value in (record.heard.slots.items() if record.heard else ())
        )

    models = (_train(space, compounds, examples, comparison) for comparison in seeds.COMPARISONS[:starts])
    return max(models, key=agreement)


def _train(
    space: Space, compounds: Compounds, examples: Sequence[Example], comparison: seeds.Comparison
) -> HmmModel:
    clips = _clips(space, compounds, examples)
    training = Training(compounds.learnt, clips)
    unsplit = training.run(comparison)
    space = Space(space.mean, space.axes @ training.normalisation)
    for clip in (*clips, *unsplit):
        clip.simulated = unit(clip.simulated @ training.normalisation)
    parser = training.result(_in_rooms([*clips, *unsplit]))
    records = _records(parser, compounds, clips, unsplit)
    enrolment = Enrolment(np.array([example.features.voices for example in examples]))
    return HmmModel(space, compounds, parser.settled(), records, enrolment)


def _extend(model: HmmModel, examples: Sequence[Example]) -> HmmModel:
    """Add takes and words, keeping the space, the fillers and what was found in older demonstrations."""
    parser, records = model.parser, model.records
    for clip in _clips(model.space, model.compounds, examples):
        numbers = count(max(parser.vocabulary.words, default=-1) + 1)
        place_words(parser, [clip], numbers, new_words=True)
        unsplit = whole_copies(parser.schema, [clip], Counter(record.said.name for record in records))
        place_words(parser, unsplit, numbers, new_words=False)
        records += _records(parser, model.compounds, [clip], unsplit)
        added = [clip, *unsplit]
        phrasings = parser.phrasings + Phrasings.of(added)
        parser = Parser(parser.schema, parser.vocabulary.extended(_in_rooms(added)), phrasings, parser.level)
    voices = np.concatenate([model.enrolment.embeddings, *(e.features.voices[None] for e in examples)])
    return replace(model, parser=parser, records=records, enrolment=Enrolment(voices))


def _clips(space: Space, compounds: Compounds, examples: Sequence[Example]) -> list[Clip]:
    clips = []
    for example in examples:
        frame, sound = compounds.split(example.frame), Sound.of(example.features, space)
        simulated = (
            space.place(example.features.simulated) if len(example.features.simulated) else sound.steps
        )
        labels = labels_of(frame, compounds.learnt)
        clips.append(Clip(**vars(sound), simulated=simulated, key=example.key, frame=frame, labels=labels))
    return clips


def _in_rooms(clips: Sequence[Clip]) -> list[Clip]:
    """Words are found in the recordings, where they are clearest, and then learnt from the simulations
    too."""
    return [replace(clip, steps=unit(clip.steps + clip.simulated)) for clip in clips]


def _records(
    parser: Parser, compounds: Compounds, clips: Sequence[Clip], unsplit: Sequence[Clip]
) -> tuple[Record, ...]:
    copies = {clip.key: clip for clip in unsplit}
    return tuple(Record.of(parser, compounds, clip, copies.get(clip.key)) for clip in clips)
