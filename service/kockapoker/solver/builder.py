"""Building a table file in a separate process, which has a low priority and exits with the server."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from kockapoker.rules.rulesets import read_rules
from kockapoker.solver.files import OddsFile, TableFile, ValueTableFile

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE = 2.0  # A persistent error must not cost a process and a log line per request.
_NICENESS = 10


class Builder:
    """Starts and monitors the process that builds one table file. Call `start` from one thread at a time."""

    def __init__(self, file: TableFile) -> None:
        self.file = file
        self.has_failed = False
        self._next_try = 0.0
        self._watcher: threading.Thread | None = None

    def start(self) -> None:
        """Start a build in the background, unless any worker's process is already building this file."""
        if (self._watcher and self._watcher.is_alive()) or time.monotonic() < self._next_try:
            return
        try:
            process = None if self.file.is_being_built() else self._launch()
        except OSError as error:
            self._fail(str(error))
            return
        self.has_failed = False
        if process:
            self._watcher = threading.Thread(target=self._watch, args=[process], name="builder", daemon=True)
            self._watcher.start()

    def _launch(self) -> subprocess.Popen[bytes]:
        path, rules = self.file.path, self.file.rules
        house_rules = json.dumps(rules.house_rules and vars(rules.house_rules))
        if path.exists():
            log.warning("The coach's table %s is damaged or unreadable. Building it again.", path)
        else:
            log.info("Building the coach's table %s.", path)
        # multiprocessing would fail here, because a server's worker may be a daemon process.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, rules.id, house_rules, path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        with process:
            assert process.stderr
            error_output = process.stderr.read().decode(errors="replace").strip()
            if process.wait():
                self._fail(f"its builder ended with status {process.returncode}. {error_output}".strip())

    def _fail(self, cause: str) -> None:
        self.has_failed = True
        self._next_try = time.monotonic() + _PAUSE_AFTER_FAILURE
        log.error("Cannot build the coach's table %s: %s", self.file.path, cause)


def _exit_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is ever sent, so this returns when the server exits.
    os._exit(1)


def _main(ruleset: str, house_rules: str, path: str) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is meant for the server.
    threading.Thread(target=_exit_with_server, daemon=True).start()
    kind = OddsFile if path.endswith(OddsFile.suffix) else ValueTableFile
    file = kind(Path(path).parent, read_rules(ruleset, json.loads(house_rules)))
    if file.path != Path(path):
        sys.exit("The installed rules are not those of the running server. Restart it.")
    file.build()


if __name__ == "__main__":
    _main(*sys.argv[1:])
