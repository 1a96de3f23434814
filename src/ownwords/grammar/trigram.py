"""A smoothed trigram model of what is said to these devices."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rewrites import is_number
from ownwords.grammar.spelling import keys

SAMPLED_SENTENCES = 1500
OWN_TEXT_WEIGHT = 5
"""What the user really said tells more than a random sentence of the grammar."""
MAX_TEXTS = 20_000
UNKNOWN_SHARE = 0.02
"""The probability, out of context, that a word is in none of the training text."""
MOST_TRUST = 0.7
"""The most weight that a history keeps for itself. Sampled sentences never surprise; people do."""

EDGE, UNKNOWN, NUMBER = "<s>", "<unknown>", "<number>"


class Trigram:
    """Witten-Bell interpolation over the grammar's sentences and the user's `texts`."""

    def __init__(self, grammar: Grammar, texts: Sequence[str] = ()) -> None:
        self._grammar = grammar
        own = [keys(text) for text in texts[-MAX_TEXTS:]]
        self._words = grammar.words | {key for text in own for key in text if not is_number(key)}
        self._beginnings = {
            word[:n] for word in self._words | grammar.rewrites.words for n in range(len(word))
        }
        self._counts: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._counts[()].update([*self._words, EDGE, NUMBER])
        sampled = [self._symbols(keys(sentence)) for sentence in grammar.sentences(SAMPLED_SENTENCES)]
        self._count(sampled, 1)
        self._count(map(self._symbols, own), OWN_TEXT_WEIGHT)
        self._totals = {history: counts.total() for history, counts in self._counts.items()}
        usual = [log for sentence in sampled[:200] for log in self._logs([*sentence, EDGE])]
        self._usual = sum(usual) / len(usual) if usual else 0.0

    def _count(self, sentences: Iterable[list[str]], weight: int) -> None:
        triples = Counter(
            triple
            for sentence in sentences
            for triple in zip([EDGE, EDGE, *sentence], [EDGE, *sentence], [*sentence, EDGE], strict=False)
        )
        for (first, second, word), count in triples.items():
            for history in ((), (second,), (first, second)):
                self._counts[history][word] += weight * count

    def _symbols(self, words: Iterable[str]) -> list[str]:
        """Other written forms count as the grammar's own word, and skip words not at all."""
        symbols: list[str] = []
        for key in words:
            forms = (key,) if key in self._words else self._grammar.rewrites.meanings.get(key, [(key,)])[0]
            symbols += [w if w in self._words else NUMBER if is_number(w) else UNKNOWN for w in forms]
        return symbols

    def probability(self, word: str, first: str, second: str) -> float:
        """Of the symbol `word` after the symbols `first` and `second`."""
        seen = (1 - UNKNOWN_SHARE) * self._counts[()][word] / self._totals[()]
        probability = UNKNOWN_SHARE if word == UNKNOWN else seen
        for history in ((second,), (first, second)):
            if total := self._totals.get(history):
                counts = self._counts[history]
                trust = min(MOST_TRUST, total / (total + len(counts)))
                probability = trust * counts[word] / total + (1 - trust) * probability
        return probability

    def _logs(self, symbols: list[str]) -> list[float]:
        triples = zip(symbols, [EDGE, EDGE, *symbols], [EDGE, *symbols], strict=False)
        return [math.log(max(self.probability(*triple), 1e-12)) for triple in triples]

    def score(self, text: str, *, whole: bool) -> float:
        """The log probability of a text, above that of as many usual words, so that length is not punished.

        Unless the text is `whole`, a last word that may yet grow into a known one is left out.
        """
        words = keys(text)
        if not whole and words and words[-1] not in self._words and words[-1] in self._beginnings:
            words = words[:-1]
        return sum(log - self._usual for log in self._logs(self._symbols(words) + [EDGE] * whole))
