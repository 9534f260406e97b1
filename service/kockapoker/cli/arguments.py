"""argparse helpers that the commands share."""

import argparse
from collections.abc import Callable
from typing import Any

from kockapoker.rules.game import Status
from kockapoker.rules.names import read_name
from kockapoker.rules.text import InvalidValue

Arguments = argparse.Namespace


def add_command(commands: Any, name: str, run: Callable[[Arguments], None]) -> argparse.ArgumentParser:
    """Add a subcommand, whose help is the docstring of `run`."""
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
    )
    command.set_defaults(run=run)
    return command


def add_group(commands: Any, name: str, about: str) -> Any:
    """Add a subcommand that has its own subcommands."""
    return commands.add_parser(name, help=about, description=about).add_subparsers(
        required=True, metavar="COMMAND"
    )


def add_status_option(command: argparse.ArgumentParser) -> None:
    choices = [status.value for status in Status]
    command.add_argument(
        "--status",
        type=str.lower,
        choices=choices,
        action="append",
        default=[],
        help="only games with this status; the option may be repeated",
    )


def name_argument(text: str) -> str:
    try:
        return read_name(text)
    except InvalidValue as error:
        raise argparse.ArgumentTypeError(error.reason) from None


def between(minimum: int, maximum: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and minimum <= int(text) <= maximum):
            raise argparse.ArgumentTypeError(f"give a whole number from {minimum} to {maximum}, not {text!r}")
        return int(text)

    return read
