"""Parsing a request's body as JSON, whatever its Content-Type."""

import json
import re
from collections import Counter
from typing import Any

from kockapoker.http.errors import HttpCode, HttpError
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import Text, _, printable

MAX_DEPTH = 16
NOT_UTF8 = _("This is not valid UTF-8. Send it as UTF-8.")

# This matches a string (even an unclosed one), a bracket, or a constant that Python accepts and JSON doesn't.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|NaN|-?Infinity', re.DOTALL)
_MAX_VALUES = 16_000  # The largest valid batch has 6,000.
_MAX_DIGITS = 40  # This is far beyond any valid value. Python refuses to parse very long numbers.


def read_json(body: bytes) -> dict[str, Any]:
    """Parse a JSON object. An empty body counts as an empty object."""
    text = _decode(body)
    if not text.strip():
        return {}
    brackets = text.count("[") + text.count("{")
    if brackets + text.count(",") > _MAX_VALUES:
        _check_tokens(text[:1000])  # If it is also nested too deeply, that is the more useful error.
        raise InvalidInput("body", _("This has more than {maximum} values. Send fewer.", maximum=_MAX_VALUES))
    if brackets > MAX_DEPTH or "NaN" in text or "Infinity" in text:
        _check_tokens(text)
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _malformed(text, error.pos, _advice(text, error.pos)) from None
    if not isinstance(document, dict):
        raise InvalidInput("body", _("Send a JSON object, in curly brackets."))
    return document


def _malformed(text: str, position: int, advice: Text) -> HttpError:
    location = {"line": text.count("\n", 0, position) + 1, "column": position - text.rfind("\n", 0, position)}
    detail = _("The JSON is invalid at line {line}, column {column}. {advice}", **location, advice=advice)
    return HttpError(HttpCode.MALFORMED_JSON, 400, detail, **location)


def _decode(body: bytes) -> str:
    encoding = json.detect_encoding(body)
    try:
        return body.decode(encoding)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(encoding, "replace")
        raise _malformed(before, len(before), NOT_UTF8) from None


def _check_tokens(text: str) -> None:
    depth = 0
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        depth += (first in "[{") - (first in "]}")
        if depth > MAX_DEPTH:
            raise _malformed(
                text, token.start(), _("Nest it at most {levels} levels deep.", levels=MAX_DEPTH)
            )
        if first in "NI-":
            raise _malformed(text, token.start(), _("JSON has no NaN or Infinity. Send a number."))


def _advice(text: str, position: int) -> Text:
    found, before = text[position : position + 1], text[:position].rstrip()
    if found and found in "'‘’“”„":
        return _('Put keys and strings in straight double quotes (").')
    if position == 0 and text.startswith("--"):
        return _("Multipart forms are not supported. With curl, use -d instead of -F.")
    if found == "`":
        return _("Remove the backticks around the JSON.")
    if found in ("/", "#"):
        return _("JSON does not allow comments. Remove them.")
    if (found in ("]", "}") and before.endswith(",")) or re.match(r",\s*[\]}]", text[position:]):
        return _("Remove the comma before the closing bracket.")
    if not found:
        return _("It ends too soon. Close every bracket and quote.")
    if found.isspace():
        return _("There is a line break inside a string, or an unusual space. Use a plain space.")
    return _("Check the quotes, commas and brackets there, as in {example}.", example='{"players": ["Anna"]}')


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(duplicate, _count)] = Counter(name for name, _value in pairs).most_common(1)
        raise InvalidInput(printable(duplicate), _("This is given more than once. Give it once."))
    return members


_DECODER = json.JSONDecoder(
    object_pairs_hook=_reject_duplicate_keys, parse_int=lambda text: int(text[:_MAX_DIGITS])
)
