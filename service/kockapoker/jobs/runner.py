"""Runs the background jobs in each process that serves, and keeps connections from crossing a fork."""

import os
import sys
import threading

from kockapoker.jobs.job import Job
from kockapoker.store.db.database import Database


class BackgroundJobs:
    def __init__(self, db: Database, *jobs: Job) -> None:
        self._db = db
        self._jobs = jobs
        self._lock = threading.Lock()
        self._is_wanted = False
        self._pid: int | None = None  # of the process that runs them

    def start(self) -> None:
        self._is_wanted = True
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._pause, after_in_parent=self._resume)
        # uWSGI's master forks without those hooks, so it must never connect.
        uwsgi = sys.modules.get("uwsgi")
        if not (uwsgi and uwsgi.worker_id() == 0):
            self.resume_after_fork()

    def resume_after_fork(self) -> None:
        """Called for each request. So a server's worker runs them, and a host's other children don't."""
        if self._is_wanted and self._pid != os.getpid():
            with self._lock:
                if self._pid != os.getpid():
                    self._db.reset_after_fork()
                    for job in self._jobs:
                        job.start()
                    self._pid = os.getpid()

    def stop(self) -> None:
        self._pause()
        self._is_wanted, self._pid = False, None

    def _pause(self) -> None:
        if self._pid == os.getpid():
            for job in self._jobs:
                job.stop()
            self._db.close()

    def _resume(self) -> None:
        if self._pid == os.getpid():
            for job in self._jobs:
                job.start()
