"""The CPU time of the running request, which the CPU budget measures and a group commit corrects."""

import time
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class CpuUsage:
    stop_at: float  # This is a value of the thread's CPU clock.
    # This is the CPU time that the thread spent on other requests of a group commit.
    other_requests_seconds: float = 0.0


CPU_USAGE: ContextVar[CpuUsage | None] = ContextVar("cpu_usage", default=None)


def is_time_up() -> bool:
    """Return whether the request has used its CPU time. Unbounded work checks this, and resumes later."""
    usage = CPU_USAGE.get()
    return usage is not None and time.thread_time() > usage.stop_at
