"""The concept-tagging experiments: on annotated words, and on the words that a learner finds in audio."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import joblib

from ownwords.assistant.manifest import read_lines
from ownwords.evaluation.corpora import KEYS
from ownwords.evaluation.metrics import ClipResult, chunk_f
from ownwords.evaluation.notes import Notes
from ownwords.evaluation.points import Point
from ownwords.evaluation.protocol import Speaker
from ownwords.evaluation.truth import oracle_command
from ownwords.frames import Frame, OwnwordsError, Schema, Word
from ownwords.frames.documents import frame_from_data
from ownwords.frames.text import Location
from ownwords.personal.interface import Lexicon
from ownwords.personal.tagger import FOCUS_WORD_ONLY, Tagged, Tagger
from ownwords.personal.tagging import iob_tags, slot_of

FILLER = "(filler)"

type Meaning = tuple[str | None, str | None]
"""A slot type and one of its values, or a frame and None."""


@dataclass(frozen=True)
class TaggedLine:
    place: Location
    notes: Notes
    tagged: Tagged
    is_command: bool = True

    @property
    def utterance(self) -> object:
        return self.tagged.words


def read_tagged(path: Path) -> list[TaggedLine]:
    """Read each line's `text` and `tags`, or else its `words`. No audio is needed."""
    lines = []
    for place, data in read_lines(path, keys=KEYS):
        if "frame" in data and data["frame"] is None:
            continue
        notes = Notes.of(place, data)
        try:
            lines.append(TaggedLine(place, notes, _tagged(notes, data)))
        except OwnwordsError as error:
            raise place.error(error) from None
    if not lines:
        raise OwnwordsError(f"{path}: lists no commands")
    return lines


def tagger_curves(speakers: Sequence[Speaker[TaggedLine]], jobs: int = 1) -> list[Point]:
    curves = joblib.Parallel(min(jobs, len(speakers)))(map(joblib.delayed(_curve), speakers))
    return [point for curve in curves for point in curve]


def score_found_words(
    schema: Schema, lexicon: Lexicon, results: Sequence[ClipResult]
) -> dict[str, float | None]:
    """Train on the words and tags found in the demonstrations, and tag the words found in the test commands.

    The tagger is told only which word was heard, such as "the word for hearts", and never in which slot.
    """
    tokens: dict[Meaning, str] = {}
    found: defaultdict[int, list[tuple[Word, str]]] = defaultdict(list)
    for learnt in lexicon.words:
        meanings: list[Meaning] = [(learnt.kind, value) for value in learnt.values] or [(learnt.frame, None)]
        tokens = dict.fromkeys(meanings, str(meanings)) | tokens
        for take in learnt.takes:
            meaning = (learnt.kind, take.word.value) if learnt.kind else meanings[0]
            found[take.key].append((take.word, tokens.get(meaning, str(meanings))))
    commands = []
    for key in sorted(found):
        words, names = zip(*sorted(found[key], key=lambda pair: pair[0].start), strict=True)
        commands.append(Tagged(names, iob_tags(words)))

    def retag(tagger: Tagger, frame: Frame, words: Sequence[Word]) -> list[Word]:
        types = schema.frames[frame.name]
        meanings = [(types[word.slot], word.value) if word.slot else (frame.name, None) for word in words]
        known = [(word, tokens[m]) for word, m in zip(words, meanings, strict=True) if m in tokens]
        tags = tagger.tag([token for _, token in known])
        return [replace(word, slot=slot_of(tag)) for (word, _), tag in zip(known, tags, strict=True)]

    tests = [result for result in results if result.truth.is_command]
    return {
        name: chunk_f((r.truth, retag(tagger, r.best, r.free.hearing.words) if r.best else []) for r in tests)
        for name, tagger in _taggers(commands).items()
    }


def _taggers(commands: Sequence[Tagged]) -> dict[str, Tagger]:
    return {"tagger_f": Tagger.tuned(commands), "baseline_f": Tagger(commands, FOCUS_WORD_ONLY)}


def _curve(speaker: Speaker[TaggedLine]) -> list[Point]:
    train, test = ([line.tagged for line in lines] for lines in (speaker.train, speaker.test))
    points = []
    for size in speaker.sizes:
        scores = {name: tagger.f_score(test) for name, tagger in _taggers(train[:size]).items()}
        points.append(Point(speaker.name, size, {name: f and 100 * f for name, f in scores.items()}))
    return points


def _tagged(notes: Notes, data: Mapping[str, Any]) -> Tagged:
    if notes.tags is not None:
        words = (notes.text or "").casefold().split()
        if len(words) != len(notes.tags):
            raise OwnwordsError(f'"text" has {len(words)} words, but there are {len(notes.tags)} "tags"')
        if strange := [tag for tag in notes.tags if not re.fullmatch(r"O|[IB][-_].+", tag)]:
            raise OwnwordsError(f"the tag {strange[0]!r} is not O, I_slot or B_slot")
        return Tagged(tuple(words), tuple(notes.tags))
    if not notes.words:
        raise OwnwordsError('the tagger needs "text" and "tags", or "words" with their slots')
    tags = iob_tags([Word(0, 0, word.slot) for word in notes.words])
    if all(word.text for word in notes.words):
        return Tagged(tuple(str(word.text).casefold() for word in notes.words), tags)
    # With no transcript, a word is named by the values that it can mean, which leaves its slot open.
    said = oracle_command(frame_from_data(data), notes).slots
    return Tagged(tuple("|".join(sorted(said.get(word.slot or "", [FILLER]))) for word in notes.words), tags)
