"""Decoding a sheet's file."""

import codecs
import sys
from functools import partial

import chardet

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _, quoted

# These are Unicode, and the code pages in which Hungarian Excel saves a CSV file. Windows-1252 is left out,
# since chardet prefers it for a sheet with English labels, and that turns the name Győző into Gyõzõ.
_DETECTED = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp852", "mac-latin2"),
)
_detect = partial(chardet.detect, max_bytes=sys.maxsize, include_encodings=_DETECTED, no_match_encoding=None)
# Python has codecs with these names, but they are not character sets, and the first two are very slow.
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")


def decode(content: bytes, charset: str | None) -> str:
    """Decode a file with its declared charset, or else with the one that chardet detects."""
    name = charset or _detect(content)["encoding"] or "utf-8"
    try:
        if codecs.lookup(name).name in _NOT_CHARSETS:
            raise LookupError
        return content.decode(name).removeprefix("\ufeff")
    except UnicodeError:
        reason = _(
            "This is not text in {charset}. Save a workbook as CSV, and declare its charset in Content-Type.",
            charset=quoted(name),
        )
        raise InvalidInput({"body": [reason]}) from None
    except (LookupError, ValueError):
        reason = _("The charset {charset} is unknown. Use utf-8, for example.", charset=quoted(name))
        raise InvalidInput({"Content-Type": [reason]}) from None
