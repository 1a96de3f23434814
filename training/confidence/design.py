"""Which evidence bears on each way of being wrong, and how common each kind of trial is taken to be."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ownwords.decision.model import ConfidenceModel
from training.confidence.fitting import Signs, fit_none, fit_sharpness, signs
from training.confidence.trials import Trial

PERSONAL = {
    "another word": signs(
        rising="usual_match stranger_match robustness dip rivals fillers clarity",
        falling="match nearest contour lead sentence noise",
        free="length few_takes",
    ),
    "a wrong value": signs(
        rising="sentence untaught_values few_takes new_words omissions impossible stray dip rivals "
        "usual_match",
        falling="match weakest_word least_known_word lead",
        free="more_words",
    ),
    "the room": signs(
        rising="busy_room neighbours talk stray pace dip fillers clarity voices_alike",
        falling="match nearest contour length voice voice_in_these_words",
        free="few_takes few_voices vocabulary more_words noise",
    ),
    "part of a sentence": signs(rising="runs_on stray", falling="busy_room", free="more_words"),
}
SHARPENING = ("sentence", "more_words", "takes", "clarity", "nearest")
GRAMMAR = {
    "other words": signs(
        rising="drawn_out", falling="support certainty held heard_freely", free="length plain"
    ),
    "another language": signs(
        falling="busy_room support certainty language_if_brief opening held "
        "held_if_brief heard_freely length",
        free="plain",
    ),
    "the room": signs(
        rising="busy_room neighbours talk drawn_out",
        falling="support certainty length held held_if_brief heard_freely",
    ),
    "part of a sentence": signs(rising="runs_on"),
}
VOICE = {
    "another voice": signs(
        rising="voices_alike usual_match clarity",
        falling="voice voice_in_these_words match nearest noise",
        free="few_voices few_takes length more_words",
    )
}
VOICE_ALONE = {"another voice": signs(rising="voices_alike", falling="voice", free="few_voices")}

COMMANDS = 48
"""The weight of one profile's commands in one scene. Everything else is relative to it."""
SHARES = {"command": 1.0, "unknown": 0.38, "sentence": 0.5, "background": 5.0}
"""For every command, a home has far more talk and clatter than a recording of this length does."""
SCENE_SHARES = {"cut clips": 1.5, "cut short": 0.4, "between sentences": 0.5, "loud television": 0.7}
PROFILE_SHARES = {
    "3 each": 1.0,
    "1 each": 0.4,
    "2 each of a third": 0.3,
    "3 each of 3": 0.3,
    "1 each of 2": 0.2,
}
SENTENCE_PROFILE_SHARE, SYNTHETIC_SHARE = 0.3, 0.3
GRAMMAR_SHARES = {
    "orders": 4.0,
    "commands": 4.0,
    "foreign words": 5.0,
    "backgrounds": 20.0,
    "changed orders": 1.0,
    "changed commands": 1.0,
}
NOVEL_SHARE = 4.0
"""Short commands with an unknown word are commoner in use than among the synthetic ones."""
APART = 0.35
STRANGER_SHARE = 0.25
"""How much worse it is to obey someone else than to ask the user a needless question, times how much
rarer."""


def weights_of(trials: Sequence[Trial], every: Sequence[Trial]) -> np.ndarray:
    """`every` has the trials with no reading too, which count towards a kind's total."""
    counts = Counter(map(_kind, every))
    return np.array([COMMANDS * _share(trial) / counts[_kind(trial)] for trial in trials])


def grammar_weights(trials: Sequence[Trial]) -> np.ndarray:
    return np.array([GRAMMAR_SHARES[trial.task] for trial in trials])


def is_read(trial: Trial) -> bool:
    """Some trials are made to be no command, and yet are one as far as anyone could tell.

    The start of a sentence may be a whole phrasing, and its last word may come after a long pause.
    """
    whole = trial.scene == "cut short" and not trial.evidence.get("omissions")
    apart = (
        trial.said == "sentence"
        and max(trial.evidence.get(name, 0) for name in ("neighbours", "stray")) < APART
    )
    return bool(trial.shares) and trial.said != "stranger" and not (whole or apart)


def is_right(trial: Trial) -> bool:
    return trial.said == "command" and any(trial.right)


def fit_personal(every: Sequence[Trial]) -> ConfidenceModel:
    trials = list(filter(is_read, every))
    return _fit(trials, weights_of(trials, every), PERSONAL, _way_of, SHARPENING)


def with_unknown_words(trials: Sequence[Trial], present: bool) -> list[Trial]:
    return [trial for trial in trials if bool(trial.evidence["unknown_words"]) == present]


def fit_grammar(every: Sequence[Trial], back_off: bool = False) -> ConfidenceModel:
    """The `back_off`'s readings have unknown words, and so can only ever be asked about."""
    ways = {"foreign words": "another language", "backgrounds": "the room", "sentence": "part of a sentence"}
    trials = list(filter(is_read, with_unknown_words(every, back_off)))
    novel = [back_off and trial.task == "commands" and is_right(trial) for trial in trials]
    weights = grammar_weights(trials) * np.where(novel, NOVEL_SHARE, 1)
    return _fit(trials, weights, GRAMMAR, lambda t: ways.get(t.task) or ways.get(t.said, "other words"), ())


def fit_voice(every: Sequence[Trial], known_words: bool) -> ConfidenceModel:
    """With `known_words`, on the takes whose first reading is right, whoever said them."""
    spoken = [t for t in every if t.said in ("command", "unknown", "stranger") and "voice" in t.evidence]
    trials = [t for t in spoken if t.right[:1] == (True,)] if known_words else spoken
    theirs = np.array([trial.said == "stranger" for trial in trials])
    weights = np.array(
        [_profile_share(trial) * (SYNTHETIC_SHARE if "synthetic" in trial.task else 1) for trial in trials]
    )
    weights[theirs] *= STRANGER_SHARE * weights[~theirs].sum() / weights[theirs].sum()
    outcomes = ["another voice" if flag else None for flag in theirs]
    return fit_none(trials, outcomes, weights, VOICE if known_words else VOICE_ALONE)


def _fit(
    trials: Sequence[Trial],
    weights: np.ndarray,
    ways: Mapping[str, Signs],
    way_of: Callable[[Trial], str],
    sharpening: Sequence[str],
) -> ConfidenceModel:
    right = np.array(list(map(is_right, trials)))
    model = fit_none(
        trials, [None if flag else way_of(t) for t, flag in zip(trials, right, strict=True)], weights, ways
    )
    return replace(model, sharpness=fit_sharpness(list(filter(is_right, trials)), weights[right], sharpening))


def _way_of(trial: Trial) -> str:
    spoken = "a wrong value" if trial.evidence["sentence"] else "another word"
    return {"background": "the room", "sentence": "part of a sentence"}.get(trial.said, spoken)


def _kind(trial: Trial) -> tuple[str, ...]:
    return trial.task, trial.profile, trial.scene, trial.said


def _share(trial: Trial) -> float:
    synthetic = SYNTHETIC_SHARE if "synthetic" in trial.task else 1
    return SHARES[trial.said] * SCENE_SHARES.get(trial.scene, 1) * _profile_share(trial) * synthetic


def _profile_share(trial: Trial) -> float:
    return PROFILE_SHARES.get(trial.profile, SENTENCE_PROFILE_SHARE)
