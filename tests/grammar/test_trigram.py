import pytest
from support.grammars import grammar_of

from ownwords.grammar.trigram import EDGE, NUMBER, UNKNOWN, Trigram

GRAMMAR = grammar_of({"order": "a (dark|light) roast [twelve ounce] coffee"}, skip_words=["please"])


@pytest.mark.parametrize("history", [(EDGE, EDGE), ("a", "dark"), ("coffee", "a"), (UNKNOWN, UNKNOWN)])
def test_probabilities_sum_to_one_and_none_is_zero(history):
    trigram = Trigram(GRAMMAR)
    probabilities = [trigram.probability(word, *history) for word in {*GRAMMAR.words, EDGE, NUMBER, UNKNOWN}]
    assert sum(probabilities) == pytest.approx(1)
    assert min(probabilities) > 0


def test_the_grammars_order_is_preferred_in_any_written_form():
    def score(text):
        return Trigram(GRAMMAR).score(text, whole=True)

    assert score("a dark roast coffee") > max(score("a roast dark coffee"), score("a dark rose coffee")) + 3
    assert score("Please, a dark roast 12 oz coffee.") == score("a dark roast twelve ounce coffee")


def test_the_users_text_teaches_it_words_outside_the_grammar():
    before, after = (Trigram(GRAMMAR, texts) for texts in ([], ["a dark roast latte"] * 20))
    assert after.score("a dark roast latte", whole=True) > before.score("a dark roast latte", whole=True) + 3


def test_half_a_known_word_is_not_yet_unknown():
    trigram = Trigram(GRAMMAR)
    assert trigram.score("a dark ro", whole=False) == trigram.score("a dark", whole=False)
    assert trigram.score("a dark xy", whole=False) < trigram.score("a dark", whole=False) - 3
