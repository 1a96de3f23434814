"""A set of written grammars with the user's additions, and what it makes of a text."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ownwords.frames import Candidates, Frame, Hearing, OwnwordsError, UnknownWord
from ownwords.grammar.additions import Addition
from ownwords.grammar.automaton import Automaton
from ownwords.grammar.builtin import builtin_skip_words
from ownwords.grammar.compiler import compile_templates
from ownwords.grammar.document import GrammarDocument, check_document
from ownwords.grammar.lessons import phrase_template, word_lessons
from ownwords.grammar.line import Line, lines
from ownwords.grammar.parser import ChartParser, Match
from ownwords.grammar.patterns import Range, Slot, Wildcard, walk
from ownwords.grammar.readings import best_matches, shares, to_readings
from ownwords.grammar.repairs import belief, cheapest_repairs, unknown_words, whole_words
from ownwords.grammar.rewrites import HESITATIONS, Rewrites, is_number, written_forms
from ownwords.grammar.samples import sample_sentences
from ownwords.grammar.spelling import WrittenWord, compose, find_words, keys, letters
from ownwords.grammar.vocabulary import vocabulary

MAX_TEXT_CHARACTERS = 2000
REMEMBERED_TEXTS = 200
"""The search, the rescoring and the back-off all parse the same few texts."""
MAX_REPAIRED_WORDS = 40
"""A longer text that matches nothing is talk, not a command with a word astray."""


@dataclass(frozen=True)
class Understanding:
    """What a text may mean. If it is not `exact`, `frames` are what its known words probably mean."""

    frames: Mapping[Frame, float]
    unknown: tuple[WrittenWord, ...]
    exact: bool


class Grammar:
    """`documents` are in hassil's format, under the names that error messages use. It never changes."""

    def __init__(
        self, documents: Mapping[str, Mapping[str, Any] | GrammarDocument], additions: Iterable[Addition] = ()
    ) -> None:
        self._documents = {
            source: data if isinstance(data, GrammarDocument) else check_document(source, data)
            for source, data in documents.items()
        }
        self.additions = tuple(dict.fromkeys(additions))
        self.languages = tuple(dict.fromkeys(document.language for document in self._documents.values()))
        self.is_mixed = len(self._documents) > 1
        compiled = compile_templates(self._documents, self.additions)
        written, self.warnings = compiled.templates, compiled.warnings
        learnt = [phrase_template(a.phrase, a.frame, written) for a in self.additions if a.frame]
        self.templates = (*written, *learnt)
        self.frames = tuple(dict.fromkeys(template.frame for template in self.templates))

        patterns = [template.pattern for template in self.templates]
        sources = [pattern.source for pattern in walk(patterns) if isinstance(pattern, Slot)]
        self.has_wildcards = any(isinstance(source, Wildcard) for source in sources)
        self._ranges = tuple(dict.fromkeys(source for source in sources if isinstance(source, Range)))
        self.words = vocabulary(patterns)
        self.rewrites = Rewrites(self._rewrites())
        self._parse = lru_cache(REMEMBERED_TEXTS)(lambda text: best_matches(self.matches(text)))

    def with_additions(self, additions: Iterable[Addition]) -> Grammar:
        """The same documents with these additions in place of the present ones."""
        return Grammar(self._documents, additions)

    def _rewrites(self) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        skipped = [word for document in self._documents.values() for word in _skip_words(document)]
        yield from ((keys(phrase), ()) for phrase in (*skipped, *HESITATIONS))
        yield from written_forms(self.languages, self.words, self._ranges)
        latest = {keys(a.phrase): keys(a.means) for a in self.additions if a.means is not None}
        yield from latest.items()

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton(self.templates, self.rewrites, wildcards=True)

    @cached_property
    def closed_automaton(self) -> Automaton:
        """The commands that need no wildcard."""
        if not self.has_wildcards:
            return self.automaton
        return Automaton(self.templates, self.rewrites, wildcards=False)

    def knows(self, word: str) -> bool:
        """Whether some command has this word, in any of its written forms."""
        return all(map(self.knows_key, keys(word)))

    def knows_key(self, key: str) -> bool:
        return key in self.words or key in self.rewrites.words or (bool(self._ranges) and is_number(key))

    def sentences(self, count: int, seed: int = 0, frame: str | None = None) -> list[str]:
        """Random commands, of one `frame` or of all; "…" stands for a wildcard."""
        return sample_sentences([t for t in self.templates if frame in (None, t.frame)], count, seed)

    def frame_for(self, said: Collection[str]) -> str:
        """The frame whose sentences have most of these keys; of equals, the one with the fewest words."""
        words = self._words_by_frame
        return max(words, key=lambda frame: (len(words[frame].intersection(said)), -len(words[frame])))

    @cached_property
    def _words_by_frame(self) -> dict[str, set[str]]:
        return {f: vocabulary([t.pattern for t in self.templates if t.frame == f]) for f in self.frames}

    def read(self, text: str, candidates: Candidates | None = None) -> Hearing:
        """Understand a typed command."""
        if len(text) > MAX_TEXT_CHARACTERS:
            raise OwnwordsError(f"a command can have at most {MAX_TEXT_CHARACTERS:,} characters")
        found = self.understand(text)
        unknown = tuple(UnknownWord(word.text.lower(), 1.0) for word in found.unknown)
        finished = found.exact and self.is_finished(text)
        return Hearing(to_readings(found.frames, candidates), (), text, unknown, finished, not found.exact)

    def parse(self, text: str) -> tuple[Match, ...]:
        """The best exact matches: more than one if the text is ambiguous."""
        return self._parse(text)

    def matches(self, text: str) -> Iterator[Match]:
        """Every exact match."""
        for line in self._lines(text, repair=False):
            yield from ChartParser(line).matches(line.possible(self.templates))

    def is_finished(self, text: str) -> bool:
        """Whether no command goes on from this text with another word. A suffix needs no waiting for."""
        words = keys(text)
        cursor = self.automaton.start.read(" ".join(map(letters, words)))
        if cursor is None or not words:
            return False
        longer = [word for word in self.words if word.startswith(words[-1])]

        endings = [(cursor.term, words[-1])]
        while endings:
            term, word = endings.pop()
            for letter in (first for first in term.first if isinstance(first, str)):
                if not any(other.startswith(word + letter) for other in longer):
                    return False
                endings.append((term.step(letter), word + letter))
        return True

    def understand(self, text: str) -> Understanding:
        """Match exactly if possible, and otherwise with the unknown words left open."""
        if exact := self.parse(text):
            return Understanding({match.frame: 1 / len(exact) for match in exact}, (), exact=True)
        if repairs := cheapest_repairs(self._lines(text, repair=True), self.templates):
            believed = belief(repairs[0])
            frames = {frame: believed * share for frame, share in shares(repairs).items()}
            return Understanding(frames, unknown_words(repairs[0].line), exact=False)
        words = find_words(text := compose(text))
        strange = [index for index, word in enumerate(words) if not self.knows_key(word.key)]
        return Understanding({}, whole_words(text, words, strange), exact=False)

    def lessons(self, text: str, frame: Frame) -> tuple[Addition, ...]:
        """What to add so that `text` means `frame`: its unknown words if possible, or else all of it."""
        exact = self.parse(text)
        if len(exact) == 1 and exact[0].frame.allows(frame):
            return ()
        kin = [template for template in self.templates if template.frame == frame.name]
        ways = () if exact else self._lines(text, repair=True)
        repairs = (match for line in ways for match in ChartParser(line, frame.slots).matches(kin))
        phrase = " ".join(compose(text).lower().split()).strip(".,!?。")
        return word_lessons(repairs, frame) or (Addition(phrase, frame=frame),)

    def _lines(self, text: str, *, repair: bool) -> Iterator[Line]:
        if len(text) > MAX_TEXT_CHARACTERS:
            return iter(())
        words = find_words(text := compose(text))
        if repair and (len(words) > MAX_REPAIRED_WORDS or not any(self.knows_key(w.key) for w in words)):
            return iter(())
        return lines(
            text, words, self.automaton.start.term, self.rewrites, self.knows_key if repair else None
        )


def _skip_words(document: GrammarDocument) -> list[str]:
    """Sentences for Home Assistant's own intents have its skip words too."""
    extends = any(intent.startswith("Hass") for intent in document.intents)
    return document.skip_words + (builtin_skip_words(document.language) if extends else [])
