"""Idempotency for the requests that issue tokens: creating a game, registering, joining and matchmaking.

A retry derives the same tokens again, from the caller's secret and a stored nonce. Only the tokens' hashes
are stored.
"""

from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

from kockapoker.play import callers, commands, tokens
from kockapoker.play.callers import Caller
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service, now
from kockapoker.rules.errors import ApiError, InvalidInput
from kockapoker.rules.text import _
from kockapoker.rules.times import add_seconds
from kockapoker.store import idempotency_records
from kockapoker.store.db.database import Write
from kockapoker.store.idempotency_records import IdempotencyRecord

ANONYMOUS_KEY_SECONDS = 3600  # Such a key reveals the tokens, and clients don't guard it as they do those.


class Retry(NamedTuple):
    """The parts of a request by which its retry is recognised."""

    key: str | None  # The Idempotency-Key
    route_and_body: str


class IdempotentRequest(NamedTuple):
    """A request with a secret that only its sender knows."""

    secret: str
    retry: Retry
    own_token: str | None = None  # If the caller chose the new token, it alone identifies the request.
    expires_at: str | None = None

    @property
    def record_id(self) -> str:
        return tokens.derive(self.secret, "record", "" if self.own_token else self.retry.key or "")

    @property
    def request_hash(self) -> str:
        return tokens.derive(self.secret, "request", self.retry.route_and_body)

    def build_insert(self, nonce: str, **created: Any) -> Write:
        """Return the write that stores this request's record. `created` names the new game or player."""
        return idempotency_records.build_insert(
            IdempotencyRecord(self.record_id, self.request_hash, nonce, self.expires_at, **created)
        )


def identify_request(retry: Retry, owner: str | None, own_token: str | None) -> IdempotentRequest | None:
    """Return the request's identity, if it has one. `owner` is the `key_owner` of a valid bearer token."""
    if own_token:
        return IdempotentRequest(own_token, retry, own_token)
    if retry.key is None:
        return None
    if owner:
        return IdempotentRequest(owner, retry)
    key = _random_uuid(retry.key)
    return IdempotentRequest(key, retry._replace(key=key), None, add_seconds(now(), ANONYMOUS_KEY_SECONDS))


def key_owner(caller: Caller) -> str:
    """Return whom an Idempotency-Key belongs to. For a session it is the player, to allow a renewal."""
    if caller.is_session and caller.player:
        return f"\n{caller.player.id}"  # No token can contain a line break.
    return caller.token.text if caller.token else ""


def new_token(request: IdempotentRequest | None, label: str, nonce: str) -> str:
    """Return a token that a retry of the request gets again."""
    return tokens.derive(request.secret, label, nonce) if request else tokens.new_token()


def find_record(service: Service, request: IdempotentRequest | None) -> IdempotencyRecord | None:
    """Return the record of an identical earlier request, or None. Refuse a reused key or token."""
    if request is None:
        return None
    # Check the token first, or a player just created by a concurrent duplicate would look like somebody else.
    is_taken = request.own_token and callers.is_taken(service, request.own_token)
    record = idempotency_records.find(service.db, request.record_id)
    if record and record.expires_at and record.expires_at <= now():
        detail = _("This Idempotency-Key was used more than an hour ago. Use a new key for each request.")
        raise ApiError(RequestCode.IDEMPOTENCY_KEY_REUSED, detail)
    if record and record.request == request.request_hash:
        return record
    if record or is_taken:
        raise callers.token_in_use() if request.own_token else commands.key_reused()
    return None


def check_no_token(caller: Caller, token: str | None) -> None:
    """Refuse a caller-chosen token in a request that has an app's key."""
    if caller.app and token is not None:
        raise InvalidInput(
            "token", _("With an app's key, the service generates the tokens. Leave this field out.")
        )


def _random_uuid(key: str) -> str:
    with suppress(ValueError):
        if (parsed := UUID(key.strip('"'))).version == 4:  # The IETF's draft puts the key in quotes.
            return str(parsed)
    reason = _("Without a token, this key is your only secret. Give a new random UUID (version 4).")
    raise InvalidInput("Idempotency-Key", reason)
