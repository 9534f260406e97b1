"""Decorators that require and document a bearer token.

Put them below `arguments`, so that validation errors are reported first. What a token may do is decided by
the use case, in `play/access.py`.
"""

import re
from functools import wraps
from typing import Any
from wsgiref.types import WSGIEnvironment

import orjson
from flask import request
from werkzeug.http import parse_etags

from kockapoker.api.blueprint import View, declare, inject_argument
from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.state import state
from kockapoker.play import callers, idempotency, players, queries
from kockapoker.play.commands import Command
from kockapoker.play.idempotency import IdempotentRequest
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store.apps import AppRecord
from kockapoker.store.saving import IdempotencyHashes

_IDEMPOTENCY_KEY = re.compile(r"[ -~]{1,255}")
_REQUIRED = [Code.TOKEN_REQUIRED, Code.TOKEN_INVALID]
_BEARER: dict[str, list[str]] = {"token": []}


def token_optional(view: View) -> View:
    """Pass the bearer token, or None, to the view as `token`."""
    return inject_argument(view, "token", _bearer, security=[{}, _BEARER], errors=[Code.TOKEN_INVALID])


def token_required(view: View) -> View:
    """Require a bearer token, and pass it to the view as `token`."""
    return inject_argument(view, "token", _required_bearer, security=[_BEARER], errors=_REQUIRED)


def game_command(view: View) -> View:
    """Pass the game's id, the required token, Idempotency-Key and If-Match to the view as one `command`."""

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


def idempotent_request(own_token: str | None) -> IdempotentRequest | None:
    """Return the idempotency identity of a create request, or None.

    It is an app's Idempotency-Key, or else the token that the caller chose.
    """
    environ = request.environ
    info = request_info(environ)
    if info.app and info.token:
        idempotency.check_no_token(own_token)
        key = _idempotency_key(environ)
        return IdempotentRequest(info.token, key, _fingerprint(environ).decode()) if key else None
    return IdempotentRequest(own_token, None, _fingerprint(environ).decode()) if own_token else None


def idempotent_matchmaking(own_token: str | None) -> IdempotentRequest | None:
    """Return the idempotency identity of a matchmaking request: a guest's token, or an Idempotency-Key."""
    environ = request.environ
    info = request_info(environ)
    if info.app or not info.token:
        return idempotent_request(own_token)
    key = _idempotency_key(environ)
    return IdempotentRequest(_key_owner(info.token), key, _fingerprint(environ).decode()) if key else None


def callers_app_id() -> str | None:
    """Return the id of the app whose key or player sent the request."""
    info = request_info(request.environ)
    if info.app or info.session or not info.token:
        return info.app_id
    caller = callers.identify(state().service, info.token)
    return caller.app_id if caller else None


def calling_app() -> AppRecord | None:
    return request_info(request.environ).app


def reject_unknown_app_key(security: list[object], token: str) -> None:
    """Refuse an app key that is no longer valid, even on a route that needs no token, so the app notices.

    Routes that require a token do this check themselves.
    """
    service, game_id = state().service, (request.view_args or {}).get("game_id")
    if security != [_BEARER]:
        # It may still be valid, since a guest or a player can choose a token that looks like a key.
        callers.authenticate(service, token, queries.for_change(service.db, game_id) if game_id else None)


def identify_session(needs: list[str], token: str) -> None:
    """Look up a session, and refuse it if it has ended. Routes without the database ignore sessions."""
    if "database" in needs:
        request_info(request.environ).session = callers.live_session(state().service, token)


def _bearer() -> str | None:
    return request_info(request.environ).token


def _required_bearer() -> str:
    if token := _bearer():
        return token
    # A missing game or player is reported first: 404 comes before 401.
    for name, find in (("game_id", queries.game), ("player_id", players.find)):
        if request.view_args and name in request.view_args:
            find(state().service.db, request.view_args[name])
    raise callers.missing_token()


def _command(game_id: str) -> Command:
    environ = request.environ
    key, token = _idempotency_key(environ), request_info(environ).token or _required_bearer()
    hashes = IdempotencyHashes.of(game_id, _key_owner(token), key, _fingerprint(environ)) if key else None
    if_match = environ.get("HTTP_IF_MATCH")
    tags = None if if_match is None else parse_etags(if_match)
    # Weak tags count too, because a proxy that compresses a response weakens its ETag.
    versions = None if tags is None or tags.star_tag else tags.as_set(include_weak=True)
    return Command(game_id, token, hashes, versions)


def _key_owner(token: str) -> str:
    """Return whom an Idempotency-Key belongs to. For a session it is the player, to allow a renewal."""
    session = request_info(request.environ).session
    return f"\n{session.player.id}" if session else token  # No token can contain a line break.


def _idempotency_key(environ: WSGIEnvironment) -> str | None:
    key: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not _IDEMPOTENCY_KEY.fullmatch(key):
        raise InvalidInput({"Idempotency-Key": [_("Give 1 to 255 printable ASCII characters.")]})
    return key


def _fingerprint(environ: WSGIEnvironment) -> bytes:
    """Return the request's method, path and parsed body, independent of the body's formatting."""
    parts = [environ["REQUEST_METHOD"], environ["PATH_INFO"].rstrip("/"), request_info(environ).json]
    return orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)
