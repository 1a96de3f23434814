"""What the service tells Home Assistant about itself. It says nothing about the user."""

from functools import cache
from importlib.metadata import version
from typing import Any

from home_assistant_intents import get_languages
from wyoming.event import Event
from wyoming.info import (
    AsrModel,
    AsrProgram,
    Attribution,
    Info,
    IntentModel,
    IntentProgram,
    WakeModel,
    WakeProgram,
)

# Taught words work in every language, but a recogniser has to list its languages. These are the ones that
# Home Assistant's interface or Whisper has, beyond those with written sentences.
OTHER_LANGUAGES = (
    "am as az ba be bo br bs eo fo fy gsw ha haw ht jv kk km la ln lo mg mi mk mr mt my nn no oc ps sa sd si "
    "sn so sq su tg tk tl tt uz yi yo yue zh zu"
)
WAKE_WORD = "ownwords"


@cache
def description() -> Event:
    about: dict[str, Any] = {
        "name": "ownwords",
        "attribution": Attribution("ownwords", ""),
        "installed": True,
        "description": "Voice control that learns your own words",
        "version": version("ownwords"),
    }
    recognition = AsrProgram(
        **about,
        models=[AsrModel(**about, languages=sorted({*get_languages(), *OTHER_LANGUAGES.split()}))],
        # Home Assistant's endpointing cuts a slow speaker off, and its filters suit typical speech.
        requires_external_vad=False,
        prefers_auto_gain_enabled=False,
        prefers_noise_reduction_enabled=False,
    )
    intents = IntentProgram(**about, models=[IntentModel(**about, languages=[])])
    sound: dict[str, Any] = about | {"name": WAKE_WORD, "description": "Your own sound for “wake up”"}
    wake = WakeProgram(**about, models=[WakeModel(**sound, languages=[], phrase=WAKE_WORD)])
    return Info(asr=[recognition], intent=[intents], wake=[wake]).event()
