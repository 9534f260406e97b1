"""What a player may be called."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import InvalidValue, _

MAX_NAME_LENGTH = 40

_BIDI_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Unicode files these as letters and symbols, but they draw nothing.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")
_EMOJI = range(0x1F000, 0x1FB00)  # some are newer than this Python's Unicode tables
_MOST_MARKS_A_LETTER = 4

_AS_SPACES = str.maketrans(dict.fromkeys(_BLANKS, " "))
_PICTURE = r"[\u2190-\u2bff\U0001f000-\U0001faff]"
_JOINING = r"[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]"  # Arabic to Sinhala, Myanmar, Khmer, Mongolian
_VIRAMA = r"[\u094d\u09cd\u0d4d\u0dca]"  # a joiner after it shapes a word's last letter too
# Unicode's default ignorable code points, unless they change what is drawn.
_INVISIBLE_OR_NEEDED = re.compile(
    rf"(?P<needed>(?:(?<={_PICTURE})|(?<={_PICTURE}\ufe0f))\u200d(?={_PICTURE})"
    rf"|(?<={_JOINING})[\u200c\u200d](?={_JOINING})|(?<={_VIRAMA})\u200d"
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]+\U000e007f)"  # the flag of Wales, say
    r"|[\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def read_name(typed: object) -> str:
    """The name trimmed and NFC-normalised."""
    if not isinstance(typed, str):
        raise InvalidValue(_('Give a name as text, such as "Anna".'))
    name = typed.strip()
    if len(name) <= MAX_NAME_LENGTH * _MOST_MARKS_A_LETTER:  # anything longer cannot shrink enough
        name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise InvalidValue(_("A name has 1 to {maximum} characters.", maximum=MAX_NAME_LENGTH))
    if any(map(_is_control, name)):
        raise InvalidValue(_("A name cannot hold control characters, line breaks or direction overrides."))
    if not any(map(_is_visible, name)):
        raise InvalidValue(_("A name needs at least one visible character."))
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, in their kinds of space, or in what draws nothing."""
    if not name.isascii():
        name = _INVISIBLE_OR_NEEDED.sub(lambda found: found["needed"] or "", name.translate(_AS_SPACES))
        name = unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())
    return " ".join(name.casefold().split())


def search_key(text: str) -> str:
    """Without case, accents, styled letters, spaces and whatever draws nothing."""
    return "".join(filter(_is_visible, unicodedata.normalize("NFKD", text).casefold()))


def check_names_differ(names: Sequence[str | None]) -> None:
    """`names` are those of a request's `players`; a bot has none."""
    keys = [name and name_key(name) for name in names]
    for index, key in enumerate(keys):
        if key and key in keys[:index]:
            reason = _("Somebody in this game has that name. Choose another.")
            raise InvalidInput({f"players.{index}.name": [reason]})


def numbered_name(word: str, taken: Iterable[str], first: int = 1) -> str:
    """ "Robot 1", or the next number that nobody in the game has."""
    keys = set(map(name_key, taken))
    return next(name for number in count(first) if name_key(name := f"{word} {number}") not in keys)


def _is_control(letter: str) -> bool:
    return letter in _BIDI_OVERRIDES or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")


def _is_visible(letter: str) -> bool:
    return ord(letter) in _EMOJI or (unicodedata.category(letter)[0] in "LNPS" and letter not in _BLANKS)
