"""What the searches found, as plain records."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP
from ownwords.frames import SAMPLE_RATE, Seconds
from ownwords.grammar.search import Hypothesis
from ownwords.grammar.spelling import WrittenWord, compose, find_words
from ownwords.whisper import Speech

STEP_SECONDS = STEP / SAMPLE_RATE
PAUSE_SECONDS = 0.3
"""No word has a silence this long in it."""


@dataclass(frozen=True)
class Transcript:
    """`logs` has each word's log probability, then that of ending there. `times` are each word's."""

    text: str
    words: tuple[WrittenWord, ...]
    logs: tuple[float, ...]
    times: tuple[tuple[Seconds, Seconds], ...] = ()

    @staticmethod
    def of_text(text: str) -> Transcript:
        """A transcript that no search spelt whole."""
        words = tuple(find_words(text))
        return Transcript(text, words, (0.0,) * (len(words) + 1))

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @property
    def score(self) -> float:
        return sum(self.logs)


def transcript_of(hypothesis: Hypothesis, speech: Speech | None = None) -> Transcript:
    """Given the `speech`, also find when each word was said."""
    path = hypothesis.path()
    text = compose(hypothesis.text).strip()
    words = find_words(text)
    lengths = [len(compose(step.text).lstrip()) for step in path]
    lasts = [int(np.searchsorted(lengths, word.end)) for word in words]
    scores = [0.0, *(path[last].score for last in lasts), hypothesis.score]
    logs = tuple(after - before for before, after in pairwise(scores))
    spans: tuple[tuple[Seconds, Seconds], ...] = ()
    if speech is not None and words:
        sound = np.concatenate([np.arange(len(window.weights)) < window.steps for window in speech.windows])
        starts = token_starts(np.array([step.node.attention for step in path[:-1]])[:, sound])
        edges = np.r_[starts, len(speech.times)]
        firsts = [int(np.searchsorted(lengths, word.start, "right")) for word in words]
        bounds = zip(edges[np.array(firsts) - 1].tolist(), edges[lasts].tolist(), strict=True)
        spans = tuple(_when(start, end, speech) for start, end in bounds)
    return Transcript(text, tuple(words), logs, spans)


def _when(start: int, end: int, speech: Speech) -> tuple[Seconds, Seconds]:
    """A word's times in the original clip: the longest stretch of sound among its steps."""
    steps = np.arange(start, max(end, start + 1))
    sounding = steps[speech.trimmed.sounding[steps]]
    times = speech.times[sounding if len(sounding) else steps]
    stretch = max(np.split(times, np.flatnonzero(np.diff(times) > PAUSE_SECONDS) + 1), key=len)
    return round(float(stretch[0]), 2), round(float(stretch[-1]) + STEP_SECONDS, 2)


def token_starts(attention: NDArray[np.float32]) -> NDArray[np.intp]:
    """The step at which each token starts, given where each looked (tokens, steps).

    Tokens take turns, in order, so as to collect the most of the attention that each step received. The
    steps before the first token go to no one, at an even share.
    """
    shares = attention / (attention.sum(axis=0) + attention.mean())
    collected = np.cumsum(shares, axis=1) - shares  # by each token before each step
    best = np.arange(shares.shape[1]) / (len(shares) + 1)  # by the earlier tokens, if the next starts here
    gains = []
    for row in collected:
        gains.append(best - row)
        best = np.maximum.accumulate(gains[-1]) + row
    starts = [shares.shape[1] - 1]
    for gain in reversed(gains):
        starts.append(int(gain[: starts[-1] + 1].argmax()))
    return np.array(starts[:0:-1], np.intp)
