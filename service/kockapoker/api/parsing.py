"""How webargs reads a request for us."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

from flask import Request
from marshmallow import Schema, ValidationError, fields
from webargs.flaskparser import FlaskParser

from kockapoker.api.json_reader import NOT_UTF8, read_json
from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.schemas.fields import MOST_ERRORS
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _, printable

_MOST_PARAMETERS = 200


class Parser(FlaskParser):
    DEFAULT_UNKNOWN_BY_LOCATION = FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION | {"query": "raise"}

    def load_json(self, req: Request, schema: Schema) -> dict[str, Any]:
        """Whatever its Content-Type, so that a plain `curl -d` works."""
        info = request_info(req.environ)
        info.json = read_json(info.body)
        return info.json

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, str | list[str]]:
        """A repeated parameter stays a list, for its field to join or to refuse."""
        if len([*filter(None, req.query_string.split(b"&"))]) > _MOST_PARAMETERS:
            reason = _("This holds more than {most} values. Send fewer.", most=_MOST_PARAMETERS)
            raise InvalidInput({"query": [reason]})
        try:
            return {
                name: texts if texts[1:] or isinstance(schema.fields.get(name), fields.List) else texts[0]
                for name, texts in req.args.lists()
            }
        except UnicodeError:
            raise InvalidInput({"query": [NOT_UTF8]}) from None

    def handle_error(self, error: ValidationError, req: Request, schema: Schema, **options: Any) -> NoReturn:
        [messages] = error.messages_dict.values()  # by location
        raise InvalidInput(dict(islice(_by_path(messages, ()), MOST_ERRORS))) from None


def _by_path(messages: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """marshmallow's nested errors, as {"players.1.name": [...]}."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _by_path(inner, path if name == "_schema" else (*path, printable(str(name))))
    else:
        yield ".".join(path) or "body", list(messages)
