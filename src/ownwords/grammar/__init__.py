"""The grammar recogniser: written sentence templates, and a back-off that names unknown words."""

from ownwords.grammar.additions import Addition
from ownwords.grammar.evidence import Evidence, HeardWord, Thresholds
from ownwords.grammar.files import read_grammar
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.recognizer import GrammarRecognizer
from ownwords.grammar.spelling import split_words

__all__ = [
    "Addition",
    "Evidence",
    "Grammar",
    "GrammarRecognizer",
    "HeardWord",
    "Match",
    "Thresholds",
    "read_grammar",
    "split_words",
]
