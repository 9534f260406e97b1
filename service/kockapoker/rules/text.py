"""Texts for people, marked so that an outer layer can translate them."""

from collections.abc import Mapping
from typing import Self


class Text(str):
    """English text that remembers its template and the values put into it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        text = super().__new__(cls, template.format(**values) if values else template)
        text.template = template
        text.values = values
        return text


_ = Text  # the name that gettext's tools look for


class InvalidValue(ValueError):
    """Something that a person typed makes no sense; `reason` says what to type instead."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


def printable(typed: str) -> str:
    """A caller's text, made short and plain enough to repeat in an error."""
    shown = "".join(letter if letter.isprintable() else "\ufffd" for letter in typed[:40])
    return f"{shown}…" if len(typed) > 40 else shown


def quoted(typed: str) -> str:
    return f"'{printable(typed)}'"


class LabelList(str):
    """Ids in English, which programs and their authors know; in another language, their labels."""

    labels: list[Text]

    def __new__(cls, labels: Mapping[str, Text]) -> Self:
        listing = super().__new__(cls, ", ".join(labels))
        listing.labels = list(labels.values())
        return listing
