"""The default learner: words as hidden Markov models over Whisper's features, found together with a grammar."""

from ownwords.personal.hmm.learner import HmmLearner

__all__ = ["HmmLearner"]
