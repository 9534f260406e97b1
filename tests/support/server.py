"""A real `kockapoker serve`, on a free port of this machine."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.clients import local_client
from tests.support.forked import Command, run_command

COMMAND = str(Path(sys.executable).with_name("kockapoker"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(**settings):
    """Return this process's environment, without the settings of whoever runs the tests."""
    return {
        name: value for name, value in os.environ.items() if not name.startswith("KOCKAPOKER_")
    } | settings


def command_with_constants(constants):
    """Return the `kockapoker` command with some module constants replaced, by their dotted names.

    The command fails to start if one of the names does not exist, so a rename cannot disable a test.
    """
    patches = [f"patch('kockapoker.{name}', {value!r}).start()" for name, value in constants.items()]
    lines = ["from unittest.mock import patch", "from kockapoker import cli", *patches, "cli.main()"]
    return [sys.executable, "-c", "\n".join(lines)]


def wait_until(condition, seconds=30):
    """Return the condition's first true value. The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "gave up waiting"
        time.sleep(0.03)
    return value


class Server:
    """A server process. Without a `command`, it is forked with the package already imported."""

    def __init__(self, folder, database_url=None, workers=1, env=None, command=()):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.database_url = database_url or f"sqlite:///{self.folder / 'games.db'}"
        self.workers = workers
        self.command = list(command)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_file = self.folder / f"server-{self.port}.log"
        defaults = {
            "KOCKAPOKER_DATABASE_URL": self.database_url,
            "KOCKAPOKER_RATE_LIMITS": "off",
            "KOCKAPOKER_CACHE_DIR": str(self.folder / "cache"),
        }
        self.env = environment(**defaults | (env or {}))
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    @property
    def log(self):
        return self.log_file.read_text()

    def launch(self):
        """Start the server without waiting for it."""
        arguments = ["serve", "--port", str(self.port), "--workers", str(self.workers)]
        if self.command:
            self._spawn([*self.command, *arguments])
        else:
            self.log_file.touch()
            self.process = Command(arguments, self.env, self.folder, [self.log_file] * 2)

    def _spawn(self, command):
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start(self):
        self.launch()
        return self.wait_ready()

    def wait_ready(self):
        try:
            with local_client() as client:
                wait_until(lambda: self._answers(client), 90)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """Send SIGTERM, and return the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        """Send SIGKILL to the server and all its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()  # A process that was just forked may not have its own group yet.
        self.process.wait()

    def run(self, *arguments):
        """Run another `kockapoker` command, with this server's settings."""
        if not self.command:
            return run_command(arguments, self.env, self.folder)
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)

    def _answers(self, client):
        assert self.process.poll() is None, f"the server has ended:\n{self.log}"
        try:
            return client.get(f"{self.url}/healthz").status_code == 200
        except httpx.TransportError:
            return False


class WsgiServer(Server):
    """A third-party WSGI server. `program` is in Python's folder, and `arguments` may contain {port}."""

    program = Path(sys.executable).name
    arguments = ()
    prefix = ""

    def launch(self):
        command = [
            Path(sys.executable).with_name(self.program),
            *(a.format(port=self.port) for a in self.arguments),
        ]
        self.url = f"http://127.0.0.1:{self.port}{self.prefix}"
        self._spawn(command)
