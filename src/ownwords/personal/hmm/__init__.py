"""The default learner: hidden Markov words over Whisper's features, found together with a grammar."""

from ownwords.personal.hmm.learner import HmmLearner

__all__ = ["HmmLearner"]
