"""Parsing of numbers and choices in the formats that people type."""

import operator
import re
import unicodedata
from collections.abc import Collection
from typing import SupportsIndex

from kockapoker.rules.text import InvalidValue, _

# 1,000 and 1.000 are refused, since they may mean a thousand.
_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,12})(?:[.,]00?)?\s*")
_MAX_WORD_LENGTH = 200  # Normalising a very long string is slow.


def whole_number(typed: object) -> int | None:
    """Return the integer for 4, 4.0, "4" or numpy's 4. Return None for anything else, including booleans."""
    if isinstance(typed, str):
        return int(found[1]) if (found := _WHOLE.fullmatch(typed)) else None
    if isinstance(typed, float):
        return int(typed) if typed.is_integer() else None
    try:
        return operator.index(typed) if isinstance(typed, SupportsIndex) and type(typed) is not bool else None
    except TypeError:  # A numpy array has `__index__`, but raises here.
        return None


def normalize(word: str) -> str:
    """Remove case, accents, spaces and punctuation. Return "" for a string that is too long to be a word."""
    if len(word) > _MAX_WORD_LENGTH:
        return ""
    letters = unicodedata.normalize("NFKD", word).casefold().replace("¦", "|")  # sheet.txt shows | as ¦.
    if len(letters) > 2 * _MAX_WORD_LENGTH:  # One character can decompose into eighteen.
        return ""
    return letters.translate({ord(letter): None for letter in set(letters) if _is_ignored(letter)})


def read_choice(typed: object, choices: Collection[str]) -> str:
    if isinstance(typed, str):
        if typed in choices:
            return typed
        for choice in choices:
            if normalize(choice) == normalize(typed):
                return choice
    raise InvalidValue(_("Give one of: {choices}.", choices=", ".join(choices)))


def _is_ignored(letter: str) -> bool:
    """Return whether `normalize` drops this character. Other symbols stay, so "$chance" matches nothing."""
    kind = unicodedata.category(letter)
    return letter.isspace() or kind in ("Mn", "Pd", "Pc", "Cf", "Pi", "Pf") or letter in ".:'\"()"
