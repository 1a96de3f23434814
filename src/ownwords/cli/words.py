"""`ownwords words` and `ownwords text`: what a user adds to written grammars."""

from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.cli.console import counted, out, print_json, table
from ownwords.cli.options import GrammarOption, JsonOption, ProfileArgument
from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.documents import frame_from_data
from ownwords.frames.text import read_text
from ownwords.grammar import Addition, split_words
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
    additions: tuple[Addition, ...]
    if means is not None:
        additions = (Addition(phrase, means=means),)
    elif list_name is not None:
        additions = (Addition(phrase, list_name=list_name, value=value or phrase),)
    else:
        additions = (Addition(phrase, frame=(meant := _frame(frame, slot or []))),)
    with Assistant(profile, grammar=grammar) as assistant:
        for word in split_words(means or ""):
            if assistant.grammar is not None and not assistant.grammar.knows(word):
                raise OwnwordsError(f"{grammar}: has no word {word!r}")
        if frame is not None and assistant.grammar is not None:
            if frame not in assistant.grammar.frames:
                raise OwnwordsError(f"{grammar}: has no intent {frame!r}")
            additions = assistant.grammar.lessons(phrase, meant)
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
    return frame_from_data({"frame": name, "slots": dict(slot.split("=", 1) for slot in slots)})
