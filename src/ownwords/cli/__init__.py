"""The `ownwords` command. Only the chosen subcommand is imported, so that each starts quickly."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NamedTuple

import typer


class Subcommand(NamedTuple):
    target: str
    """`module:name` in this package, of a function or of a Typer app."""
    summary: str


COMMANDS = {
    "serve": Subcommand("serve:serve", "Open the app: speak commands, and teach it your own words."),
    "link": Subcommand("link:link", "Print the link that lets a browser into the app."),
    "learn": Subcommand("learn:learn", "Learn commands from a manifest of demonstrations."),
    "recognize": Subcommand("recognize:recognize", "Recognise commands in recordings."),
    "listen": Subcommand("listen:listen", "Listen to a microphone or piped audio, and print JSON lines."),
    "do": Subcommand("do:do", "Carry out a typed command."),
    "buttons": Subcommand("buttons:app", "Import and export your own buttons."),
    "show": Subcommand("show:show", "Show what is learnt, and what needs more examples."),
    "list": Subcommand("demonstrations:list_demonstrations", "List a profile's demonstrations."),
    "delete": Subcommand("demonstrations:delete", "Delete demonstrations and their recordings for good."),
    "export": Subcommand("demonstrations:export", "Write demonstrations out in the form that `learn` reads."),
    "replay": Subcommand("replay:replay", "Go through a logged dialogue again, without doing anything."),
    "evaluate": Subcommand("evaluate:app", "Measure learning curves and the back-off on your own corpus."),
    "words": Subcommand("words:app", "List, add and remove the words that extend a grammar."),
    "homeassistant": Subcommand("homeassistant:app", "Connect to Home Assistant."),
    "text": Subcommand("words:text", "Supply text that helps to spell out unknown words."),
}


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show every script
    try:
        _app(arguments[0] if arguments else None)(arguments, prog_name="ownwords")
    except Exception as error:
        from ownwords.cli.console import complain
        from ownwords.frames import OwnwordsError

        if not isinstance(error, OwnwordsError | OSError):
            raise
        complain(error)
        sys.exit(1)


def _app(chosen: str | None) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name, command in COMMANDS.items():
        if name != chosen:
            app.command(name, short_help=command.summary)(_listed_only)
            continue
        module, attribute = command.target.split(":")
        target = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(target, typer.Typer):
            app.add_typer(target, name=name)
        else:
            app.command(name)(target)
    return app


def _listed_only() -> None:
    """Stands in the list of commands for one that is not imported."""
    raise typer.BadParameter("the command's name must come first")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("ownwords", version("ownwords"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Offline voice control that learns your own words. Start with `ownwords serve`."""
