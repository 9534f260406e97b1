"""Runs the sections of docs/generated-clients.md as they are printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.contract import ROOT

PAGE = (ROOT / "docs/generated-clients.md").read_text("utf-8")
NODE_MODULES = ROOT / "tests/contract/node_modules"
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join(
        [str(Path(sys.executable).parent), str(NODE_MODULES / ".bin"), os.environ["PATH"]]
    ),
    "NO_PROXY": "127.0.0.1",
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",  # A short run is faster without the optimising compiler.
    "REDOCLY_TELEMETRY": "off",
    "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true",
}


def run(folder, command, **env):
    """Run a shell command that has to succeed, and return its standard output."""
    done = subprocess.run(
        ["bash", "-ec", command],
        cwd=folder,
        env=ENVIRONMENT | env,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def _commands(text):
    """Return the commands in a text, apart from those that install what CI has already installed."""
    return re.findall(r"^\$ (?!\w+ install )(.*)", text, re.MULTILINE)


class Section:
    """One section of the page, followed in `folder` against the server at `url`."""

    def __init__(self, heading, folder, url):
        assert NODE_MODULES.is_dir(), "run: npm install --no-package-lock --prefix tests/contract"
        introduction, *sections = PAGE.replace("http://localhost:8000", url).split("\n## ")
        [own] = [section for section in sections if section.startswith(f"{heading}\n")]
        self.text, self.folder = introduction + own, folder
        (folder / "node_modules").symlink_to(NODE_MODULES)
        (folder / "package.json").write_text("{}")

    def block(self, language):
        [text] = re.findall(f"^```{language}\n(.*?)^```", self.text, re.DOTALL | re.MULTILINE)
        return text

    def generate(self):
        commands = _commands(self.text)
        assert len(commands) > 1
        run(self.folder, "\n".join(commands))
        return self

    def run_typescript(self, more=""):
        """Compile the example strictly, with `more` appended to it, and return what it prints."""
        (self.folder / "example.ts").write_text(self.block("ts") + more, "utf-8")
        commands = _commands(PAGE.partition("## Run a TypeScript example")[2].partition("\n## ")[0])
        # The shared node_modules has other tools' type declarations, which a reader would not have.
        sources = "--typeRoots none --lib es2022,dom,dom.iterable *.ts"
        return run(self.folder, "\n".join(commands).replace("example.ts", sources))
