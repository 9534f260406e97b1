"""Idempotency for requests that create a game or a player, and for matchmaking.

A retry derives the same tokens again, from the caller's secret and a stored nonce. Only the tokens' hashes
are stored.
"""

from typing import Any, NamedTuple

from kockapoker.play import callers, commands, tokens
from kockapoker.play.service import Service
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _
from kockapoker.store import idempotency_records
from kockapoker.store.db.database import Write
from kockapoker.store.idempotency_records import IdempotencyRecord


class IdempotentRequest(NamedTuple):
    """The identity of a create request, by which a retry is recognised.

    `key` is the Idempotency-Key and `secret` identifies its sender, or else `secret` is a token that the
    caller chose.
    """

    secret: str
    key: str | None
    route_and_body: str

    @property
    def record_id(self) -> str:
        return tokens.derive(self.secret, "record", self.key or "")

    @property
    def request_hash(self) -> str:
        return tokens.derive(self.secret, "request", self.route_and_body)

    def build_insert(self, nonce: str, **created: Any) -> Write:
        """Return the write that stores this request's record. `created` names the new game or player."""
        return idempotency_records.build_insert(
            IdempotencyRecord(self.record_id, self.request_hash, nonce, **created)
        )


def find_record(service: Service, idempotent_request: IdempotentRequest) -> IdempotencyRecord | None:
    """Return the record of an identical earlier request, or None. Refuse a reused key or token."""
    # Check the token first, or a player just created by a concurrent duplicate would look like somebody else.
    is_taken = not idempotent_request.key and callers.identify(service, idempotent_request.secret)
    record = idempotency_records.find(service.db, idempotent_request.record_id)
    if record and record.request == idempotent_request.request_hash:
        return record
    if record and idempotent_request.key:
        raise commands.key_reused()
    if record or is_taken:
        raise callers.token_in_use()
    return None


def check_no_token(token: str | None) -> None:
    """Refuse a caller-chosen token in a request that has an app's key."""
    if token is not None:
        raise InvalidInput(
            {"token": [_("With an app's key, the service generates the tokens. Leave this field out.")]}
        )
