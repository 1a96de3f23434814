"""A stream in, utterances with their hypotheses out. It knows the dialogue only as a `Situation`."""

from ownwords.listening.judging import Hypothesize, hear_clip
from ownwords.listening.listener import AudioFormat, Listener
from ownwords.listening.pacing import DEFAULT_PATIENCE, Situation
from ownwords.listening.reports import Failed, Level, ListenerState, NothingHeard, Pressed, Report, Trouble
from ownwords.listening.utterance import Habits, Shape, Utterance

__all__ = [
    "DEFAULT_PATIENCE",
    "AudioFormat",
    "Failed",
    "Habits",
    "Hypothesize",
    "Level",
    "Listener",
    "ListenerState",
    "NothingHeard",
    "Pressed",
    "Report",
    "Shape",
    "Situation",
    "Trouble",
    "Utterance",
    "hear_clip",
]
