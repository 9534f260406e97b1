"""Decorators that enforce and document a bearer token. They go below `arguments`, whose errors come first.

What a token may do is for the use case to decide, in `play/access.py`.
"""

import re
from functools import wraps
from typing import Any

import orjson
from flask import request
from werkzeug.http import parse_etags

from kockapoker.api.blueprint import View, declare, passing
from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.state import state
from kockapoker.play import players, queries
from kockapoker.play.commands import Command
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store.saving import Retry

_IDEMPOTENCY_KEY = re.compile(r"[ -~]{1,255}")
_REQUIRED = [Code.TOKEN_REQUIRED, Code.TOKEN_INVALID]
_BEARER: dict[str, list[str]] = {"token": []}


def token_optional(view: View) -> View:
    """Passes `token` to the view, or None."""
    return passing(view, "token", _bearer, security=[{}, _BEARER], errors=[Code.TOKEN_INVALID])


def token_required(view: View) -> View:
    """Passes `token` to the view."""
    return passing(view, "token", _required_bearer, security=[_BEARER], errors=_REQUIRED)


def game_command(view: View) -> View:
    """For a change to a game: passes its id, the required token and the retry headers as one `command`."""

    @wraps(view)
    def wrapper(*args: Any, game_id: str, **kwargs: Any) -> Any:
        return view(*args, command=_command(game_id), **kwargs)

    return declare(
        wrapper,
        security=[_BEARER],
        errors=[*_REQUIRED, Code.NOT_ALLOWED, Code.STALE_VERSION, Code.IDEMPOTENCY_KEY_REUSED],
        request_headers=["Idempotency-Key", "If-Match"],
        response_headers=["ETag", "Idempotency-Replayed"],
    )


def _bearer() -> str | None:
    scheme, _space, token = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def _required_bearer() -> str:
    if token := _bearer():
        return token
    # What the path names has to exist first: a 404 comes before a 401.
    for name, find in (("game_id", queries.game), ("player_id", players.find)):
        if request.view_args and name in request.view_args:
            find(state().service.db, request.view_args[name])
    raise ApiError(Code.TOKEN_REQUIRED, _("Send your token in the header Authorization: Bearer TOKEN."))


def _command(game_id: str) -> Command:
    environ = request.environ
    key, if_match = environ.get("HTTP_IDEMPOTENCY_KEY"), environ.get("HTTP_IF_MATCH")
    if key is not None and not _IDEMPOTENCY_KEY.fullmatch(key):
        raise InvalidInput({"Idempotency-Key": [_("Give 1 to 255 printable ASCII characters.")]})
    token, info = _required_bearer(), request_info(environ)
    asked = [info.method, environ["PATH_INFO"], info.json]
    retry = Retry.of(game_id, token, key, orjson.dumps(asked, option=orjson.OPT_SORT_KEYS)) if key else None
    tags = None if if_match is None else parse_etags(if_match)
    # Weak tags count too: a proxy that compresses a response weakens its ETag.
    versions = None if tags is None or tags.star_tag else tags.as_set(include_weak=True)
    return Command(game_id, token, retry, versions)
