"""Which Whisper model and which learner a profile uses."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from ownwords import personal
from ownwords.frames import OwnwordsError, Schema
from ownwords.personal.interface import Learner
from ownwords.profile import Profile
from ownwords.whisper import DEFAULT_MODEL
from ownwords.whisper.store import SIZES

_SETTING = "choices"


@dataclass(frozen=True)
class Choices:
    """`rules` (the text of a slot-order file) and `restarts` belong to the nmf learner."""

    model: str = DEFAULT_MODEL
    learner: str = "hmm"
    rules: str | None = None
    restarts: int | None = None

    @classmethod
    def of(cls, profile: Profile) -> Self:
        return cls(**profile.get(_SETTING, {}))

    def remember(self, profile: Profile) -> None:
        if self != self.of(profile):
            profile.set(_SETTING, asdict(self))

    def but(
        self,
        model: str | Path | None = None,
        learner: str | None = None,
        rules: str | None = None,
        restarts: int | None = None,
    ) -> Self:
        """These choices, with whichever are given in their place."""
        kept = self if learner in (None, self.learner) else replace(self, rules=None, restarts=None)
        if model is not None and model not in SIZES and Path(model).expanduser().is_dir():
            model = Path(model).expanduser().resolve()  # it must be found again from any folder
        return replace(
            kept,
            model=str(model or kept.model),
            learner=learner or kept.learner,
            rules=rules or kept.rules,
            restarts=restarts or kept.restarts,
        )

    def check(self, schema: Schema) -> None:
        """Refuse choices with which nothing could be learnt for these devices."""
        self.make_learner()
        if self.rules is not None:
            from ownwords.personal.nmf.rules import parse_rules, rules_for

            rules_for(schema, parse_rules(self.rules))

    def make_learner(self) -> Learner:
        if self.rules is None and self.restarts is None:
            return personal.learner(self.learner)
        if self.learner != "nmf":
            raise OwnwordsError("rules and restarts are for the nmf learner only")
        from ownwords.personal.nmf import NmfLearner

        return NmfLearner(rules=self.rules, restarts=self.restarts or 1)
