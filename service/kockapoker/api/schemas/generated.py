"""Generating a marshmallow schema from a document's type. `rules/json_types.py` explains the types."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import EnumType
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, is_typeddict

from marshmallow import EXCLUDE, Schema, fields

from kockapoker.rules.event_types import Event
from kockapoker.rules.json_types import Format
from kockapoker.ruleset_files import SHIPPED

Field = fields.Field[Any]

_PLAIN: dict[Any, type[Field]] = {
    str: fields.String,
    int: fields.Integer,
    float: fields.Float,
    bool: fields.Boolean,
    Any: fields.Raw,
}
_FORMATS: dict[Format, dict[str, Any]] = {
    Format.TIMESTAMP: {"format": "date-time"},
    Format.FACE: {"minimum": 1, "maximum": 6},
    Format.FIVE_ITEMS: {"minItems": 5, "maxItems": 5},
    Format.RULESET_ID: {"enum": list(SHIPPED)},
}


class _Base(Schema):
    class Meta:
        unknown = EXCLUDE  # Otherwise the document would forbid fields that later releases add.


@cache
def schema_of(document: Any) -> type[Schema]:
    """Return the schema of a TypedDict. `GameJson` gives the schema `Game`."""
    return build_schema(
        document.__name__.removesuffix("Json"), document.__annotations__, document.__required_keys__
    )


def build_schema(name: str, types: Mapping[str, Any], required: Collection[str]) -> type[Schema]:
    return _Base.from_dict(
        {key: _field(kind, required=key in required) for key, kind in types.items()}, name=name
    )


def _field(kind: Any, json_schema: Mapping[str, Any] = {}, **options: Any) -> Field:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, NotRequired):
        return _field(arguments[0], {**_keywords(arguments[1:]), **json_schema}, **options)
    if origin is Literal or isinstance(kind, EnumType):
        return _field(str, {**_keywords([arguments or tuple(kind)]), **json_schema}, **options)
    if origin in (Union, UnionType):
        return _alternatives(arguments, json_schema, **options)
    options["metadata"] = json_schema
    if kind == Sequence[Event]:
        options["metadata"] = {
            "type": "array",
            "items": {"$ref": "#/components/schemas/Event"},
            **json_schema,
        }
        return fields.Raw(**options)
    if origin is Sequence:
        return fields.List(_field(arguments[0]), **options)
    if origin is Mapping:
        return fields.Dict(fields.String(), _field(arguments[1]), **options)
    if is_typeddict(kind):
        return fields.Nested(schema_of(kind), **options)
    return _PLAIN[kind](**options)


def _alternatives(kinds: Sequence[Any], json_schema: Mapping[str, Any], **options: Any) -> Field:
    """Return a field for `X | None`, or for a union of numbers, listed texts and None."""
    enums = [keywords for kind in kinds if "enum" in (keywords := _keywords(get_args(kind)[1:]))]
    if not enums:
        [kind] = set(kinds) - {NoneType}
        return _field(kind, json_schema, allow_none=True, **options)
    # Client generators make three types from an enum that contains null, but only one from this form.
    any_of = [*[{"type": "integer"}] * (int in kinds), {"type": "string"} | enums[0], {"type": "null"}]
    return fields.Raw(metadata={"anyOf": any_of, **json_schema}, **options)


def _keywords(annotations: Sequence[object]) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for annotation in annotations:
        if isinstance(annotation, Format):
            keywords |= _FORMATS[annotation]
        elif isinstance(annotation, tuple):
            keywords["enum"] = list(map(str, annotation))
        elif isinstance(annotation, str):
            keywords["description"] = annotation
        elif isinstance(annotation, re.Pattern):
            keywords["pattern"] = annotation.pattern
    return keywords
