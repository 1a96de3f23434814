"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_PORT = 8642

ProfileArgument = Annotated[Path, typer.Argument(metavar="PROFILE", help="The profile: one SQLite file.")]
ProfileOption = Annotated[Path | None, typer.Option("--profile", help="The profile: one SQLite file.")]
GrammarOption = Annotated[Path | None, typer.Option("--grammar", help="Written sentences, as hassil YAML.")]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", help="Whisper model: tiny, base, small or a folder. Default: the profile's, or base."
    ),
]
LearnerOption = Annotated[
    str | None,
    typer.Option("--learner", help="hmm, or the ALADIN paper's nmf. Default: the profile's, or hmm."),
]
CautionOption = Annotated[
    float | None,
    typer.Option(
        "--caution", min=0, max=1, help="Higher asks more and acts less. Default: the profile's, or 0.5."
    ),
]


def _known_language(code: str) -> str:
    from ownwords.locale import language

    return language(code).code


LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="CODE",
        parser=_known_language,
        help="The language of replies and written sentences, such as nl. It is remembered.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
LogOption = Annotated[
    Path | None, typer.Option("--log", help="Add what happens in the dialogue to this file, for `replay`.")
]
MicrophoneOption = Annotated[
    str | None, typer.Option("--microphone", help="Part of the name of the microphone to use.")
]
PublishOption = Annotated[
    str | None,
    typer.Option(
        "--publish",
        metavar="mqtt://HOST[/TOPIC]",
        envvar="OWNWORDS_PUBLISH",
        help="Publish the events to MQTT.",
    ),
]
