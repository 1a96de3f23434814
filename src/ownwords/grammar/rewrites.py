"""Phrases that stand for other words: skip words, synonyms, numbers in digits or words, abbreviations."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from hassil.numbers import get_rbnf_engine

from ownwords.grammar.patterns import Range, number_text
from ownwords.grammar.spelling import keys, kind, letters

Keys = tuple[str, ...]

HESITATIONS = ("ah", "uh", "um", "umm", "uhm", "er", "err", "erm", "hmm", "äh", "ähm", "euh")
SPELT_PER_RANGE = 1100
"""Of a longer range only the first numbers are matched as words. Whisper writes large ones in digits."""
SPELT_IN_ALL = 5000
ALWAYS_SPELT = 100
"""Number words in templates and values are matched to digits up to here."""

_SHORT_FORMS = {
    "en": "%=percent; %=per cent; °=degrees; °=degree; &=and; +=plus; oz=ounce; oz=ounces; lb=pound; "
    "lbs=pounds; kg=kilograms; km=kilometers; ml=milliliters; min=minutes; mr=mister; dr=doctor; ok=okay; "
    "color=colour; colors=colours; gray=grey; center=centre; favorite=favourite; 100=a hundred; "
    "1st=first; 2nd=second; 3rd=third; 4th=fourth; 5th=fifth; 6th=sixth; 7th=seventh; 8th=eighth; "
    "9th=ninth; 10th=tenth",
    "de": "%=prozent; °=grad; &=und",
    "es": "%=por ciento; °=grados",
    "fr": "%=pour cent; °=degrés",
    "it": "%=per cento; °=gradi",
    "nl": "%=procent; °=graden",
    "pl": "%=procent; °=stopni",
    "pt": "%=por cento; °=graus",
    "ru": "%=процентов; %=процента; %=процент; °=градусов; °=градуса; °=градус",
    "sv": "%=procent; °=grader",
}
"""The same sounds, written two ways. Whisper chooses either."""


class Rewrites:
    """`meanings` maps a phrase's keys, run together, to what it may stand for; () is nothing at all."""

    def __init__(self, pairs: Iterable[tuple[Keys, Keys]]) -> None:
        self.meanings: dict[str, list[Keys]] = {}
        self.words: set[str] = set()
        for phrase, meaning in dict.fromkeys(pairs):
            if phrase and phrase != meaning:
                self.meanings.setdefault("".join(phrase), []).append(meaning)
                self.words.update(phrase)
        self.longest = max(map(len, self.meanings), default=0)

    def at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, Keys]]:
        """Each phrase that starts at `words[start]`: where it ends, and what it stands for."""
        phrase = ""
        for end in range(start, len(words)):
            if len(phrase := phrase + words[end]) > self.longest:
                return
            for meaning in self.meanings.get(phrase, ()):
                yield end + 1, meaning

    def by_letters(self) -> Iterator[tuple[str, str]]:
        """Every pair as the automaton sees it."""
        for phrase, meanings in self.meanings.items():
            for meaning in meanings:
                yield letters(phrase), letters("".join(meaning))


def language_family(language: str) -> str:
    return language.replace("_", "-").split("-")[0].lower()


def written_forms(
    languages: Iterable[str], words: set[str], ranges: Iterable[Range]
) -> Iterator[tuple[Keys, Keys]]:
    """Other ways to write the grammar's `words` and the numbers of its `ranges`."""
    numbers = dict.fromkeys((n, r.language) for r in ranges for n in islice(r.numbers(), SPELT_PER_RANGE))
    digits = sorted(word for word in words if word[0].isdecimal() and is_number(word) and len(word) < 10)
    for language in languages:
        numbers = dict.fromkeys((Decimal(word), language) for word in digits) | numbers
        for pair in filter(None, _SHORT_FORMS.get(language_family(language), "").split("; ")):
            short, long = map(keys, pair.split("="))
            yield from ((a, b) for a, b in ((short, long), (long, short)) if words.issuperset(b))
        for number in range(ALWAYS_SPELT + 1):
            for spelt in _spellings(Decimal(number), language):
                if words.issuperset(spelt):
                    yield (str(number),), spelt
    for exact, language in islice(numbers, SPELT_IN_ALL):
        yield from ((spelt, (number_text(exact),)) for spelt in _spellings(exact, language))
        if exact == 100 and language_family(language) == "en":
            yield ("a", "hundred"), ("100",)


def in_words(key: str, language: str) -> Keys:
    """A small number as it is said, and any other word as nothing."""
    small = key.isdecimal() and len(key) < 4 and int(key) <= ALWAYS_SPELT
    return next(iter(_spellings(Decimal(key), language)), ()) if small else ()


def is_number(key: str) -> bool:
    return kind(key[-1]) == "d" and key.count(".") < 2 and len(key) < 24


@lru_cache(maxsize=2 * SPELT_IN_ALL)
def _spellings(number: Decimal, language: str) -> tuple[Keys, ...]:
    """A number in words, in every gender and case; none if there are no rules for the language."""
    if number < 0 and number % 1:
        return ()  # the rules' library drops the fraction of a negative number
    with suppress(ValueError):
        spelt = get_rbnf_engine(language).format_number(int(number) if number % 1 == 0 else float(number))
        return tuple(dict.fromkeys(keys(text.replace("\xad", "")) for text in spelt.text_by_ruleset.values()))
    return ()
