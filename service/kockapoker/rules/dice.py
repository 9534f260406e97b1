"""Dice, and the ways in which people spell them."""

import re
from collections.abc import Iterable

from kockapoker.rules.text import InvalidValue, _

Dice = tuple[int, ...]
Hold = tuple[bool, ...]

DICE = 5
FACES = range(1, 7)
HOLD_NONE: Hold = (False,) * DICE

_SEPARATOR = re.compile(r"\s*[,;-]\s*|\s+")
_LONGEST_TEXT = 64
_MISSPELLED = _('Give dice as a list of whole numbers such as [2, 2, 3, 1, 6], or as text such as "22316".')


def read_faces(typed: object) -> Dice:
    """Up to five faces from a list, a text such as "2,2,3" or "223", or the bare number 223."""
    if type(typed) is int and 0 <= typed < 10**_LONGEST_TEXT:
        typed = str(typed)
    if isinstance(typed, str):
        typed = _split(typed)
    if not isinstance(typed, list | tuple):
        raise InvalidValue(_MISSPELLED)
    if any(type(face) is not int for face in typed):
        raise InvalidValue(_("Give each die as a whole number, without quotes or a decimal point."))
    if len(typed) > DICE:
        raise InvalidValue(_("There are only five dice, not {count}.", count=len(typed)))
    if any(face not in FACES for face in typed):
        raise InvalidValue(_("Each die shows a number from 1 to 6."))
    return tuple(typed)


def read_roll(typed: object) -> Dice:
    """Exactly five faces."""
    dice = read_faces(typed)
    if len(dice) != DICE:
        raise InvalidValue(_("Give all five dice, not {count}.", count=len(dice)))
    return dice


def spell(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def kept_faces(dice: Dice, hold: Hold) -> Dice:
    return tuple(sorted(face for face, held in zip(dice, hold, strict=True) if held))


def _split(text: str) -> list[int]:
    text = text.strip()
    if not text or len(text) > _LONGEST_TEXT:
        raise InvalidValue(_MISSPELLED)
    parts = _SEPARATOR.split(text)
    digits = list(text) if len(parts) == 1 else parts
    if not all(digit.isascii() and digit.isdigit() for digit in digits):
        raise InvalidValue(_MISSPELLED)
    return [int(digit) for digit in digits]
