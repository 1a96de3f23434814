"""The cascade against each of its recognisers alone, on `coffee`, after few demonstrations and after many."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from benchmarks.harness import Bench, Row
from ownwords import Assistant, Frame, Status
from ownwords.frames import Hearing


def _scores(hearings: Sequence[Hearing | None], truths: Sequence[Frame | None]) -> tuple[float, float, float]:
    """Percentages: best guess right, acted rightly, acted wrongly."""
    heard = [hearing or Hearing() for hearing in hearings]
    right = [
        bool(h.readings) and h.readings[0].frame == truth for h, truth in zip(heard, truths, strict=True)
    ]
    acted = [hearing.status() is Status.ACCEPTED for hearing in heard]
    pairs = list(zip(acted, right, strict=True))
    return (
        100 * fmean(right),
        100 * fmean(a and r for a, r in pairs),
        100 * fmean(a and not r for a, r in pairs),
    )


def run(bench: Bench) -> Iterator[Row]:
    train, test = bench.entries("coffee", "train"), bench.entries("coffee", "test")
    truths = [entry.frame for entry in test]
    with Assistant(grammar=bench.corpora / "coffee/grammar.yaml") as assistant:
        assistant.add_device(bench.corpora / "coffee/device.yaml")
        clips = [assistant.hear(entry.audio) for entry in test]
        for count in (10, 200):
            for entry in train[:count]:
                assistant.demonstrate(entry.audio, entry.frame)
            results = [assistant.recognize(clip) for clip in clips]
            personal = _scores([result.personal for result in results], truths)
            written = _scores([result.grammar for result in results], truths)
            right, rightly, wrongly = _scores([result.hearing for result in results], truths)
            for name, alone in (("personal", personal), ("grammar", written)):
                yield Row(f"{count} demonstrations: {name} alone, best guess right", alone[0], "%")
                yield Row(f"{count} demonstrations: {name} alone, acted rightly", alone[1], "%")
            label = f"{count} demonstrations: cascade"
            yield Row(f"{label}, best guess right", right, "%", at_least=max(personal[0], written[0]))
            yield Row(f"{label}, acted rightly", rightly, "%")
            yield Row(f"{label}, acted wrongly", wrongly, "%", at_most=1)
