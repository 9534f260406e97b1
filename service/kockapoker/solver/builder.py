"""Building a table file in a separate process, which has a low priority and exits with the server."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from filelock import Timeout

from kockapoker.rules.rulesets import HouseRules, with_house_rules
from kockapoker.ruleset_files import from_json, to_json
from kockapoker.solver.files import OddsFile, TableFile, ValueTableFile, build_lock

log = logging.getLogger(__name__)

# The pause after a failure grows by this factor, so that a lasting error does not keep a core busy.
_FIRST_PAUSE_SECONDS, _PAUSE_FACTOR, _MAX_PAUSE_SECONDS = 2.0, 4, 3600.0
_NICENESS = 10
_EXIT_WITH_CAUSE = 3  # With this status, the process has printed only a cause that any client may see.
_IS_FULL = "its tables have reached their size limit"


class Builder:
    """Starts and monitors the process that builds one table file. Call `start` from one thread at a time."""

    def __init__(self, file: TableFile) -> None:
        self.file = file
        self.failure: str | None = None  # This is the cause of the last failure, without any path.
        self.next_try = 0.0
        self._pause_seconds = _FIRST_PAUSE_SECONDS

    def start(self) -> None:
        """Start a build in the background, unless any process is building any table in this folder."""
        if time.monotonic() < self.next_try:
            return
        try:
            with ExitStack() as locked:
                locked.enter_context(build_lock(self.file.path.parent).acquire(blocking=False))
                if not self.file.fits_in_folder():
                    advice = "Delete tables that are no longer used, or run `kockapoker build-tables`."
                    self._fail(_IS_FULL, f"{_IS_FULL}. {advice}")
                    return
                arguments = [self._launch(), locked.pop_all()]
                threading.Thread(target=self._watch, args=arguments, name="builder", daemon=True).start()
        except Timeout:
            pass  # The client's next request tries again.
        except OSError as error:
            self._fail(str(error.strerror), str(error))

    def _launch(self) -> subprocess.Popen[bytes]:
        path, rules = self.file.path, self.file.rules
        house_rules = json.dumps(rules.house_rules and vars(rules.house_rules))
        if path.exists():
            log.warning("The coach's table %s is damaged or unreadable. Building it again.", path)
        else:
            log.info("Building the coach's table %s.", path)
        # multiprocessing would fail here, because a server's worker may be a daemon process.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, rules.id, to_json(rules), house_rules, path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )

    def _watch(self, process: subprocess.Popen[bytes], locked: ExitStack) -> None:
        with locked, process:
            assert process.stderr
            error_output = process.stderr.read().decode(errors="replace").strip()
            if process.wait() == _EXIT_WITH_CAUSE:
                self._fail(error_output, error_output)
            elif process.returncode:
                cause = f"its builder ended with status {process.returncode}"
                self._fail(cause, f"{cause}. {error_output}".strip())
            else:
                self.failure, self._pause_seconds = None, _FIRST_PAUSE_SECONDS

    def _fail(self, cause: str, details: str) -> None:
        pause = self._pause_seconds
        self.failure, self.next_try = cause, time.monotonic() + pause
        self._pause_seconds = min(pause * _PAUSE_FACTOR, _MAX_PAUSE_SECONDS)
        log.error("Cannot build the coach's table %s (next try in %d s): %s", self.file.path, pause, details)


def _exit_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is ever sent, so this returns when the server exits.
    os._exit(1)


def _main(ruleset_id: str, definition: str, house_rules: str, path: str) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is meant for the server.
    threading.Thread(target=_exit_with_server, daemon=True).start()
    kind = OddsFile if path.endswith(OddsFile.suffix) else ValueTableFile
    house = json.loads(house_rules)
    file = kind(
        Path(path).parent, with_house_rules(from_json(ruleset_id, definition), house and HouseRules(**house))
    )
    if file.path != Path(path):
        sys.exit("The installed rules are not those of the running server. Restart it.")
    try:
        file.build()
    except OSError as error:
        print(error.strerror, file=sys.stderr)
        sys.exit(_EXIT_WITH_CAUSE)


if __name__ == "__main__":
    _main(*sys.argv[1:])
