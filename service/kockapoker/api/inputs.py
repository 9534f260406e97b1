"""Reading a request: its language, query, body and headers."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import orjson
from flask import request
from marshmallow import Schema, ValidationError
from werkzeug import Request
from werkzeug.http import parse_etags

from kockapoker.api.context import BODY
from kockapoker.api.fields import read_language
from kockapoker.api.json_reader import read_json
from kockapoker.language import LANGUAGES
from kockapoker.play.commands import Command
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import InvalidValue, _, printable

_DOCUMENT = "kockapoker.document"
_KEY = re.compile(r"[ -~]{1,255}")
_MOST_ERRORS = 100


def language(environ: dict[str, Any] | None = None) -> str:
    """By ?lang=, else Accept-Language, else English."""
    asked = request if environ is None else Request(environ, populate_request=False)
    try:
        chosen = [asked.args.get("lang", "")]
    except UnicodeError:
        chosen = []
    # By hand, since werkzeug would prefer an exact "en" to a "hu-HU" of higher quality.
    wished = sorted(asked.accept_languages, key=lambda wish: -wish[1])
    for tag in chosen + [tag for tag, quality in wished if quality > 0]:
        try:
            return read_language(tag)
        except InvalidValue:
            continue
    return LANGUAGES[0]


def json_body() -> dict[str, Any]:
    environ = request.environ
    document = environ[_DOCUMENT] = read_json(environ[BODY])
    return document


def query_values() -> dict[str, list[str]]:
    try:
        return request.args.to_dict(flat=False)
    except UnicodeError:
        raise InvalidInput({"query": [_("These bytes are not UTF-8. Save it as UTF-8.")]}) from None


def load(schema: Schema, values: Mapping[str, object]) -> Any:
    try:
        return schema.load(values)
    except ValidationError as error:
        raise InvalidInput(dict(islice(_by_path(error.messages, ()), _MOST_ERRORS))) from None


def bearer() -> str | None:
    scheme, _space, token = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def order(game_id: str) -> Command:
    """The token and the retry headers of a request that changes a game."""
    environ = request.environ
    key, if_match = environ.get("HTTP_IDEMPOTENCY_KEY"), environ.get("HTTP_IF_MATCH")
    fingerprint = b""
    if key is not None:
        if not _KEY.fullmatch(key):
            raise InvalidInput({"Idempotency-Key": [_("Give 1 to 255 printable ASCII characters.")]})
        asked = [environ["REQUEST_METHOD"], environ["PATH_INFO"], environ[_DOCUMENT]]
        fingerprint = orjson.dumps(asked, option=orjson.OPT_SORT_KEYS)
    tags = None if if_match is None else parse_etags(if_match)
    # Weak tags count too: a proxy that compresses an answer weakens its ETag.
    versions = None if tags is None or tags.star_tag else tags.as_set(include_weak=True)
    return Command(game_id, bearer(), key, fingerprint, versions)


def _by_path(messages: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """marshmallow's nested errors, as {"players.1.name": [...]}."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _by_path(inner, path if name == "_schema" else (*path, printable(str(name))))
    else:
        yield ".".join(path) or "body", list(messages)
