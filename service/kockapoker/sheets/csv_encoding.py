"""Decoding a sheet's file."""

import codecs

import webencodings

from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _, quoted

# Python has codecs with these names, but they are not character sets, and the first two are very slow.
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")


def decode(content: bytes, charset: str | None) -> str:
    """Decode a file by its byte order mark, or else its declared charset, or else as UTF-8."""
    name = charset or "UTF-8"
    try:
        text: str = webencodings.decode(content, _encoding(name), errors="strict")[0]
    except UnicodeError:
        reason = _(
            "This file is not {charset} text. In Excel, choose File, Save As, and the type CSV UTF-8. Or "
            "declare the file's charset, as in Content-Type: text/csv; charset=windows-1250.",
            charset=quoted(name),
        )
        raise InvalidInput("body", reason) from None
    return text


def _encoding(name: str) -> webencodings.Encoding:
    try:
        codec = codecs.lookup(name)
        if codec.name in _NOT_CHARSETS:
            raise LookupError
        "".encode(name)  # This refuses a codec that is not for text, such as base64.
    except (LookupError, ValueError):
        reason = _("The charset {charset} is unknown. Use utf-8, for example.", charset=quoted(name))
        raise InvalidInput("Content-Type", reason) from None
    return webencodings.Encoding(codec.name, codec)
