"""Dice, and parsing them from the formats that people type."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from kockapoker.rules.spelling import whole_number
from kockapoker.rules.text import InvalidValue, _

Dice = tuple[int, ...]
Hold = tuple[bool, ...]

DICE = 5
FACES = range(1, 7)
HOLD_NONE: Hold = (False,) * DICE

_SEPARATOR = re.compile(r"\s*[,;-]\s*|\s+")
_MAX_TEXT_LENGTH = 64
_INVALID_FORMAT = _(
    'Give dice as a list of whole numbers such as [2, 2, 3, 1, 6], or as text such as "22316".'
)


def read_faces(typed: object) -> Dice:
    """Parse up to five faces from a list, a string ("2,2,3", "[2, 2, 3]" or "223") or the number 223."""
    if isinstance(typed, str):
        typed = _split(typed)
    elif (number := whole_number(typed)) is not None and 0 <= number < 10**_MAX_TEXT_LENGTH:
        typed = _split(str(number))
    if not isinstance(typed, Collection) or isinstance(typed, Mapping | Set):
        raise InvalidValue(_INVALID_FORMAT)
    if len(typed) > DICE:
        raise InvalidValue(_("There are only five dice, not {count}.", count=len(typed)))
    faces = [face for face in map(whole_number, typed) if face is not None]
    if len(faces) < len(typed):
        raise InvalidValue(_("Give each die as a whole number."))
    if any(face not in FACES for face in faces):
        raise InvalidValue(_("Each die shows a number from 1 to 6."))
    return tuple(faces)


def read_roll(typed: object) -> Dice:
    """Parse exactly five faces."""
    dice = read_faces(typed)
    if len(dice) != DICE:
        raise InvalidValue(_("Give all five dice, not {count}.", count=len(dice)))
    return dice


def format_dice(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def kept_faces(dice: Dice, hold: Hold) -> Dice:
    return tuple(sorted(face for face, held in zip(dice, hold, strict=True) if held))


def _split(text: str) -> list[int]:
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", '""'):  # A query string or a form may contain JSON.
        if text[0] == "[" and not text[1:-1].strip():
            return []
        text = text[1:-1].strip()
    if not text or len(text) > _MAX_TEXT_LENGTH:
        raise InvalidValue(_INVALID_FORMAT)
    parts = _SEPARATOR.split(text)
    digits = list(text) if len(parts) == 1 else parts
    if not all(digit.isascii() and digit.isdigit() for digit in digits):
        raise InvalidValue(_INVALID_FORMAT)
    return [int(digit) for digit in digits]


def as_dice(faces: Sequence[int] | None) -> Dice | None:
    """Return a stored entry's dice. One that was written as on paper has none."""
    return tuple(faces) if faces else None
