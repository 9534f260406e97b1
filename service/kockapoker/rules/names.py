"""Validation and comparison of player names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import InvalidValue, _

MAX_NAME_LENGTH = 40

_BIDI_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Unicode classifies these as letters and symbols, but they are invisible.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")
_EMOJI = range(0x1F000, 0x1FB00)  # Some emoji are newer than this Python's Unicode tables.
_MAX_CODE_POINTS_PER_LETTER = 4

_AS_SPACES = str.maketrans(dict.fromkeys(_BLANKS, " "))
_PICTOGRAPH = r"[\u2190-\u2bff\U0001f000-\U0001faff]"
# These scripts use joiners: Arabic to Sinhala, Myanmar, Khmer and Mongolian.
_JOINING = r"[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]"
_VIRAMA = r"[\u094d\u09cd\u0d4d\u0dca]"  # A joiner after a virama matters even at the end of a word.
# This matches Unicode's default ignorable code points. The group `needed` has those that affect rendering.
_INVISIBLE_OR_NEEDED = re.compile(
    rf"(?P<needed>(?:(?<={_PICTOGRAPH})|(?<={_PICTOGRAPH}\ufe0f))\u200d(?={_PICTOGRAPH})"
    rf"|(?<={_JOINING})[\u200c\u200d](?={_JOINING})|(?<={_VIRAMA})\u200d"
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]+\U000e007f)"  # Flags such as Wales's use tag characters.
    r"|[\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def read_name(typed: object, maximum: int = MAX_NAME_LENGTH) -> str:
    """Validate a name, and return it trimmed and normalised to NFC."""
    if not isinstance(typed, str):
        raise InvalidValue(_('Give a name as text, such as "Anna".'))
    name = typed.strip()
    # A longer string cannot become short enough by normalisation.
    if len(name) <= maximum * _MAX_CODE_POINTS_PER_LETTER:
        name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= maximum:
        raise InvalidValue(_("A name must have 1 to {maximum} characters.", maximum=maximum))
    if any(map(_is_control, name)):
        raise InvalidValue(
            _("A name cannot contain control characters, line breaks or direction overrides. Remove them.")
        )
    if not any(map(_is_visible, name)):
        raise InvalidValue(_("A name needs at least one visible character."))
    return name


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing or invisible characters."""
    if not name.isascii():
        name = _INVISIBLE_OR_NEEDED.sub(lambda found: found["needed"] or "", name.translate(_AS_SPACES))
        name = unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())
    return " ".join(name.casefold().split())


def search_key(text: str) -> str:
    """Return the text without case, accents, letter styles, spaces and invisible characters."""
    return "".join(filter(_is_visible, unicodedata.normalize("NFKD", text).casefold()))


def check_names_differ(names: Sequence[str | None]) -> None:
    """Refuse duplicate names in a request's `players`. A bot's name is None."""
    keys = [name and name_key(name) for name in names]
    for index, key in enumerate(keys):
        if key and key in keys[:index]:
            reason = _("Somebody in this game has that name. Choose another.")
            raise InvalidInput(f"players.{index}.name", reason)


def numbered_name(word: str, taken: Iterable[str], first: int = 1) -> str:
    """Return a name such as "Robot 1", with the lowest number from `first` that is not taken."""
    keys = set(map(name_key, taken))
    return next(name for number in count(first) if name_key(name := f"{word} {number}") not in keys)


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return the name or, if it is taken, one such as "Anna (2)". A long name is cut to fit the number."""
    keys = set(map(name_key, taken))
    suffixes = (f" ({number})" for number in count(2))
    numbered = (name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix for suffix in suffixes)
    return next(each for each in chain([name], numbered) if name_key(each) not in keys)


def _is_control(letter: str) -> bool:
    return letter in _BIDI_OVERRIDES or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")


def _is_visible(letter: str) -> bool:
    return ord(letter) in _EMOJI or (unicodedata.category(letter)[0] in "LNPS" and letter not in _BLANKS)
