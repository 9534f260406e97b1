"""Parsing a query string, or a form body such as `a=b&c=d`, into data for a schema."""

import re
from typing import Any
from urllib.parse import unquote_to_bytes

from marshmallow import Schema, fields

from kockapoker.http.parsers.json_reader import NOT_UTF8, read_json
from kockapoker.http.parsers.schemas import FormValues, Parsed
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _, printable

_FORM = re.compile(rb"[\s&]*[A-Za-z_][\w.%\[\]-]*=")
_MAX_VALUES = {"query": 200, "body": 2000}


def is_form(body: bytes) -> bool:
    return _FORM.match(body) is not None


def read_form(content: bytes, schema: Schema, location: str) -> dict[str, Any]:
    """Parse a form. A repeated name becomes a list, which its field either joins or refuses."""
    pairs = [pair for pair in content.split(b"&") if pair]
    if len(pairs) > (maximum := _MAX_VALUES[location]):
        raise InvalidInput(location, _("This has more than {maximum} values. Send fewer.", maximum=maximum))
    form: dict[str, FormValues] = {}
    for pair in pairs:
        name, _equals, value = pair.partition(b"=")
        key = _decode(name, location)
        if not (location == "query" and _is_added_by_others(key)):
            form.setdefault(key, FormValues()).append(_decode(value, key))
    if location == "body":
        return _as_document(form, schema)
    by_key = {field.data_key or name: field for name, field in schema.fields.items()}
    return {name: _for_field(by_key.get(name), texts) for name, texts in form.items()}


def _is_added_by_others(name: str) -> bool:
    """Return whether a query parameter is jQuery's cache buster, or a tracker that was added to a link."""
    return name == "_" or name.startswith("utm_") or name.endswith("clid")


def _decode(part: bytes, field_name: str) -> str:
    try:
        return unquote_to_bytes(part.replace(b"+", b" ")).decode()
    except UnicodeDecodeError:
        raise InvalidInput(printable(field_name), NOT_UTF8) from None


def _for_field(field: fields.Field[Any] | None, texts: FormValues) -> object:
    """Return a field's input. `Parsed` takes `FormValues`, and marshmallow's fields a string or a list."""
    if isinstance(field, Parsed):
        return texts
    return list(texts) if texts[1:] or isinstance(field, fields.List) else texts[0]


def _as_document(form: dict[str, FormValues], schema: Schema) -> dict[str, Any]:
    """Convert a form body. Nested values come as JSON, such as players={"bot": "optimal"}."""
    document: dict[str, Any] = {}
    inner: dict[str, dict[str, Any]] = {}
    for name, texts in form.items():
        field = schema.fields.get(name)
        if isinstance(field, fields.List):
            document[name] = [item for text in texts for item in _items(text, name)]
        elif field and _is_object(field) and len(texts) == 1:
            document[name] = _json_or_text(texts[0])
        elif field is None and (outer := _object_with(name, schema)):
            inner.setdefault(outer, {})[name] = texts
        else:
            document[name] = _for_field(field, texts)
    if duplicates := document.keys() & inner.keys():
        raise InvalidInput(duplicates.pop(), _("This is given more than once. Give it once."))
    return document | inner


def _is_object(field: fields.Field[Any]) -> bool:
    return isinstance(field, fields.Nested) or field.metadata.get("type") == "object"


def _object_with(name: str, schema: Schema) -> str | None:
    """Return the nested object that has this field. House rules need no prefix, as in a query."""
    for outer, field in schema.fields.items():
        if isinstance(field, fields.Nested) and name in field.schema.fields:
            return outer
    return None


def _items(text: str, name: str) -> list[Any]:
    """Split a list's value. players=["Anna", "Béla"] is two names, but throws=[2,2,3,1,6] is one roll."""
    if re.match(r'\s*\[\s*["{\[]', text):
        items: list[Any] = read_json(f'{{"{name}": {text}}}'.encode())[name]
        return items
    return [_json_or_text(text)]


def _json_or_text(text: str) -> Any:
    return read_json(text.encode()) if text.lstrip().startswith("{") else text
