"""What each of the learner's heuristics is worth: it is switched off, and each speaker is learnt again.

python -m training.ablation --corpora DIR [--cache DIR] [NAME...]

The figures are changes in slot F, in points, over three sizes of profile. Each takes two minutes of one core.
"""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
from joblib import Memory

from ownwords.frames import Schema
from ownwords.personal.hmm import HmmLearner
from ownwords.personal.hmm.seeds import COMPARISONS
from ownwords.personal.interface import Example, Features
from ownwords.whisper import Whisper
from training.confidence.personal import examples_of
from training.confidence.trials import Line, lines

TASKS = ("grid", "coffee", *(f"patience-{n}" for n in (1, 2, 3, 4)), "laboured-1", "laboured-2")
PROFILES = (slice(160, 200), slice(100), slice(200))
OFF = {
    "order in seeds": ("seeds.COMPARISONS", [COMPARISONS[0]._replace(place=0.0)]),
    "seeds by analogy": ("seeds.by_analogy", lambda _: ()),
    "gleaning": ("training.GLEANINGS", 0),
    "growth": ("training.grow", lambda *_: None),
    "normalisation": ("training.within_class_normalisation", lambda r: np.eye(r.shape[1], dtype=np.float32)),
    "false parts": ("training.drop_false_parts", lambda *_: None),
    "joining": ("review.find_duplicates", lambda *_: ({}, set())),
    "reinterpreting": ("review._reinterpret", lambda *_: set()),
    "broadening": ("review.broaden", lambda *_: None),
    "eager slots": ("placing.EAGER", 0.0),
    "fillers' handicap": ("emissions.HANDICAP", 0.0),
    "lending": ("vocabulary.LENT", 0.0),
    "few takes' boost": ("states.NOISE", 0.0),
    "namesakes": ("usage.Usage._loans", lambda *_: {}),
    "compounds": ("compounds.SHARED", np.inf),
}
"""What to replace in `personal.hmm`, and with what."""
ONE_START = ("learner.EFFORT", 0)
"""The others are measured with one start of training, because further starts would make up for them."""

Test = list[tuple[Line, Features]]


def commands_of(corpora: Path, task: str) -> Test:
    whisper, spoken = Whisper(), [line for line in lines(corpora / task, "test") if line.spoken]
    return [(line, HmmLearner().features(whisper.hear(line.samples))) for line in spoken[:100]]


def slot_f(schema: Schema, examples: Sequence[Example], test: Test) -> float:
    model, hits, total = HmmLearner().fit(schema, examples), 0, 0
    for line, features in test:
        readings = model.recognize(features, None).readings
        slots = readings[0].frame.slots if readings else {}
        hits += sum(slots.get(slot) in values for slot, values in line.spoken.items())
        total += len(line.spoken) + len(slots)
    return 200 * hits / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(OFF)}")
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep features")
    arguments = parser.parse_args()
    cached, corpora = Memory(arguments.cache, verbose=0).cache, arguments.corpora.resolve()
    tasks = [(*cached(examples_of)(corpora, task), cached(commands_of)(corpora, task)) for task in TASKS]

    def scores(*changes: tuple[str, object]) -> np.ndarray:
        with ExitStack() as stack:
            for name, replacement in changes:
                stack.enter_context(patch(f"ownwords.personal.hmm.{name}", replacement))
            return np.array([[slot_f(s, shown[part], test) for part in PROFILES] for s, shown, test in tasks])

    def show(name: str, figures: np.ndarray) -> None:
        cells = (*figures.mean(axis=1), *figures.mean(axis=0), figures.mean())
        print(f"| {name} |", *(f"{cell:.1f} |" for cell in cells), flush=True)

    print("| Without |", *(f"{column} |" for column in (*TASKS, 40, 100, 200, "Mean")))
    show("(slot F with all)", whole := scores())
    show("further starts", (once := scores(ONE_START)) - whole)
    for name in arguments.names or OFF:
        show(name, scores(ONE_START, OFF[name]) - once)


if __name__ == "__main__":
    main()
