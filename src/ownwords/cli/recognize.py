"""`ownwords recognize`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant, Result
from ownwords.assistant.manifest import MANIFEST_SUFFIXES, read_manifest
from ownwords.audio import read_audio
from ownwords.cli.console import complain, out, print_json, track, warn
from ownwords.cli.options import CautionOption, GrammarOption, JsonOption, ModelOption, ProfileOption
from ownwords.frames import Frame, Hearing, OwnwordsError, Samples, Status
from ownwords.frames.naming import find_frame
from ownwords.personal.tagging import iob_tags
from ownwords.profile import Profile, default_profile_path

_BACK_OFF = "Back-off"


@dataclass(frozen=True)
class _Clip:
    name: str
    read: Callable[[], Samples]
    candidates: tuple[Frame, ...] | None = None
    listed_at: str = ""


def _threshold(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=0, max=1, help=help, rich_help_panel=_BACK_OFF)
    return option


def recognize(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help="Audio files, or manifests (.jsonl, .json, .csv)."),
    ] = None,
    profile: ProfileOption = None,
    grammar: GrammarOption = None,
    as_json: JsonOption = False,
    text: Annotated[
        list[str] | None, typer.Option(help="A typed command, for the grammar. Repeatable.")
    ] = None,
    tags: Annotated[bool, typer.Option("--tags", help="Also print each word's time and IOB tag.")] = False,
    model: ModelOption = None,
    caution: CautionOption = None,
    grammar_threshold: Annotated[float | None, _threshold("A reading this sure is not backed off.")] = None,
    utterance_threshold: Annotated[float | None, _threshold("A less sure transcript names no words.")] = None,
    word_threshold: Annotated[float | None, _threshold("A less sure word is not named as unknown.")] = None,
) -> None:
    """Recognise commands with a profile, a grammar or both. With neither, use `serve`'s profile.

    A clip that cannot be read is reported, the others are still recognised, and the exit status is 1.
    """
    if not inputs and not text:
        raise typer.BadParameter("give audio files, a manifest, or --text")
    if text and grammar is None:
        raise typer.BadParameter("--text needs --grammar")
    if profile is None and grammar is None and not (profile := default_profile_path()).exists():
        raise OwnwordsError("there is nothing to recognise with; give --profile, --grammar or both")
    given = {"grammar": grammar_threshold, "utterance": utterance_threshold, "word": word_threshold}
    thresholds = None
    if changed := {name: value for name, value in given.items() if value is not None}:
        from ownwords.grammar import Thresholds

        thresholds = Thresholds(**changed)
    clips, failed = list(_clips(inputs or [])), False

    with (
        Profile(profile, create=False) as opened,
        Assistant(opened, grammar=grammar, model=model, progress=track, thresholds=thresholds) as assistant,
    ):
        if grammar is None and not assistant.demonstrations():
            raise OwnwordsError(
                f"{profile}: has no demonstrations yet; add some with `ownwords learn`, "
                "or name another profile with --profile"
            )
        for warning in assistant.grammar.warnings if assistant.grammar else ():
            warn(warning)
        for typed in text or ():
            _show(None, assistant.recognize_text(typed, caution=caution), as_json, tags)
        if clips:
            assistant.learn()
        devices = opened.devices()
        schema = None if grammar else assistant.schema  # a grammar may have frames that no device has
        for clip in track(clips, "Recognising"):
            try:
                candidates = clip.candidates and tuple(find_frame(devices, c) for c in clip.candidates)
                for candidate in candidates or ():
                    if schema and (fault := schema.fault(candidate)):
                        raise OwnwordsError(f"candidate {candidate}: {fault}")
                samples = clip.read()
            except OwnwordsError as error:
                complain(f"{clip.listed_at}{error}")
                failed = True
                if as_json:
                    print_json(
                        {
                            "audio": clip.name,
                            **Result(Hearing(), Status.REJECTED).to_json(),
                            "error": str(error),
                        }
                    )
            else:
                _show(clip.name, assistant.recognize(samples, candidates, caution=caution), as_json, tags)
    raise typer.Exit(int(failed))


def _clips(inputs: list[Path]) -> Iterator[_Clip]:
    for path in inputs:
        if path.suffix.lower() in MANIFEST_SUFFIXES:
            yield from (_Clip(e.name, e.samples, e.candidates, f"{e.place}: ") for e in read_manifest(path))
        else:
            yield _Clip(str(path), partial(read_audio, path))


def _show(name: str | None, result: Result, as_json: bool, tags: bool) -> None:
    if as_json:
        print_json({"audio": name, **result.to_json()})
        return
    hearing = result.hearing
    line = f"{name or hearing.text}: {result.status}"
    if result.frame and result.status is not Status.REJECTED:
        offered = hearing.readings[: 1 if result.status is Status.ACCEPTED else 3]
        line += "  " + "  or  ".join(f"{reading.frame} ({reading.confidence:.0%})" for reading in offered)
    if hearing.unknown_words:
        line += "  unknown: " + ", ".join(word.text for word in hearing.unknown_words)
    out.print(line, soft_wrap=True)
    for word, tag in zip(hearing.words if tags else (), iob_tags(hearing.words), strict=False):
        out.print(
            f"  {word.start:5.2f}-{word.end:5.2f} s  {tag}  {word.value or ''}".rstrip(), soft_wrap=True
        )
