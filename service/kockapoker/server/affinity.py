"""CPU affinity. A worker's threads take turns at the GIL, which is cheaper if they share a core's caches."""

import os
import socket
import sys
from contextlib import suppress


def pin_to_own_core(workers: int) -> None:
    """Keep this worker and its later threads on one core, if there is exactly one worker for each core.

    With fewer workers, several servers on one machine would all choose the same cores.
    """
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == workers:
        for core in cores:
            # An abstract socket is a lock that ends with its process, so a new worker gets the free core.
            with suppress(OSError), socket.socket(socket.AF_UNIX) as lock:
                lock.bind(f"\0kockapoker {os.getppid()} core {core}")
                os.sched_setaffinity(0, {core})
                lock.detach()
                return
