"""Running the background jobs in each server process, without letting a connection cross a fork."""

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
        self._is_started = False
        self._pid: int | None = None  # This is the process that runs the jobs.

    def start(self) -> None:
        self._is_started = True
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._pause, after_in_parent=self._resume)
        # uWSGI's master forks without running those hooks, so it must never connect.
        uwsgi = sys.modules.get("uwsgi")
        if not (uwsgi and uwsgi.worker_id() == 0):
            self.resume_after_fork()

    def resume_after_fork(self) -> None:
        """Start the jobs in this process if they are not running yet.

        Every request calls this, so a server's workers run the jobs, while other child processes do not.
        """
        if self._is_started and self._pid != os.getpid():
            with self._lock:
                if self._pid != os.getpid():
                    self._db.reset_after_fork()
                    for job in self._jobs:
                        job.start()
                    self._pid = os.getpid()

    def stop(self) -> None:
        self._pause()
        self._is_started, self._pid = False, None

    def _pause(self) -> None:
        if self._pid == os.getpid():
            for job in self._jobs:
                job.stop()
            self._db.close()

    def _resume(self) -> None:
        if self._pid == os.getpid():
            for job in self._jobs:
                job.start()
