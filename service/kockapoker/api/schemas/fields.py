"""Request fields. They accept equivalent formats, reject invalid values, and have translatable messages."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from marshmallow import Schema, ValidationError

from kockapoker.http.context import current_caller
from kockapoker.http.parsers.schemas import Parsed
from kockapoker.language import read_language
from kockapoker.play.errors import ONLY_FOR_APPS
from kockapoker.rules.categories import LABELS
from kockapoker.rules.dice import DICE, Hold, read_faces, read_roll
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.game import MAX_SEATS
from kockapoker.rules.names import MAX_NAME_LENGTH, read_name
from kockapoker.rules.spelling import read_choice, whole_number
from kockapoker.rules.text import LANGUAGES, InvalidValue, Text, _, quoted

_WORDS = {"true": True, "1": True, "false": False, "0": False}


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
    string = {"type": "string", "pattern": f"^ *[1-6]( *[,;-]? *[1-6]){{{max(minimum - 1, 0)},4}} *$"}
    number = {"type": "integer", "minimum": int("1" * max(minimum, 1)), "maximum": 66666}
    return {
        "anyOf": [{"type": "array", "items": face, "minItems": minimum, "maxItems": DICE}, string, number]
    }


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
            raise InvalidValue(_("Give five values of true or false, one for each die."))
        return tuple(value)

    def from_query(texts: list[str]) -> list[bool | None]:
        return [_WORDS.get(word.strip().lower()) for word in ",".join(texts).strip("[] ").split(",")]

    json_schema = {"type": "array", "items": {"type": "boolean"}, "minItems": DICE, "maxItems": DICE}
    return Parsed(read, json_schema, description, from_query, **options)


def read_category_name(typed: object) -> str:
    """Check only that the name is text. Its meaning depends on the rule set, which comes later."""
    if not isinstance(typed, str):
        raise InvalidValue(_('Give the name of a box as text, such as "chance".'))
    return typed


NAME_SCHEMA = {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}
CATEGORY_IDS = f"The ids are {', '.join(LABELS)}."

# Each of these takes a description and marshmallow's field options.
name = partial(Parsed, read_name, NAME_SCHEMA)
category = partial(Parsed, read_category_name, {"type": "string", "minLength": 1})
dice = partial(Parsed, read_roll, _faces_schema(DICE), from_query=",".join)


def dice_in_query(description: str, required: bool = False) -> Parsed:
    # Swagger UI and Postman send a parameter that has an example, so an optional one has none.
    json_schema = _faces_schema(DICE)["anyOf"][1] | ({"example": "22316"} if required else {})
    return Parsed(read_roll, json_schema, description, ",".join, required=required)


def _read_text(value: object, minimum: int, maximum: int) -> str:
    if not (isinstance(value, str) and minimum <= len(value) <= maximum):
        raise InvalidValue(
            _(
                "Give a string of {minimum} to {maximum} characters, in quotes.",
                minimum=minimum,
                maximum=maximum,
            )
        )
    if re.search("[\0\ud800-\udfff]", value):  # The databases and the JSON library refuse these.
        raise InvalidValue(_("A string cannot contain a NUL character or an unpaired surrogate. Remove it."))
    return value


def text(minimum: int, maximum: int, description: str, **options: Any) -> Parsed:
    json_schema = {"type": "string", "minLength": minimum, "maxLength": maximum}
    return Parsed(partial(_read_text, minimum=minimum, maximum=maximum), json_schema, description, **options)


def _read_metadata(value: object) -> dict[str, str]:
    if not (isinstance(value, dict) and len(value) <= _MAX_METADATA_KEYS):
        raise InvalidValue(
            _("Give an object with up to {maximum} string values.", maximum=_MAX_METADATA_KEYS)
        )
    for key, item in value.items():
        try:
            _read_text(key, 1, 40)
        except InvalidValue:
            raise InvalidValue(
                _("The key {key} is invalid. A key must have 1 to 40 characters.", key=quoted(key))
            ) from None
        try:
            _read_text(item, 0, 500)
        except InvalidValue as error:
            raise ValidationError({key: [error.reason]}) from None
    return value


_MAX_METADATA_KEYS = 20
_METADATA_SCHEMA = {
    "type": "object",
    "maxProperties": _MAX_METADATA_KEYS,
    "additionalProperties": {"type": "string", "maxLength": 500},
}
metadata = partial(Parsed, _read_metadata, _METADATA_SCHEMA)
external_id = partial(text, 1, 255)
player_id = partial(matching, "[0-9a-f]{24}", _("Give the id that you got on registering the player."))

SEAT = integer(
    1,
    MAX_SEATS,
    "The move is only made if it is this seat's turn. An app's key needs this or `player_external_id`.",
)
PLAYER_EXTERNAL_ID = external_id("With an app's key, instead of `seat`: the user whose move this is.")
ADVICE_LIMIT = integer(1, 500, "Returns only this many of the best moves.")
OWN_TOKEN = matching(
    "[A-Za-z0-9._~-]{32,128}",
    _("Give 32 to 128 random letters, digits, hyphens or underscores."),
    "A random token that you generate, instead of the service. A repeat with it creates nothing new.",
)


class Query(Schema):
    """The query parameters that every route accepts."""

    error_messages = {  # noqa: RUF012 (marshmallow's own attribute)
        "unknown": _("There is no such query parameter. Check its spelling in /docs.")
    }

    lang = Parsed(
        read_language,
        {"type": "string", "enum": list(LANGUAGES)},
        "The language of labels and errors. It overrides `Accept-Language`.",
    )


def reject_app_only_fields(body: Mapping[str, object], *names: str) -> None:
    for name in names:
        if name in body and not current_caller().app:
            raise InvalidInput(name, ONLY_FOR_APPS)
