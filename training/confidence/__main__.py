"""Fit the confidence model, write its weights into the package, and report on what was left out.

python -m training.confidence --corpora DIR [--cache DIR]

It takes about half an hour of two cores. Empty the cache after any change to a recogniser or to listening.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed

from ownwords.decision.model import WEIGHTS
from training.confidence import design, grammar, material, personal, report, sentences
from training.confidence.trials import Trial

PLOT = Path(__file__).parents[2] / "docs/images/reliability.png"


def collect(corpora: Path, memory: Memory) -> tuple[list[Trial], list[Trial]]:
    """The trials of the personal recogniser, and of the grammar."""
    tasks = [*material.WORD_TASKS, *material.SENTENCE_TASKS]
    names = [*tasks, *material.BACKGROUNDS]
    with Parallel(-1) as each:
        heard = dict(
            zip(names, each(delayed(memory.cache(personal.heard_in))(corpora, n) for n in names), strict=True)
        )
        shown = each(delayed(memory.cache(personal.examples_of))(corpora, task) for task in tasks)
        trials_of = memory.cache(personal.trials_of, ignore=["heard"])
        own = each(
            delayed(trials_of)(task, *taught, heard) for task, taught in zip(tasks, shown, strict=True)
        )
        written = each(delayed(memory.cache(grammar.trials_of))(corpora, part) for part in sentences.PARTS)
    return [trial for part in own for trial in part], [trial for part in written for trial in part]


def fit(own: list[Trial], written: list[Trial]) -> None:
    models = {
        "personal": design.fit_personal(own),
        "grammar": design.fit_grammar(written),
        "back_off": design.fit_grammar(written, back_off=True),
        "voice": design.fit_voice(own, known_words=True),
        "voice_alone": design.fit_voice(own, known_words=False),
    }
    WEIGHTS.write_text(json.dumps({name: vars(model) for name, model in models.items()}, indent=2) + "\n")


def describe(own: list[Trial], written: list[Trial]) -> None:
    def real_words(trial: Trial) -> bool:
        return trial.task.startswith(("words-", "digits"))

    heard, read = (
        report.outcomes(own, design.fit_personal),
        report.outcomes(design.with_unknown_words(written, False), design.fit_grammar),
    )
    print(
        report.table(heard, lambda t: t.scene if real_words(t) and t.profile == "3 each" else None),
        end="\n\n",
    )
    print(
        report.table(heard, lambda t: None if "synthetic" in t.task or t.said == "background" else t.profile),
        end="\n\n",
    )
    print(report.table(read, lambda t: f"grammar: {t.task}"), end="\n\n")
    voices = [
        (trial.said, model.log_odds(trial.evidence) > 0)
        for trial, model in report.left_out(own, partial(design.fit_voice, known_words=True))
        if real_words(trial) and trial.profile == "3 each" and trial.right[:1] == (True,)
    ]
    for said in ("command", "stranger"):
        share = np.mean([user for who, user in voices if who == said])
        print(f"Taken for the user's voice, {said}s: {share:.1%}")
    curves = {
        "Own words": report.reliability(heard, design.weights_of([outcome.trial for outcome in heard], own)),
        "Grammar": report.reliability(read, design.grammar_weights([outcome.trial for outcome in read])),
    }
    for name, points in curves.items():
        print(
            name,
            *(f"{100 * said:.1f}%: {100 * right:.1f}% of {count}" for said, right, count in points),
            sep="\n  ",
        )
    report.plot(curves, PLOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep features and trials")
    arguments = parser.parse_args()
    trials = collect(arguments.corpora.resolve(), Memory(arguments.cache, verbose=0))
    fit(*trials)
    describe(*trials)


if __name__ == "__main__":
    main()
