"""The base classes of request schemas and their fields."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError, fields

from kockapoker.rules.text import InvalidValue, _

Reader = Callable[[Any], Any]

FILE = "file"
MAX_ERRORS = 100  # One response reports at most this many.

MISSING = _("This is required. Add it.")
_MESSAGES: dict[str, Any] = {"required": MISSING, "null": _("This cannot be null. Give a value.")}


class FormValues(list[str]):
    """The values of one name in a query or a form, with one string for each time that it is given."""


class Body(Schema):
    """The base schema of request bodies. It refuses unknown fields by name, and treats null as absent."""

    error_messages = {  # noqa: RUF012 (marshmallow's own attribute)
        "unknown": _("There is no such field. Check its spelling in /docs."),
        "type": _("Send a JSON object, in curly brackets."),
    }

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        """Mark an optional field as nullable in the OpenAPI document."""
        if field_obj.required:
            return
        json_schema = dict(field_obj.metadata)
        if "anyOf" in json_schema or "enum" in json_schema:  # apispec can only add null to a plain type.
            description = json_schema.pop("description")
            field_obj.metadata = {
                "anyOf": [*json_schema.get("anyOf", [json_schema]), {"type": "null"}],
                "description": description,
            }
        else:
            field_obj.allow_none = True

    def load(self, data: Any, **options: Any) -> Any:
        # Nearly all of them are unknown, and each would cost an error.
        if isinstance(data, dict) and len(data) > MAX_ERRORS:
            unknown = islice((name for name in data if name not in self.fields), MAX_ERRORS)
            data = {name: data[name] for name in (*unknown, *self.fields) if name in data}
        if isinstance(data, dict) and None in data.values():
            data = {
                name: value for name, value in data.items() if value is not None or name not in self.fields
            }
        return super().load(data, **options)


class BodyOrFile(Body):
    """A body that may also be a file, which loads as `{FILE: content}`."""

    def is_file(self, body: bytes) -> bool:
        raise NotImplementedError

    def load(self, data: Any, **options: Any) -> Any:
        return data if isinstance(data.get(FILE), bytes) else super().load(data, **options)


class Parsed(fields.Field[Any]):
    """A field that is parsed by a plain function and documented by `json_schema`.

    `from_query` converts `FormValues` into the value that a JSON body would have.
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
        self.json_schema, self._reader = json_schema, reader
        self._from_query = from_query or single_value

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        try:
            return self._reader(self._from_query(value) if isinstance(value, FormValues) else value)
        except InvalidValue as error:
            raise ValidationError([error.reason]) from None


class BoundedList(fields.List[Any]):
    """A list field that checks its length before it parses its items."""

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
