"""What the running request has used. The store notes it, and the rate limits charge by it."""

import time
from contextvars import ContextVar
from dataclasses import dataclass

_BYTES_BESIDE_A_ROW = 100  # its key and its retry record
_SLACK = 2  # pages are often half empty


@dataclass(slots=True)
class CpuUsage:
    stop_at: float  # by its thread's CPU clock
    others_seconds: float = 0.0  # CPU time of its thread that went to other requests of a group commit


CPU_USAGE: ContextVar[CpuUsage | None] = ContextVar("cpu_usage", default=None)
STORED_BYTES = ContextVar("stored_bytes", default=0)


def is_time_up() -> bool:
    """For work that has no bound of its own, and can go on in another request."""
    usage = CPU_USAGE.get()
    return usage is not None and time.thread_time() > usage.stop_at


def count_stored(content_bytes: int, rows: int = 1) -> None:
    """An estimate from above of what these rows add to the database's files."""
    STORED_BYTES.set(STORED_BYTES.get() + _SLACK * (content_bytes + rows * _BYTES_BESIDE_A_ROW))
