"""Fuzz one reader with atheris: `python -m tests.fuzz TARGET SECONDS`. A crash or a slow input fails it."""

import sys
import tempfile
import time
import zlib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["kockapoker.rules", "kockapoker.sheets", "kockapoker.api"]):
    from kockapoker.app import App
    from kockapoker.http.limits.size_limits import MAX_BODY_BYTES
    from kockapoker.settings import read_settings
    from tests.fuzz.targets import TARGETS

# Instrumented code is several times slower than the server's. Quadratic work on a full body takes far longer.
MAX_CPU_SECONDS = 1.5
ENLARGE_ONE_IN = 50


def enlarged(content):
    """Return the content with one part repeated up to the largest body, since slow inputs are long."""
    choice = zlib.crc32(content) // ENLARGE_ONE_IN
    start = choice % len(content)
    part = content[start : start + 2 ** (choice % 7)]
    return content[:start] + part * ((MAX_BODY_BYTES - len(content)) // len(part)) + content[start:]


def main(name, seconds):
    target = TARGETS[name]
    App(read_settings({"KOCKAPOKER_SCORING_ONLY": "on"})).app_context().push()  # Schemas look up rule sets.

    def run(content):
        target.run(content)
        if content and zlib.crc32(content) % ENLARGE_ONE_IN == 0:
            started = time.process_time()
            target.run(enlarged(content))
            assert time.process_time() - started < MAX_CPU_SECONDS, "This input is slow once it is enlarged."

    folder = Path(tempfile.mkdtemp(prefix=f"kockapoker-fuzz-{name}-"))
    for number, seed in enumerate(target.seeds):
        (folder / f"seed-{number}").write_text(seed, "utf-8")
    options = [f"-max_total_time={seconds}", "-seed=1", "-timeout=30", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([name, str(folder), f"-artifact_prefix={folder}/", *options], run)
    atheris.Fuzz()


main(*sys.argv[1:])
