import weakref

import numpy as np
import pytest
from support.speech import say

from ownwords.whisper.decoder import MOST_RUN, Decoder
from ownwords.whisper.decoder_tokens import Tokens

SENTENCE = " Please open the kitchen window."


@pytest.fixture(scope="module")
def tokens(whisper):
    return Tokens(whisper.folder)


@pytest.fixture(scope="module")
def new_tree(whisper, tokens):
    decoder, speech = Decoder(whisper, tokens.alignment_heads), whisper.hear(say(SENTENCE))

    def new_tree():
        tree = decoder.tree(speech)
        return tree, tree.root.child(tokens.start, *tokens.task("en"))

    return new_tree


def after(tree, *nodes):
    return dict(tree.following(nodes))[nodes[-1]]


def test_greedy_decoding_gives_what_was_said(new_tree, tokens):
    (tree, node), spelt = new_tree(), b""
    for _ in range(12):
        if (token := int(after(tree, node).argmax())) == tokens.end:
            break
        node, spelt = node.child(token), spelt + tokens.spellings[token]
    assert spelt.decode().lower().strip(" .") == "please open the kitchen window"


def test_a_branch_sees_its_ancestors_and_nothing_else(new_tree, tokens):
    said = tokens.encode(SENTENCE)
    tree, root = new_tree()
    *_, alone = (after(tree, root.child(*said[:length])) for length in range(5))

    tree, root = new_tree()
    after(tree, root.child(*tokens.encode(" Thank you all very much" * 20)))  # outgrows the cache too
    among_others = after(tree, root.child(*tokens.encode(" Please close")), root.child(*said[:4]))
    assert alone.argmax() == among_others.argmax() == said[4]
    assert np.abs(np.exp(alone) - np.exp(among_others)).sum() < 0.2


def test_predictions_are_let_go_and_made_again_when_wanted(new_tree, tokens):
    tree, root = new_tree()
    first = weakref.ref(after(tree, root))
    others = [root.child(token) for token in range(2 * MOST_RUN)]
    assert {node for node, _ in tree.following(others)} == set(others)
    assert first() is None
    assert after(tree, root).argmax() == tokens.encode(SENTENCE)[0]


def test_tokens_spell_any_script_and_text_cannot_smuggle_in_special_ones(tokens):
    text = " Küche 厨房 बत्ती"
    assert b"".join(tokens.spellings[token] for token in tokens.encode(text)).decode() == text
    assert max(tokens.encode("a<|endoftext|><|de|>")) < tokens.end
