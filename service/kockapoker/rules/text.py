"""User-facing texts, marked so that an outer layer can translate them."""

from collections.abc import Mapping
from typing import Self


class Text(str):
    """An English text that keeps its template and values for later translation."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        text = super().__new__(cls, template.format(**values) if values else template)
        text.template = template
        text.values = values
        return text


_ = Text  # gettext's tools extract calls to this name.


class InvalidValue(ValueError):
    """A value that a user typed is invalid. `reason` says what to type instead."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


def printable(typed: str) -> str:
    """Shorten a caller's text and replace unprintable characters, so that an error can quote it."""
    shown = "".join(letter if letter.isprintable() else "\ufffd" for letter in typed[:40])
    return f"{shown}…" if len(typed) > 40 else shown


def quoted(typed: str) -> str:
    return f"'{printable(typed)}'"


class LabelList(str):
    """A list of categories in a message.

    English shows the ids that programs use, other languages the labels.
    """

    labels: list[Text]

    def __new__(cls, labels: Mapping[str, Text]) -> Self:
        listing = super().__new__(cls, ", ".join(labels))
        listing.labels = list(labels.values())
        return listing
