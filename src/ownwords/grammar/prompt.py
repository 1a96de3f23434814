"""The text that Whisper is told came before the clip, so that it expects the grammar's words and spelling."""

from collections.abc import Iterable

from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rewrites import is_number
from ownwords.grammar.samples import WILDCARD
from ownwords.grammar.spelling import keys, kind
from ownwords.whisper.decoder_tokens import Tokens

PROMPT_TOKENS = 140
SENTENCES_TRIED = 300
SENTENCE_OVERHEAD = 4
"""Words added to a sentence's length when choosing, so that very short ones do not always win."""


def write_prompt(grammar: Grammar, tokens: Tokens, seed: int = 0, frame: str | None = None) -> list[int]:
    """Whole commands that show as many different words as fit. They work better than a list of the words.

    The user's own additions always fit, for Whisper is least likely to know those.
    """
    own = [addition.phrase for addition in grammar.additions]
    prompt = tokens.encode("".join(map(_as_sentence, own)))[-PROMPT_TOKENS // 3 :]
    sentences = (
        " ".join(s.replace(WILDCARD, "").split()) for s in grammar.sentences(SENTENCES_TRIED, seed, frame)
    )
    pool = {s: ["0" if is_number(key) else key for key in keys(s)] for s in sentences}  # one number shows all
    shown: set[str] = set()
    while pool := {sentence: words for sentence, words in pool.items() if not shown.issuperset(words)}:
        best = max(pool, key=lambda s: len(set(pool[s]) - shown) / (len(pool[s]) + SENTENCE_OVERHEAD))
        more = tokens.encode(_as_sentence(best))
        if len(prompt) + len(more) > PROMPT_TOKENS:
            break
        prompt = more + prompt
        shown.update(pool[best])
    return [tokens.earlier, *prompt] if prompt else []


def prompt_of(sentences: Iterable[str], tokens: Tokens) -> list[int]:
    return [
        tokens.earlier,
        *tokens.encode("".join(map(_as_sentence, filter(None, sentences))))[-PROMPT_TOKENS:],
    ]


def _as_sentence(text: str) -> str:
    return f"{text}。" if kind(text[-1]) == "u" else f" {text[0].upper()}{text[1:]}."
