"""The grammar recogniser on recorded coffee orders in kitchen noise, beside faster-whisper and PocketSphinx.

All three get the same clips, at 6, 12 and 24 dB in turn. The baselines' texts go through our own parser,
which forgives them case, punctuation and digits. They have no way to refuse; ours counts only if it acts.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean, median

import numpy as np

from benchmarks.baselines import Transcript, faster_whisper
from benchmarks.harness import Bench, Row, timed
from benchmarks.pocketsphinx import pocketsphinx
from ownwords.audio import read_audio
from ownwords.decision.model import calibrated
from ownwords.frames import Frame, Hearing, Samples, Status
from ownwords.frames.yaml_files import read_yaml
from ownwords.grammar import Grammar, GrammarRecognizer
from ownwords.whisper import Whisper

ORDERS = 60
NOISE_DB = (6, 12, 24)
LOUDNESS_SAMPLES = 2048


def run(bench: Bench) -> Iterator[Row]:
    path, entries = bench.corpora / "coffee" / "grammar.yaml", bench.entries("coffee", "all")[:ORDERS]
    kitchen, random = read_audio(path.with_name("kitchen.flac"), max_seconds=600), np.random.default_rng(0)
    clips = [
        in_noise(read_audio(entry.audio), kitchen, NOISE_DB[number % len(NOISE_DB)], random)
        for number, entry in enumerate(entries)
    ]
    truths, whisper = [entry.frame for entry in entries], Whisper()
    grammar = Grammar({path.name: read_yaml(path).data})
    recognizer = GrammarRecognizer(whisper, grammar)
    recognizer.hear(whisper.hear(clips[0]))

    heard: list[Hearing] = []
    ours = median(timed(lambda c=clip: heard.append(recognizer.hear(whisper.hear(c)))) for clip in clips)
    heard = [calibrated(hearing, "grammar") for hearing in heard]
    acted = [h.readings[0].frame if h.status() == Status.ACCEPTED else None for h in heard]
    right = 100 * fmean(frame == truth for frame, truth in zip(acted, truths, strict=True))
    wrong = 100 * fmean(frame not in (None, truth) for frame, truth in zip(acted, truths, strict=True))
    yield Row("ownwords: order right", right, "%", at_least=95)
    yield Row("ownwords: order wrong", wrong, "%", at_most=2)
    yield Row("ownwords: audio to result", 1000 * ours, "ms")
    theirs = faster_whisper(clips)
    yield from _baseline("faster-whisper base int8", theirs, truths, grammar)
    yield from _baseline("PocketSphinx with JSGF", pocketsphinx(clips, grammar), truths, grammar)
    yield Row("speed against faster-whisper", median(t.seconds for t in theirs) / ours, "x", at_least=4)
    peak = bench.command("recognize", *(entry.audio for entry in entries[:20]), "--grammar", path).peak_mb
    yield Row("peak memory of recognize", peak, "MB", at_most=900)


def in_noise(speech: Samples, noise: Samples, decibels: float, random: np.random.Generator) -> Samples:
    """Mix as the corpus's own benchmark does, by the ratio of the loudest moments."""

    def loudest(samples: Samples) -> float:
        whole = samples[: len(samples) // LOUDNESS_SAMPLES * LOUDNESS_SAMPLES]
        return float((whole.reshape(-1, LOUDNESS_SAMPLES) ** 2).sum(axis=1).max())

    part = noise[random.integers(len(noise) - len(speech)) :][: len(speech)]
    both = speech + part * (loudest(speech) / loudest(part) / 10 ** (decibels / 10)) ** 0.5
    return both / (2 * np.abs(both).max())


def _baseline(
    name: str, transcripts: Sequence[Transcript], truths: Sequence[Frame | None], grammar: Grammar
) -> Iterator[Row]:
    parsed = [[match.frame for match in grammar.parse(transcript.text)] for transcript in transcripts]
    pairs = list(zip(parsed, truths, strict=True))
    yield Row(f"{name}: order right", 100 * fmean(frames == [truth] for frames, truth in pairs), "%")
    yield Row(
        f"{name}: order wrong", 100 * fmean(frames not in ([], [truth]) for frames, truth in pairs), "%"
    )
    yield Row(f"{name}: audio to text", 1000 * median(t.seconds for t in transcripts), "ms")
