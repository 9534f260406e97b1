"""Sending an answer."""

from typing import Any

import orjson
from flask import Response, request
from werkzeug.http import parse_etags

from kockapoker.api.inputs import language
from kockapoker.api.views import game_view
from kockapoker.play.commands import Outcome
from kockapoker.rules.game import Game

Headers = dict[str, str]

PRIVATE: Headers = {"Cache-Control": "no-store"}
CACHEABLE: Headers = {"Cache-Control": "public, max-age=3600"}


def as_json(document: Any) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)


def respond(document: Any, status: int = 200, headers: Headers = PRIVATE) -> Response:
    return Response(as_json(document), status, headers, content_type="application/json")


def translated() -> Headers:
    return {"Content-Language": language(), "Vary": "Accept-Language"}


def tagged(game: Game) -> Headers:
    return PRIVATE | {"ETag": f'"{game.version}"'}


def located(path: str) -> Headers:
    return {"Location": request.script_root + path}


def moved(outcome: Outcome) -> Response:
    response = respond(game_view(outcome.game), 200, tagged(outcome.game))
    if outcome.replayed:
        response.headers["Idempotency-Replayed"] = "true"
    return response


def about(game: Game, document: Any) -> Response:
    """A part of a game that changes only with its version, so `If-None-Match` can spare sending it."""
    headers = tagged(game) | {"Cache-Control": "private, no-cache"}
    known = request.environ.get("HTTP_IF_NONE_MATCH")
    if known and parse_etags(known).contains_weak(str(game.version)):
        return Response(status=304, headers=headers)
    return respond(document, 200, headers)
