"""The CPU time of the running request, which the CPU budget measures and a group commit corrects."""

import time
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class CpuUsage:
    stop_at: float  # by its thread's CPU clock
    other_requests_seconds: float = (
        0.0  # CPU time of its thread that went to other requests of a group commit
    )


CPU_USAGE: ContextVar[CpuUsage | None] = ContextVar("cpu_usage", default=None)


def is_time_up() -> bool:
    """For work that has no bound of its own, and can go on in another request."""
    usage = CPU_USAGE.get()
    return usage is not None and time.thread_time() > usage.stop_at
