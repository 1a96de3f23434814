import weakref

import numpy as np
import pytest
from support.speech import say

from ownwords.whisper.decoder import Decoder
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


def test_greedy_decoding_gives_what_was_said(new_tree, tokens):
    (tree, node), spelt = new_tree(), b""
    for _ in range(12):
        tree.run([node])
        if (token := int(node.following.argmax())) == tokens.end:
            break
        node, spelt = node.child(token), spelt + tokens.spellings[token]
    assert spelt.decode().lower().strip(" .") == "please open the kitchen window"


def test_a_branch_sees_its_ancestors_and_nothing_else(new_tree, tokens):
    said = tokens.encode(SENTENCE)
    alone, node = new_tree()
    for token in said[:4]:
        alone.run([node])
        node = node.child(token)
    alone.run([node])

    crowded, root = new_tree()
    crowded.run([root.child(*tokens.encode(" Thank you all very much" * 20))])  # outgrows the cache too
    among_others = root.child(*said[:4])
    crowded.run([root.child(*tokens.encode(" Please close")), among_others])
    assert node.following.argmax() == among_others.following.argmax() == said[4]
    assert np.abs(np.exp(node.following) - np.exp(among_others.following)).sum() < 0.2


def test_closing_frees_the_scores_without_the_cycle_collector(new_tree, tokens):
    tree, root = new_tree()
    tree.run([root.child(*tokens.encode(" Please"))])
    scores = weakref.ref(root.child(*tokens.encode(" Please")).following)
    tree.close()
    assert scores() is None


def test_tokens_spell_any_script_and_text_cannot_smuggle_in_special_ones(tokens):
    text = " Küche 厨房 बत्ती"
    assert b"".join(tokens.spellings[token] for token in tokens.encode(text)).decode() == text
    assert max(tokens.encode("a<|endoftext|><|de|>")) < tokens.end
