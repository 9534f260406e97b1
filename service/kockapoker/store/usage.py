"""What the running request has used, as far as only the store can tell. Rate limits charge by it."""

from contextvars import ContextVar
from dataclasses import dataclass

_BYTES_BESIDE_A_ROW = 100  # its key and its retry record
_SLACK = 2  # pages are often half empty


@dataclass(slots=True)
class Usage:
    stored_bytes: int = 0
    others_seconds: float = 0.0  # CPU time of its thread that went to other requests of a group commit


USAGE: ContextVar[Usage | None] = ContextVar("usage", default=None)


def count_stored(content_bytes: int, rows: int = 1) -> None:
    """An estimate from above of what these rows add to the database's files."""
    if usage := USAGE.get():
        usage.stored_bytes += _SLACK * (content_bytes + rows * _BYTES_BESIDE_A_ROW)
