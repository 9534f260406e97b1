"""A real, throwaway PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.support.hosting import listens
from tests.support.server import free_port, wait_until


def program(name):
    """Return the path of a server program, which Debian keeps off the PATH."""
    installed = sorted(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3])
    )
    found = str(installed[-1]) if installed else shutil.which(name)
    assert found, f"PostgreSQL's {name} is not installed"
    return found


class Postgres:
    def __init__(self):
        self.port = free_port()
        self._numbers = count(1)
        self.user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="kockapoker-postgres-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb", "-D", "data", "-U", "kockapoker", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"
        )
        self.start()
        return self

    def __exit__(self, *error):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=200"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", mode)

    def new_database(self):
        """Create an empty database, and return its URL."""
        name = f"games{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "kockapoker", name)
        return f"postgresql://kockapoker@127.0.0.1:{self.port}/{name}"

    def _run(self, name, *arguments):
        done = subprocess.run(
            [program(name), *arguments], cwd=self.folder, user=self.user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def pgbouncer(postgres, url, mode="transaction"):
    """Yield the database's URL through a real PgBouncer that has a pool of three connections."""
    port, name = free_port(), url.rpartition("/")[2]
    config = postgres.folder / f"pgbouncer-{port}.ini"
    config.write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=kockapoker\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        f"pool_mode = {mode}\ndefault_pool_size = {3 if mode == 'transaction' else 20}\n"
    )
    command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "--quiet", config]
    with subprocess.Popen(command, user=postgres.user) as process:
        try:
            wait_until(lambda: process.poll() is not None or listens(port))
            yield url.replace(f":{postgres.port}/", f":{port}/")
        finally:
            process.kill()
