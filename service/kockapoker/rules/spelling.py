"""Numbers and choices, however people spell them."""

import operator
import re
import unicodedata
from collections.abc import Collection
from typing import SupportsIndex

from kockapoker.rules.text import InvalidValue, _

_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,12})(?:[.,]00?)?\s*")  # 1,000 and 1.000 may be a thousand
_LONGEST_WORD = 200  # normalising a very long text is slow


def whole_number(typed: object) -> int | None:
    """From 4, 4.0, "4" or numpy's 4. None for anything else, and for true and false."""
    if isinstance(typed, str):
        return int(found[1]) if (found := _WHOLE.fullmatch(typed)) else None
    if isinstance(typed, float):
        return int(typed) if typed.is_integer() else None
    try:
        return operator.index(typed) if isinstance(typed, SupportsIndex) and type(typed) is not bool else None
    except TypeError:  # a numpy array
        return None


def normalize(word: str) -> str:
    """Without case, accents, spaces and punctuation. Empty for a text that is too long to be a word."""
    if len(word) > _LONGEST_WORD:
        return ""
    letters = unicodedata.normalize("NFKD", word).casefold()
    return "".join(letter for letter in letters if not _is_filler(letter))


def read_choice(typed: object, choices: Collection[str]) -> str:
    if isinstance(typed, str):
        if typed in choices:
            return typed
        for choice in choices:
            if normalize(choice) == normalize(typed):
                return choice
    raise InvalidValue(_("Give one of: {choices}.", choices=", ".join(choices)))


def _is_filler(letter: str) -> bool:
    """Other signs stay, so that a slip such as "$chance" names nothing."""
    kind = unicodedata.category(letter)
    return letter.isspace() or kind in ("Mn", "Pd", "Pc", "Cf", "Pi", "Pf") or letter in ".:'\"()"
