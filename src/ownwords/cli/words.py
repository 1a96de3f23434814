"""`ownwords words` and `ownwords text`: what a user adds to written grammars."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.cli.console import counted, err, out, print_json, table
from ownwords.cli.options import GrammarOption, JsonOption, ProfileArgument
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import frame_from_data
from ownwords.frames.keys import check_distinct, check_keys
from ownwords.frames.naming import find_frame
from ownwords.frames.text import read_text
from ownwords.grammar import Addition
from ownwords.grammar.checking import check_addition
from ownwords.profile import Profile

MAX_SUPPLIED_BYTES = 5_000_000

app = typer.Typer(
    no_args_is_help=True, help="Words and phrases that extend every grammar used with a profile."
)


@app.command("list")
def list_words(profile: ProfileArgument, as_json: JsonOption = False) -> None:
    """List the added words."""
    with Profile(profile, create=False) as opened:
        words = opened.words()
    rows = table("Id", "Word")
    for word in words:
        if as_json:
            print_json({"id": word.id, **word.meaning})
        rows.add_row(str(word.id), str(Addition.from_json(dict(word.meaning))))
    if not as_json:
        out.print(rows if words else "No added words.")


@app.command()
def add(
    profile: ProfileArgument,
    phrase: Annotated[str, typer.Argument(help="The word or phrase, or with --frame a whole command.")],
    means: Annotated[
        str | None, typer.Option(help="The grammar's words for it; '' to have it ignored.")
    ] = None,
    list_name: Annotated[str | None, typer.Option("--list", help="The grammar's list that it joins.")] = None,
    value: Annotated[str | None, typer.Option(help="With --list: its value. Default: the phrase.")] = None,
    frame: Annotated[str | None, typer.Option(help="The frame that the command means.")] = None,
    slot: Annotated[list[str] | None, typer.Option(help="With --frame: NAME=VALUE. Repeatable.")] = None,
    grammar: GrammarOption = None,
) -> None:
    """Add a synonym, a list value or a whole command.

    With --frame and --grammar, only the words that it lacks are added, so they work in other sentences.
    """
    if [means, list_name, frame].count(None) != 2:
        raise typer.BadParameter("give one of --means, --list and --frame")
    if (value is not None and list_name is None) or (slot and frame is None):
        raise typer.BadParameter("--value goes with --list, and --slot with --frame")
    if means is not None:
        addition = Addition(phrase, means=means)
    elif list_name is not None:
        addition = Addition(phrase, list_name=list_name, value=value or phrase)
    else:
        addition = Addition(phrase, frame=_frame(frame, slot or []))
    additions: tuple[Addition, ...] = (addition,)
    with Assistant(profile, grammar=grammar) as assistant:
        if assistant.grammar is None:
            _check_without_grammar(addition, assistant.profile.devices())
        else:
            if addition.frame:
                addition = replace(addition, frame=find_frame(assistant.profile.devices(), addition.frame))
            try:
                check_addition(addition, assistant.grammar)
            except OwnwordsError as error:
                raise OwnwordsError(f"{grammar}: {error}") from None
            if addition.frame:
                additions = assistant.grammar.lessons(phrase, addition.frame)
        assistant.add_words(additions)
    out.print(
        "\n".join(f"Added: {addition}" for addition in additions) or "The grammar already understands that."
    )


@app.command()
def remove(
    profile: ProfileArgument, word: Annotated[str, typer.Argument(help="The word, or its id.")]
) -> None:
    """Remove an added word."""
    with Profile(profile, create=False) as opened, opened.transaction():
        words = opened.words()
        found = [w for w in words if str(w.id) == word] or [
            w for w in words if w.text.casefold() == word.casefold()
        ]
        if not found:
            raise OwnwordsError(f"{word!r} is not an added word; see `ownwords words list`")
        for stored in found:
            opened.remove_word(stored.id)
    out.print(f"Removed: {found[0].text}")


def text(
    profile: ProfileArgument,
    files: Annotated[list[Path] | None, typer.Argument(help="Plain text, best a sentence to a line.")] = None,
    clear: Annotated[
        bool, typer.Option("--clear", help="First forget all supplied and accepted text.")
    ] = False,
) -> None:
    """Supply text about the user's world, so that the back-off can spell words that the grammar lacks."""
    supplied = "\n".join(read_text(path, MAX_SUPPLIED_BYTES) for path in files or ())
    with Profile(profile, create=bool(files)) as opened, Assistant(opened) as assistant:
        if clear:
            opened.clear_texts()
        if files:
            out.print(f"Added {counted(assistant.add_text(supplied), 'line')}.")
        lines, commands = len(opened.texts("supplied")), len(opened.texts("accepted"))
    out.print(
        f"The profile holds {counted(lines, 'supplied line')} and {counted(commands, 'accepted command')}."
    )


def _frame(name: str | None, slots: list[str]) -> Frame:
    if malformed := [slot for slot in slots if "=" not in slot]:
        raise typer.BadParameter(f"--slot takes NAME=VALUE, not {malformed[0]!r}")
    pairs = [slot.split("=", 1) for slot in slots]
    check_distinct(name for name, _ in pairs)
    return frame_from_data({"frame": name, "slots": dict(pairs)})


def _check_without_grammar(addition: Addition, devices: list[Schema]) -> None:
    """Only a device's frames can be checked. Anything else may belong to a grammar that is given later."""
    if addition.frame:
        schema, frame = Schema.merge(devices), find_frame(devices, addition.frame)
        check_keys([frame.name], schema.frames, what="frame")
        if frame.name in schema.frames:
            if fault := schema.fault(frame):
                raise OwnwordsError(fault)
            return
    if named := addition.frame.name if addition.frame else addition.list_name:
        err.print(f"Not checked: whether your grammar has {named!r}. --grammar checks it.", soft_wrap=True)
