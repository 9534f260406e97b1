"""The docs' examples run as printed, against a real server with its default limits."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.contract import ROOT
from tests.support.server import COMMAND, Server, free_port

PAGES = {page.name: page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def script(page):
    return "\n".join(re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


def shown_output(page):
    """Return the lines of the blocks that directly follow a shell example. An ellipsis matches anything."""
    blocks = re.findall(
        r"^```\n\n```(?:json|text)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    return [line.strip() for block in blocks for line in block.splitlines() if line.strip()]


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="the examples use curl and jq")
@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if script(page)])
def test_a_pages_examples_run(name, tmp_path):
    with Server(tmp_path, env={"KOCKAPOKER_RATE_LIMITS": ""}) as server:
        commands = script(PAGES[name]).replace("localhost:8000", f"127.0.0.1:{server.port}")
        commands = re.sub(r"\b(5000|8001)\b", str(free_port()), commands)
        (tmp_path / "docs").symlink_to(ROOT / "docs")
        path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", commands],
            cwd=tmp_path,
            env=server.env | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    # curl exits with 0 on an HTTP error. An error is only accepted if the page itself names its code.
    errors = set(re.findall(r'"code":"(\w+)"', server.log))
    assert {code for code in errors if not re.search(f"#.*{code}", commands)} == set(), done.stdout
    patterns = {line: ".*".join(map(re.escape, line.split("…"))) for line in shown_output(PAGES[name])}
    assert [line for line in patterns if not re.search(patterns[line], done.stdout)] == [], done.stdout


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_lead_somewhere(name):
    page = PAGES[name]
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = PAGES["README.md"].read_text("utf-8")
    assert [name for name in PAGES if f"({PAGES[name].relative_to(ROOT)})" not in readme] == ["README.md"]


def test_every_page_that_a_file_names_is_there():
    files = [file for file in ROOT.iterdir() if file.is_file()]
    for top in ("service", "migrations", "openapi", "deploy", "docs", "tests", ".ci"):
        for folder, inner, names in os.walk(ROOT / top):
            inner[:] = set(inner) - {"node_modules", "__pycache__"}
            files += [Path(folder, name) for name in names]
    named = {name.decode() for file in files for name in re.findall(rb"docs/[a-z-]*\.md", file.read_bytes())}
    assert "docs/hosting.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
