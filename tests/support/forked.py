"""Processes that start with the package already imported, which saves each of them a second."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

from kockapoker import cli

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__, "psycopg"])


def run_command(arguments, env, cwd=None):
    """Run a `kockapoker` command in a process of its own, and return what `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as folder:
        outputs, arguments = [Path(folder, "stdout"), Path(folder, "stderr")], list(map(str, arguments))
        process = FORKS.Process(target=_run, args=[arguments, env, cwd or Path.cwd(), outputs])
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(path.read_text("utf-8") for path in outputs))


def _run(arguments, env, cwd, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["kockapoker", *arguments]
    cli.main()
