"""Building responses. Most views return one, since having a schema dump it is several times slower."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

import orjson
from flask import Request, Response, request
from werkzeug.http import parse_accept_header

from kockapoker.language import LANGUAGES, read_language
from kockapoker.rules.game import Game
from kockapoker.rules.text import InvalidValue

Headers = dict[str, str]

CACHEABLE: Headers = {"Cache-Control": "public, max-age=3600"}

_LANG = re.compile(r"(?:^|&)lang=([^&]{0,40})")
_LONGEST_ACCEPT_LANGUAGE = 256  # browsers send the preferred languages first


def dumps(document: Any) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)


def json_response(document: Any, status: int = 200, headers: Headers | None = None) -> Response:
    return Response(dumps(document), status, headers, content_type="application/json")


def request_language(asked: Request = request) -> str:
    """By ?lang=, else Accept-Language, else English. A refused request gets here too, so it parses little."""
    in_query = _LANG.search(asked.environ.get("QUERY_STRING", ""))
    chosen = [unquote(in_query[1])] if in_query else []
    header = asked.environ.get("HTTP_ACCEPT_LANGUAGE", "")
    if len(header) > _LONGEST_ACCEPT_LANGUAGE:
        header = header[:_LONGEST_ACCEPT_LANGUAGE].rpartition(",")[0]
    # By hand, since werkzeug would prefer an exact "en" to a "hu-HU" of higher quality.
    accepted = sorted(parse_accept_header(header), key=lambda pair: -pair[1])
    for tag in chosen + [tag for tag, quality in accepted if quality > 0]:
        with suppress(InvalidValue):
            return read_language(tag)
    return LANGUAGES[0]


def language_headers(language: str) -> Headers:
    return {"Content-Language": language, "Vary": "Accept-Language"}


def etag(game: Game) -> Headers:
    return {"ETag": f'"{game.version}"'}


def location(path: str) -> Headers:
    return {"Location": quote(request.script_root) + path}


def conditional_response(game: Game, build: Callable[[], Any]) -> Response:
    """For a part of a game that changes only with its version, so `If-None-Match` can spare building it."""
    headers = etag(game) | {"Cache-Control": "private, no-cache"}
    if request.if_none_match.contains_weak(str(game.version)):
        return Response(status=304, headers=headers)
    return json_response(build(), 200, headers)
