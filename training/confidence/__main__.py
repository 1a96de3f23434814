"""Fit the confidence model, write its weights into the package, and report on what was left out.

python -m training.confidence [personal|grammar] --corpora DIR [--cache DIR]

Each recogniser takes about a quarter of an hour of two cores. Empty the cache after any change to a
recogniser or to listening.
"""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed

from ownwords.decision.model import WEIGHTS, ConfidenceModel
from ownwords.grammar import calibration
from training.confidence import design, grammar, material, personal, report
from training.confidence.minimal_pairs import fit_calibration
from training.confidence.trials import FOLDS, Trial

IMAGES = Path(__file__).parents[2] / "docs/images"


def fit_personal(corpora: Path, memory: Memory) -> None:
    tasks = [*material.WORD_TASKS, *material.SENTENCE_TASKS]
    names = [*tasks, *material.BACKGROUNDS]
    with Parallel(-1) as each:
        played = each(delayed(memory.cache(personal.items_in))(corpora, name) for name in names)
        heard = each(delayed(memory.cache(personal.encoded))(items) for items in played)
        shown = each(delayed(memory.cache(personal.examples_of))(corpora, task) for task in tasks)
        trials_of, by_name = (
            memory.cache(personal.trials_of, ignore=["heard"]),
            dict(zip(names, heard, strict=True)),
        )
        parts = each(
            delayed(trials_of)(task, *taught, by_name) for task, taught in zip(tasks, shown, strict=True)
        )
    trials = [trial for part in parts for trial in part]
    _save(
        {
            "personal": design.fit_personal(trials),
            "voice": design.fit_voice(trials, known_words=True),
            "voice_alone": design.fit_voice(trials, known_words=False),
        }
    )
    _describe_personal(trials)


def _describe_personal(trials: Sequence[Trial]) -> None:
    def real_words(trial: Trial) -> bool:
        return trial.task.startswith(("words-", "digits")) and trial.profile == "3 each"

    def profile(trial: Trial) -> str | None:
        return None if "synthetic" in trial.task or trial.said == "background" else trial.profile

    found = report.outcomes(report.left_out(trials, design.fit_personal))
    print(report.table(found, lambda trial: trial.scene if real_words(trial) else None), end="\n\n")
    print(report.table(found, profile), end="\n\n")
    voices = [
        (trial.said, model.log_odds(trial.evidence) > 0)
        for trial, model in report.left_out(trials, partial(design.fit_voice, known_words=True))
        if real_words(trial) and trial.right[:1] == (True,)
    ]
    for said in ("command", "stranger"):
        share = np.mean([user for who, user in voices if who == said])
        print(f"Taken for the user's voice, {said}s: {share:.1%}")
    _show_reliability("Own words", found, design.weights_of([outcome.trial for outcome in found], trials))


def fit_grammar(corpora: Path, memory: Memory) -> None:
    parts = Parallel(-1)(delayed(memory.cache(grammar.decoded))(corpora, part) for part in grammar.PARTS)
    clips = [clip for part in parts for clip in part]
    weights = fit_calibration(clips)
    calibration.WEIGHTS.write_text(json.dumps(vars(weights), indent=2) + "\n")
    trials = [clip.weighed(weights) for clip in clips]
    _save({"grammar": design.fit_grammar(trials), "back_off": design.fit_grammar(trials, back_off=True)})
    found = report.outcomes(_left_out(clips))
    print(report.table(found, lambda trial: trial.task), end="\n\n")
    found = [outcome for outcome in found if not outcome.trial.evidence["unknown_words"]]
    _show_reliability("Grammar", found, design.grammar_weights([outcome.trial for outcome in found]))


def _left_out(clips: Sequence[grammar.Decoded]) -> Iterator[tuple[Trial, ConfidenceModel]]:
    """Neither the minimal pairs' weights nor the model has seen the trial's fold."""
    for fold in range(FOLDS):
        weights = fit_calibration([clip for clip in clips if clip.trial.fold != fold])
        trials = [clip.weighed(weights) for clip in clips]
        model = design.fit_grammar([trial for trial in trials if trial.fold != fold])
        yield from ((trial, model) for trial in trials if trial.fold == fold)


def _save(models: Mapping[str, ConfidenceModel]) -> None:
    every = json.loads(WEIGHTS.read_bytes()) | {name: vars(model) for name, model in models.items()}
    WEIGHTS.write_text(json.dumps(every, indent=2) + "\n")


def _show_reliability(title: str, found: Sequence[report.Outcome], weights: np.ndarray) -> None:
    points = report.reliability(found, weights)
    print(title, *(f"{said:.1%}: {right:.1%} of {count}" for said, right, count in points), sep="\n  ")
    report.plot(points, title, IMAGES / f"reliability-{title.lower().replace(' ', '-')}.png")


def main() -> None:
    fits = {"personal": fit_personal, "grammar": fit_grammar}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recognizer", nargs="?", choices=fits, help="the one to fit, if not both")
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep features and trials")
    arguments = parser.parse_args()
    for name in [arguments.recognizer] if arguments.recognizer else fits:
        fits[name](arguments.corpora.resolve(), Memory(arguments.cache, verbose=0))


if __name__ == "__main__":
    main()
