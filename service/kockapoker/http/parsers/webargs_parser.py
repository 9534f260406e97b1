"""Our webargs parser, which uses our JSON and form readers and raises `InvalidInput`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

from flask import Request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser

from kockapoker.http.parsers.form_reader import is_form, read_form
from kockapoker.http.parsers.json_reader import read_json
from kockapoker.http.parsers.schemas import FILE, MAX_ERRORS, MISSING, BodyOrFile
from kockapoker.http.request_info import request_info
from kockapoker.rules.errors import InvalidFields
from kockapoker.rules.text import printable


class Parser(FlaskParser):
    DEFAULT_UNKNOWN_BY_LOCATION = FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION | {"query": "raise"}

    def load_json(self, req: Request, schema: Schema) -> dict[str, Any]:
        """Parse the body whatever its Content-Type, so that a plain `curl -d` works."""
        info = request_info(req.environ)
        if isinstance(schema, BodyOrFile) and schema.is_file(info.body):
            return {FILE: info.body}
        info.json = (
            read_form(info.body.strip(), schema, "body") if is_form(info.body) else read_json(info.body)
        )
        return info.json

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, Any]:
        return read_form(req.query_string, schema, "query")

    def handle_error(self, error: ValidationError, req: Request, schema: Schema, **options: Any) -> NoReturn:
        [messages] = error.messages_dict.values()  # The errors are keyed by location.
        # Missing fields are reported last, since an unknown field is often a misspelling of the missing one.
        errors = sorted(islice(_by_path(messages, ()), MAX_ERRORS), key=lambda error: MISSING in error[1])
        raise InvalidFields(dict(errors)) from None


def _by_path(messages: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """Flatten marshmallow's nested errors into pairs such as ("players.1.name", [...])."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _by_path(inner, path if name == "_schema" else (*path, printable(str(name))))
    else:
        yield ".".join(path) or "body", list(messages)
