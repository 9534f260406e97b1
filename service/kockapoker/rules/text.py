"""User-facing texts, marked so that an outer layer can translate them."""

from collections.abc import Mapping
from typing import Self

LANGUAGES = ("en", "hu")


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


class Label(str):
    """A text from a rule set's file. It is shown as it was written, and never looked up in a catalogue."""

    by_language: Mapping[str, str]
    fallback: Text | None  # This is for a language that the file leaves out.

    def __new__(cls, by_language: Mapping[str, str], fallback: Text | None = None) -> Self:
        label = super().__new__(
            cls, by_language.get(LANGUAGES[0]) or fallback or next(iter(by_language.values()))
        )
        label.by_language, label.fallback = by_language, fallback
        return label


def own_or(label: str, usual: Text) -> str:
    """Return the label in the languages in which a rule set's file gives it, and `usual` in the others."""
    return Label(label.by_language, usual) if isinstance(label, Label) else usual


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

    English shows the ids that programs use, unless the message is for players. Other languages show labels.
    """

    labels: list[str]

    def __new__(cls, labels: Mapping[str, str], shows_ids: bool = True) -> Self:
        listing = super().__new__(cls, ", ".join(labels if shows_ids else labels.values()))
        listing.labels = list(labels.values())
        return listing
