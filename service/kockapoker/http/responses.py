"""Helpers for responses. Most views return a `Response`, since `Schema.dump` is several times slower."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote
from wsgiref.types import WSGIEnvironment

import orjson
from flask import Request, Response, request
from werkzeug import datastructures
from werkzeug.datastructures import ETags
from werkzeug.http import parse_accept_header, parse_etags

from kockapoker.language import read_language
from kockapoker.rules.game import Game
from kockapoker.rules.text import LANGUAGES, InvalidValue

Headers = dict[str, str]

CACHEABLE: Headers = {"Cache-Control": "public, max-age=3600"}
BINARY = {"type": "string", "format": "binary"}

_LANG = re.compile(r"(?:^|&)lang=([^&]{0,40})")
# Apache and Caddy turn "2" into "2-gzip", and Jetty into "2--gzip". The client then sends that back.
_ENCODING_SUFFIX = re.compile(r'--?(?:gzip|br|zstd|deflate)(?=[",]|$)')
_MAX_ACCEPT_LANGUAGE_LENGTH = 256  # Browsers send the preferred languages first.


class _JsonResponse(Response):
    def get_wsgi_headers(self, environ: WSGIEnvironment) -> datastructures.Headers:
        """Skip werkzeug's copy of the headers. They have their length, and any `Location` is quoted."""
        return self.headers


def dumps(document: Any) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)


def json_response(document: Any, status: int = 200, headers: Headers | None = None) -> Response:
    return _JsonResponse(dumps(document), status, headers, content_type="application/json")


def request_language(incoming: Request = request) -> str:
    """Return the language from `?lang=`, or else from Accept-Language, or else English.

    Rate-limited requests get here too, so it parses as little as possible.
    """
    in_query = _LANG.search(incoming.environ.get("QUERY_STRING", ""))
    chosen = [unquote(in_query[1])] if in_query else []
    header = incoming.environ.get("HTTP_ACCEPT_LANGUAGE", "")
    if len(header) > _MAX_ACCEPT_LANGUAGE_LENGTH:
        header = header[:_MAX_ACCEPT_LANGUAGE_LENGTH].rpartition(",")[0]
    # werkzeug's `best_match` would prefer an exact "en" to a "hu-HU" of higher quality.
    accepted = sorted(parse_accept_header(header), key=lambda pair: -pair[1])
    for tag in chosen + [tag for tag, quality in accepted if quality > 0]:
        with suppress(InvalidValue):
            return read_language(tag)
    return LANGUAGES[0]


def language_headers(language: str) -> Headers:
    return {"Content-Language": language, "Vary": "Accept-Language"}


def etag_headers(game: Game) -> Headers:
    return {"ETag": f'"{game.version}"'}


def replay_headers(is_replayed: bool) -> Headers:
    return {"Idempotency-Replayed": "true"} if is_replayed else {}


def location_headers(path: str) -> Headers:
    return {"Location": quote(request.script_root) + path}


def client_etags(header: str | None) -> ETags:
    """Parse If-Match or If-None-Match, without the suffix that a compressing proxy has added."""
    return parse_etags(header and _ENCODING_SUFFIX.sub("", header))


def known_etags() -> ETags:
    return client_etags(request.environ.get("HTTP_IF_NONE_MATCH"))


def conditional_response(game: Game, build: Callable[[], Any]) -> Response:
    """Return `build()` as JSON with the game's ETag, or a 304 without calling it if the client is current."""
    headers = etag_headers(game) | {"Cache-Control": "private, no-cache"}
    if known_etags().contains_weak(str(game.version)):
        return Response(status=304, headers=headers)
    return json_response(build(), 200, headers)


def file_response(
    content: bytes, content_type: str, disposition: str, caching: Headers | None = None
) -> Response:
    described = language_headers(request_language()) | {"Content-Disposition": disposition}
    return Response(content, 200, (caching or {}) | described, content_type=content_type)
