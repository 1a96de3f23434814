"""Measures of how well a command fits its clip. What they are worth is for the confidence model to say."""

from math import log

import numpy as np

from ownwords.audio.trim import step_decibels
from ownwords.grammar.decoding import Decoding
from ownwords.grammar.edits import likeness
from ownwords.grammar.transcripts import STEP_SECONDS, Transcript
from ownwords.whisper import Speech

VOICED_DB = 15.0
"""Steps within this of the loudest are the voice, and not the room."""
BRIEF = 14
"""Bytes in two or three short words, which have nothing around them to bear them out."""
WORD_SECONDS, BYTE_SECONDS = 0.4, 0.06
"""How long a text takes at an ordinary pace. Counting bytes allows for denser scripts."""


def measure(decoding: Decoding, speech: Speech) -> dict[str, float]:
    """Of the best command or, if there is none, of the free transcript."""
    plain = decoding.plain or decoding.prompted or Transcript.of_text("")
    best = decoding.commands[0][0] if decoding.commands else decoding.prompted or plain
    levels, size = step_decibels(speech.trimmed.samples), len(best.text.encode())
    seconds = float((levels > levels.max() - VOICED_DB).sum()) * STEP_SECONDS
    opening = decoding.support.opening if decoding.commands else sum(plain.logs[:2])
    held = log(1 - min(0.0, best.score) / len(best.logs))
    brevity = min(1, BRIEF / (2 + size)) ** 2
    return {
        "language_if_brief": max(decoding.language, -6.0) * brevity,
        "length": log(2 + size),
        "drawn_out": max(0.0, log(max(seconds, STEP_SECONDS) / (WORD_SECONDS + BYTE_SECONDS * size))),
        "held": -held,
        "held_if_brief": -(held**0.5) * brevity,
        "opening": float(np.clip(opening, -20, 0)) / 10,
        "plain": -log(1 - min(0.0, plain.score) / len(plain.logs)),
        "heard_freely": likeness(_letters(best), _letters(plain)),
    }


def _letters(transcript: Transcript) -> str:
    return "".join(word.key for word in transcript.words)
