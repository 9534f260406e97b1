"""Making it safe to send a creation again.

Its secrets are derived from a secret of the caller's and a stored nonce, so they can be shown twice and are
still stored only as hashes.
"""

from typing import Any, NamedTuple

from kockapoker.play import access, commands, tokens
from kockapoker.play.service import Service
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _
from kockapoker.store import idempotency_records
from kockapoker.store.db.database import Write
from kockapoker.store.idempotency_records import IdempotencyRecord


class IdempotentRequest(NamedTuple):
    """How a request to create something is known again."""

    secret: str  # an app's key, or the caller's own token
    key: str | None  # with an app's key: the Idempotency-Key
    request: str  # the route and the body

    @property
    def record_id(self) -> str:
        return tokens.derive(self.secret, "record", self.key or "")

    @property
    def request_hash(self) -> str:
        return tokens.derive(self.secret, "request", self.request)

    def record_write(self, nonce: str, **created: Any) -> Write:
        """Return the write that stores this request's record. `created` names the new game or player."""
        return idempotency_records.record_write(
            IdempotencyRecord(self.record_id, self.request_hash, nonce, **created)
        )


def find_record(service: Service, creation: IdempotentRequest) -> IdempotencyRecord | None:
    """The record of this very request, if it came before. Refuses a key or a token that had another use."""
    # In this order, or the player of a racing twin would be taken for somebody else.
    is_taken = not creation.key and access.identify(service, creation.secret)
    record = idempotency_records.find(service.db, creation.record_id)
    if record and record.request == creation.request_hash:
        return record
    if record and creation.key:
        raise commands.key_reused()
    if record or is_taken:
        raise access.token_in_use()
    return None


def check_no_token(token: str | None) -> None:
    """For a request with an app's key."""
    if token is not None:
        raise InvalidInput({"token": [_("With an app's key, the service makes the tokens. Leave it out.")]})
