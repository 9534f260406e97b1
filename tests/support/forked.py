"""Processes that start with the package already imported, which saves each of them a second or two."""

import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess, TimeoutExpired

from kockapoker import cli
from kockapoker.api import routes

_ROUTES = [f"{routes.__name__}.{name}" for name in routes.WITH_GAMES + routes.STATELESS]
_IMPORTED_ON_USE = ["uvloop", "sqlalchemy.dialects.postgresql.psycopg", "psycopg"]
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__, *_ROUTES, *_IMPORTED_ON_USE])


class Command:
    """A `kockapoker` command in a session of its own, with the interface of `subprocess.Popen`."""

    def __init__(self, arguments, env, cwd, outputs):
        self._process = FORKS.Process(target=_run, args=[list(map(str, arguments)), env, cwd, outputs])
        self._process.start()
        self.pid = self._process.pid
        self.terminate, self.kill = self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise TimeoutExpired("kockapoker", timeout)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def run_command(arguments, env, cwd=None):
    """Run a `kockapoker` command to its end, and return what `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        status = Command(arguments, env, cwd or Path.cwd(), outputs).wait()
        return CompletedProcess(arguments, status, *(path.read_text("utf-8") for path in outputs))


def _run(arguments, env, cwd, outputs):
    os.setsid()
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    # The fork server has set its own start method, and granian would inherit it for the workers.
    multiprocessing.set_start_method(None, force=True)
    sys.argv = ["kockapoker", *arguments]
    cli.main()
