"""What the commands share of argparse."""

import argparse
from collections.abc import Callable
from typing import Any

Arguments = argparse.Namespace


def add_command(commands: Any, name: str, run: Callable[[Arguments], None]) -> argparse.ArgumentParser:
    """Its help is the docstring of `run`."""
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
    )
    command.set_defaults(run=run)
    return command


def between(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return read
