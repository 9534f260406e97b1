"""The fields of requests. They take any clear spelling and no slip, and their messages can be translated."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError, fields

from kockapoker.language import LANGUAGES, read_language
from kockapoker.rules.categories import find_category
from kockapoker.rules.dice import DICE, Hold, read_faces, read_roll
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import MAX_SEATS
from kockapoker.rules.names import MAX_NAME_LENGTH, read_name
from kockapoker.rules.spelling import read_choice, whole_number
from kockapoker.rules.text import InvalidValue, Text, _, quoted

Reader = Callable[[Any], Any]

FILE = "file"
MAX_ERRORS = 100  # in one response

MISSING = _("This is needed. Add it.")
_MESSAGES: dict[str, Any] = {"required": MISSING, "null": _("This cannot be null.")}
_WORDS = {"true": True, "1": True, "false": False, "0": False}


class FormValues(list[str]):
    """What a query or a form has for one name: a text for each time that it is given."""


class Body(Schema):
    """Refuses unknown fields by name, and takes null for absent."""

    error_messages = {  # noqa: RUF012 (marshmallow's own attribute)
        "unknown": _("There is no such field. Check its spelling in /docs."),
        "type": _("Send a JSON object, in curly brackets."),
    }

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        """Tells the OpenAPI document that an optional field may be null."""
        if field_obj.required:
            return
        json_schema = dict(field_obj.metadata)
        if "anyOf" in json_schema or "enum" in json_schema:  # apispec only knows how to widen a plain type
            description = json_schema.pop("description")
            field_obj.metadata = {
                "anyOf": [*json_schema.get("anyOf", [json_schema]), {"type": "null"}],
                "description": description,
            }
        else:
            field_obj.allow_none = True

    def load(self, data: Any, **options: Any) -> Any:
        if isinstance(data, dict) and len(data) > MAX_ERRORS:  # nearly all unknown, and each an error
            unknown = islice((name for name in data if name not in self.fields), MAX_ERRORS)
            data = {name: data[name] for name in (*unknown, *self.fields) if name in data}
        if isinstance(data, dict) and None in data.values():
            data = {
                name: value for name, value in data.items() if value is not None or name not in self.fields
            }
        return super().load(data, **options)


class BodyOrFile(Body):
    """For a route that also takes a file. It loads as {FILE: the bytes}."""

    def is_file(self, body: bytes) -> bool:
        raise NotImplementedError

    def load(self, data: Any, **options: Any) -> Any:
        return data if isinstance(data.get(FILE), bytes) else super().load(data, **options)


class Parsed(fields.Field[Any]):
    """A field that a plain function reads. `json_schema` documents it.

    `from_query` turns `FormValues` into what a JSON body would hold.
    """

    def __init__(
        self,
        reader: Reader,
        json_schema: Mapping[str, Any],
        description: str,
        from_query: Reader | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            metadata={**json_schema, "description": description}, error_messages=_MESSAGES, **options
        )
        self._reader = reader
        self._from_query = from_query or single_value

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        try:
            return self._reader(self._from_query(value) if isinstance(value, FormValues) else value)
        except InvalidValue as error:
            raise ValidationError([error.reason]) from None


class BoundedList(fields.List[Any]):
    """A list whose length is checked before its items are."""

    def __init__(
        self, item: fields.Field[Any], minimum: int, maximum: int, description: str, **options: Any
    ) -> None:
        metadata = {"description": description, "minItems": minimum, "maxItems": maximum}
        super().__init__(item, metadata=metadata, error_messages=_MESSAGES, **options)
        self._minimum, self._maximum = minimum, maximum

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        if not (isinstance(value, list) and self._minimum <= len(value) <= self._maximum):
            raise ValidationError(
                [
                    _(
                        "Give a list of {minimum} to {maximum} items.",
                        minimum=self._minimum,
                        maximum=self._maximum,
                    )
                ]
            )
        return super()._deserialize(value, attr, data, **options)


def nested(schema: type[Schema], description: str, **options: Any) -> fields.Nested:
    return fields.Nested(schema, metadata={"description": description}, error_messages=_MESSAGES, **options)


def single_value(texts: list[str]) -> str:
    if len(texts) > 1:
        raise InvalidValue(_("This is given more than once. Give it once."))
    return texts[0]


def integer(minimum: int, maximum: int, description: str, **options: Any) -> Parsed:
    def read(value: object) -> int:
        number = whole_number(value)
        if number is None or not minimum <= number <= maximum:
            raise InvalidValue(
                _("Give a whole number from {minimum} to {maximum}.", minimum=minimum, maximum=maximum)
            )
        return number

    return Parsed(read, {"type": "integer", "minimum": minimum, "maximum": maximum}, description, **options)


def boolean(description: str, **options: Any) -> Parsed:
    def read(value: object) -> bool:
        value = _WORDS.get(value.strip().lower()) if isinstance(value, str) else value
        if type(value) is not bool:
            raise InvalidValue(_("Give true or false."))
        return value

    return Parsed(read, {"type": "boolean"}, description, **options)


def choice(choices: Collection[str], description: str, **options: Any) -> Parsed:
    read = partial(read_choice, choices=choices)
    return Parsed(read, {"type": "string", "enum": list(choices)}, description, **options)


def matching(pattern: str, advice: Text, description: str, **options: Any) -> Parsed:
    def read(value: object) -> str:
        if not (isinstance(value, str) and re.fullmatch(pattern, value)):
            raise InvalidValue(advice)
        return value

    return Parsed(read, {"type": "string", "pattern": f"^{pattern}$"}, description, **options)


def _faces_schema(minimum: int) -> dict[str, Any]:
    face = {"type": "integer", "minimum": 1, "maximum": 6}
    text = {"type": "string", "pattern": f"^ *[1-6]( *[,;-]? *[1-6]){{{max(minimum - 1, 0)},4}} *$"}
    number = {"type": "integer", "minimum": int("1" * max(minimum, 1)), "maximum": 66666}
    return {"anyOf": [{"type": "array", "items": face, "minItems": minimum, "maxItems": DICE}, text, number]}


def faces(description: str, **options: Any) -> Parsed:
    def read(value: object) -> object:
        # An unset shell variable must not reroll all five.
        if isinstance(value, str) and not value.strip():
            raise InvalidValue(_("This is empty. To keep no dice, send []."))
        return read_faces(value)

    return Parsed(read, _faces_schema(0), description, ",".join, **options)


def hold(description: str, **options: Any) -> Parsed:
    def read(value: object) -> Hold:
        if not (isinstance(value, list) and len(value) == DICE and all(type(held) is bool for held in value)):
            raise InvalidValue(_("Give five times true or false, one for each die."))
        return tuple(value)

    def from_query(texts: list[str]) -> list[bool | None]:
        return [_WORDS.get(word.strip().lower()) for word in ",".join(texts).strip("[] ").split(",")]

    json_schema = {"type": "array", "items": {"type": "boolean"}, "minItems": DICE, "maxItems": DICE}
    return Parsed(read, json_schema, description, from_query, **options)


NAME_SCHEMA = {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}
CATEGORY_SCHEMA = {"type": "string", "minLength": 1, "example": "twos"}
_DICE_TEXT = _faces_schema(DICE)["anyOf"][1] | {"example": "22316"}

# Each takes a description, and marshmallow's options.
name = partial(Parsed, read_name, NAME_SCHEMA)
# An unknown name is left for `read_categories`, whose error lists the rule set's own.
category = partial(Parsed, lambda typed: find_category(typed) or typed, CATEGORY_SCHEMA)
dice = partial(Parsed, read_roll, _faces_schema(DICE), from_query=",".join)
dice_in_query = partial(Parsed, read_roll, _DICE_TEXT, from_query=",".join)


def _read_text(value: object, minimum: int, maximum: int) -> str:
    if not (isinstance(value, str) and minimum <= len(value) <= maximum):
        raise InvalidValue(
            _(
                "Give a text of {minimum} to {maximum} characters, in quotes.",
                minimum=minimum,
                maximum=maximum,
            )
        )
    if re.search("[\0\ud800-\udfff]", value):  # no database or JSON library takes these
        raise InvalidValue(_("A text cannot hold a NUL character or half a surrogate pair."))
    return value


def _read_metadata(value: object) -> dict[str, str]:
    if not (isinstance(value, dict) and len(value) <= _MOST_METADATA):
        raise InvalidValue(_("Give an object of up to {maximum} texts.", maximum=_MOST_METADATA))
    for key, text in value.items():
        try:
            _read_text(key, 1, 40)
        except InvalidValue:
            raise InvalidValue(_("A key has 1 to 40 characters, unlike {key}.", key=quoted(key))) from None
        try:
            _read_text(text, 0, 500)
        except InvalidValue as error:
            raise ValidationError({key: [error.reason]}) from None
    return value


_MOST_METADATA = 20
_METADATA_SCHEMA = {
    "type": "object",
    "maxProperties": _MOST_METADATA,
    "additionalProperties": {"type": "string", "maxLength": 500},
}
metadata = partial(Parsed, _read_metadata, _METADATA_SCHEMA)
external_id = partial(
    Parsed, partial(_read_text, minimum=1, maximum=255), {"type": "string", "minLength": 1, "maxLength": 255}
)
player_id = partial(matching, "[0-9a-f]{24}", _("Give the id that you got on registering the player."))

SEAT = integer(1, MAX_SEATS, "The move is made only if it is this seat's turn. An app's key needs it.")
OWN_TOKEN = matching(
    "[A-Za-z0-9._~-]{32,128}",
    _("Give 32 to 128 random letters, digits, hyphens or underscores."),
    "A random token of your own making. Save it first, and a lost answer costs you nothing.",
)


class Query(Schema):
    """What every route takes."""

    error_messages = {  # noqa: RUF012 (marshmallow's own attribute)
        "unknown": _("There is no such query parameter. Check its spelling in /docs.")
    }

    lang = Parsed(
        read_language,
        {"type": "string", "enum": list(LANGUAGES)},
        "The language of labels and errors. Without it, `Accept-Language` decides.",
    )


def reject_app_only_fields(body: Mapping[str, object], *names: str) -> None:
    for name in names:
        if name in body:
            raise InvalidInput({name: [_("This is for apps. Send an app's key as the token.")]})
