"""The base class of background jobs. A job is a thread that can be stopped and restarted."""

import logging
import threading
from abc import ABC, abstractmethod

from kockapoker.rules.errors import Unavailable

log = logging.getLogger(__name__)

_ERROR_BACKOFF_SECONDS = 5


class Job(ABC):
    def __init__(self, name: str, pause_seconds: float) -> None:
        self._name = name
        self._pause_seconds = pause_seconds
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._stopping.set()  # Two threads that fork at once both restart the job, so stop any earlier run.
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[self._stopping], name=self._name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(timeout=0.5)

    @abstractmethod
    def work(self, stopping: threading.Event) -> None:
        """Do one round of work. This is called after each pause."""

    def _run(self, stopping: threading.Event) -> None:
        while not stopping.wait(self._pause_seconds):
            try:
                self.work(stopping)
            except Unavailable:
                pass  # The database is down, and the work can wait for the next round.
            except Exception:
                log.exception("The %s failed", self._name)
                stopping.wait(_ERROR_BACKOFF_SECONDS)
