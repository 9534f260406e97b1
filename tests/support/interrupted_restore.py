"""A restore that is interrupted at a chosen line. This is separate so that new processes can import it."""

import os
import resource
import signal
import sys

from kockapoker.play.restoring import restore
from kockapoker.settings import database_url
from kockapoker.solver.value_tables import ValueTables

SURVIVED = 3  # This exit code says that the step was reached, and did not end the process.


def restore_until(database, backup, step, how):
    """Restore, and call `how` before the `step`-th distinct line of the restore's modules."""
    seen = set()

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.endswith("/restoring.py"):
            return None
        seen.add((frame.f_code.co_filename, frame.f_lineno))
        if len(seen) > step:
            sys.settrace(None)
            how()
        return trace

    sys.settrace(trace)
    restore(database_url(f"sqlite:///{database}"), backup, ValueTables(database.parent))
    sys.exit(0 if len(seen) <= step else SURVIVED)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_within_a_write():
    """Have the kernel kill the process partway through the next large write, inside SQLite or not."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
