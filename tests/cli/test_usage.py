"""What Typer must do for every command. Some of its versions do not, with some versions of Click."""

import pytest

from ownwords.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    ran = cli(command, "--help")
    assert ran.code == 0 and f"ownwords {command}" in ran.out


@pytest.mark.parametrize("command", ["learn", "show", "evaluate curve", "words add"])
def test_a_missing_argument_is_faulty_usage(cli, command):
    ran = cli(*command.split())
    assert ran.code == 2 and "Missing argument" in ran.err
