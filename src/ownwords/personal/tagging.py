"""IOB concept tags: which slot, if any, each word of a command speaks of."""

from collections.abc import Sequence
from typing import NamedTuple

from ownwords.frames import Word

OUTSIDE = "O"


class Chunk(NamedTuple):
    """The words from `first` up to, but not including, `stop`, which together fill `slot`."""

    slot: str
    first: int
    stop: int


def iob_tags(words: Sequence[Word]) -> tuple[str, ...]:
    """One tag a word: `I_slot` inside a chunk and `O` outside.

    `B_slot` opens a chunk that directly follows another of the same slot, which here means another value.
    """
    tags = []
    for before, word in zip((None, *words), words, strict=False):
        if word.slot is None:
            tags.append(OUTSIDE)
        else:
            abuts = before is not None and before.slot == word.slot and before.value != word.value
            tags.append(f"{'B' if abuts else 'I'}_{word.slot}")
    return tuple(tags)


def slot_of(tag: str) -> str | None:
    return None if tag == OUTSIDE else tag[2:]


def chunks(tags: Sequence[str]) -> list[Chunk]:
    found: list[Chunk] = []
    for position, tag in enumerate(tags):
        if (slot := slot_of(tag)) is None:
            continue
        if found and tag[0] == "I" and found[-1].slot == slot and found[-1].stop == position:
            found[-1] = found[-1]._replace(stop=position + 1)
        else:
            found.append(Chunk(slot, position, position + 1))
    return found


def chunk_counts(truth: Sequence[str], guess: Sequence[str]) -> tuple[int, int]:
    """How many chunks have the right slot and both boundaries, and how many there are on both sides together.

    Summed over commands, twice the first over the second is the micro-averaged F-score.
    """
    true, guessed = set(chunks(truth)), set(chunks(guess))
    return len(true & guessed), len(true) + len(guessed)
