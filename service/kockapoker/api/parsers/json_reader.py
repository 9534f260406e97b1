"""A request's body as JSON, whatever its Content-Type says."""

import json
import re
from collections import Counter
from typing import Any

from kockapoker.api.errors import HttpCode, HttpError
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import Text, _, printable

MAX_DEPTH = 16
NOT_UTF8 = _("These bytes are not UTF-8. Save it as UTF-8.")

# A string (even an unclosed one), a bracket, or a constant that Python reads and JSON lacks.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|NaN|-?Infinity', re.DOTALL)
_MOST_VALUES = 16_000  # the largest batch has 6,000
_MOST_DIGITS = 40  # far outside every range; Python refuses to read very long numbers


def read_json(body: bytes) -> dict[str, Any]:
    """No body means an empty object."""
    text = _decode(body)
    if not text.strip():
        return {}
    brackets = text.count("[") + text.count("{")
    if brackets + text.count(",") > _MOST_VALUES:
        _check_tokens(text[:1000])  # if it is nested too deep, that is the better advice
        raise InvalidInput(
            {"body": [_("This holds more than {maximum} values. Send fewer.", maximum=_MOST_VALUES)]}
        )
    if brackets > MAX_DEPTH or "NaN" in text or "Infinity" in text:
        _check_tokens(text)
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _malformed(text, error.pos, _advice(text, error.pos)) from None
    if not isinstance(document, dict):
        raise InvalidInput({"body": [_("Send a JSON object, in curly brackets.")]})
    return document


def _malformed(text: str, position: int, advice: Text) -> HttpError:
    place = {"line": text.count("\n", 0, position) + 1, "column": position - text.rfind("\n", 0, position)}
    detail = _("The JSON breaks at line {line}, column {column}. {advice}", **place, advice=advice)
    return HttpError(HttpCode.MALFORMED_JSON, 400, detail, **place)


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
            raise _malformed(text, token.start(), _("Nest it at most {levels} deep.", levels=MAX_DEPTH))
        if first in "NI-":
            raise _malformed(text, token.start(), _("JSON has no NaN or Infinity. Send a number."))


def _advice(text: str, position: int) -> Text:
    found, before = text[position : position + 1], text[:position].rstrip()
    if found and found in "'‘’“”„":
        return _('Put names and texts in straight double quotes (").')
    if position == 0 and text.startswith("--"):
        return _("Multipart forms are not read. With curl, use -d instead of -F.")
    if found == "`":
        return _("Take off the backticks around the JSON.")
    if found in ("/", "#"):
        return _("JSON has no comments. Take them out.")
    if (found in ("]", "}") and before.endswith(",")) or re.match(r",\s*[\]}]", text[position:]):
        return _("Take out the comma before the closing bracket.")
    if not found:
        return _("It ends too soon. Close every bracket and quote.")
    if found.isspace():
        return _("A line break in a text, or an unusual space, stands here. Use a plain space.")
    return _("Check the quotes, commas and brackets there, as in {example}.", example='{"players": ["Anna"]}')


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(twin, _count)] = Counter(name for name, _value in pairs).most_common(1)
        raise InvalidInput({printable(twin): [_("This is given more than once. Give it once.")]})
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_without_twins, parse_int=lambda text: int(text[:_MOST_DIGITS]))
