"""Decorators that pass a request's caller to a view, and document the headers that they read.

Put them below `arguments`, so that validation errors are reported first. What a caller may do is decided by
the use case, in `play/access.py`.
"""

import re
from functools import wraps
from typing import Any
from wsgiref.types import WSGIEnvironment

import orjson
from flask import request

from kockapoker.api.blueprint import View, declare, inject_argument, uses_database
from kockapoker.http.context import current_caller, state
from kockapoker.http.request_info import request_info
from kockapoker.http.responses import client_etags
from kockapoker.play import access, players, queries
from kockapoker.play.callers import Caller
from kockapoker.play.commands import Command
from kockapoker.play.errors import RequestCode
from kockapoker.play.idempotency import Retry, key_owner
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store.saving import IdempotencyHashes

_IDEMPOTENCY_KEY = re.compile(r"[ -~]{1,255}")
_REQUIRED = [RequestCode.TOKEN_REQUIRED, RequestCode.TOKEN_INVALID]
_BEARER: dict[str, list[str]] = {"token": []}


def token_optional(view: View) -> View:
    """Pass the `caller` to the view, who may have no token."""
    errors = [RequestCode.TOKEN_INVALID]
    return inject_argument(view, "caller", current_caller, security=[{}, _BEARER], errors=errors)


def token_required(view: View) -> View:
    """Require a bearer token, and pass the `caller` to the view."""
    return inject_argument(view, "caller", _caller_with_token, security=[_BEARER], errors=_REQUIRED)


def for_owner(view: View) -> View:
    """Pass `service` and the `caller` to a view that only a player or an app may use, for their own data."""
    return declare(uses_database(token_required(view)), errors=[Code.NOT_ALLOWED])


def issues_token(view: View) -> View:
    """Pass `service`, the `caller`, and the `retry` that lets them get a new token again."""
    return inject_argument(
        uses_database(token_optional(view)),
        "retry",
        lambda: Retry(_idempotency_key(request.environ), _fingerprint(request.environ).decode()),
        errors=[RequestCode.IDEMPOTENCY_KEY_REUSED],
        request_headers=["Idempotency-Key"],
        response_headers=["Location", "Idempotency-Replayed"],
    )


def game_command(view: View) -> View:
    """Pass `service`, and the game's id, the caller, Idempotency-Key and If-Match as one `command`."""

    @wraps(view)
    def wrapper(*args: Any, game_id: str, **kwargs: Any) -> Any:
        return view(*args, command=_command(game_id), **kwargs)

    return declare(
        uses_database(wrapper),
        security=[_BEARER],
        errors=[*_REQUIRED, Code.NOT_ALLOWED, RequestCode.STALE_VERSION, RequestCode.IDEMPOTENCY_KEY_REUSED],
        request_headers=["Idempotency-Key", "If-Match"],
        response_headers=["ETag", "Idempotency-Replayed"],
    )


def reject_unknown_app_key(caller: Caller, route: str) -> None:
    """Refuse an app key that is no longer valid, even on a route that needs no token, so the app notices."""
    # It may still be valid, since a guest or a player can choose a token that looks like a key.
    if game_id := (request.view_args or {}).get("game_id"):
        access.rights_in(queries.for_change(state().service.db, game_id), caller)
    elif route != "/metrics":  # The metrics token may look like a key too, and that route checks it.
        caller.check_known()


def _caller_with_token() -> Caller:
    caller = current_caller()
    if caller.token:
        return caller
    # A missing game or player is reported first: 404 comes before 401.
    for name, find in (("game_id", queries.game), ("player_id", players.find)):
        if request.view_args and name in request.view_args:
            find(state().service.db, request.view_args[name])
    raise caller.refusal()


def _command(game_id: str) -> Command:
    environ = request.environ
    key, caller = _idempotency_key(environ), request_info(environ).caller
    caller = caller if caller.token else _caller_with_token()
    hashes = IdempotencyHashes.of(game_id, key_owner(caller), key, _fingerprint(environ)) if key else None
    if_match = environ.get("HTTP_IF_MATCH")
    tags = None if if_match is None else client_etags(if_match)
    # Weak tags count too, because a proxy that compresses a response weakens its ETag.
    versions = None if tags is None or tags.star_tag else tags.as_set(include_weak=True)
    return Command(game_id, caller, hashes, versions)


def _idempotency_key(environ: WSGIEnvironment) -> str | None:
    key: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not _IDEMPOTENCY_KEY.fullmatch(key):
        raise InvalidInput("Idempotency-Key", _("Give 1 to 255 printable ASCII characters."))
    return key


def _fingerprint(environ: WSGIEnvironment) -> bytes:
    """Return the request's method, path and parsed body, independent of the body's formatting."""
    parts = [environ["REQUEST_METHOD"], environ["PATH_INFO"].rstrip("/"), request_info(environ).json]
    return orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)
