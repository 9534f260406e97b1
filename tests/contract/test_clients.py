"""Clients generated from the document, by the recipes of docs/generated-clients.md."""

import importlib
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.contract import DOCUMENT, ROOT

pytestmark = pytest.mark.tools

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
DOCUMENT_FILE = ROOT / "openapi/openapi.json"


def block(language, url=""):
    page = (ROOT / "docs/generated-clients.md").read_text("utf-8")
    [text] = re.findall(f"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return text.replace("http://localhost:8000", url)


def run(folder, *command):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}  # The generator calls ruff.
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Import a module of the generated Python client."""
    folder = tmp_path_factory.mktemp("python")
    (folder / "client.yaml").write_text(block("yaml"))
    options = ["--config", "client.yaml", "--meta", "none", "--fail-on-warning"]
    assert "WARNING" not in run(
        folder, "openapi-python-client", "generate", "--path", DOCUMENT_FILE, *options
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("NO_PROXY", "127.0.0.1")
        yield lambda name: importlib.import_module(f"kockapoker_client.{name}")


def test_the_python_client_has_every_operation_and_one_type_for_each_choice(generated):
    modules = list(Path(generated("api").__file__).parent.glob("*/[a-z]*.py"))
    assert len(modules) == sum(len(item.keys() - {"parameters"}) for item in DOCUMENT["paths"].values())
    for module in modules:
        assert generated(f"api.{module.parent.name}.{module.stem}").sync_detailed
    assert [name for name in generated("models").__all__ if re.search("Lang$|.Visibility", name)] == []


def test_the_python_client_plays_a_whole_game_and_reads_its_events(generated, client_server, tmp_path):
    (tmp_path / "example.py").write_text(block("python", client_server.url), "utf-8")
    played = runpy.run_path(str(tmp_path / "example.py"))
    game, client, models = played["game"], played["host"], generated("models")
    assert game.status is models.GameStatus.FINISHED
    assert game.winners

    events = generated("api.events.list_events").sync(game.id, client=client, limit=500).events
    assert [event.seq for event in events] == list(range(1, game.version + 1))
    assert isinstance(events[-1], models.FinishedEvent)
    scored = [event for event in events if isinstance(event, models.ScoredEvent)]
    assert len(scored) == 30
    for player in game.players:
        assert sum(event.points for event in scored if event.seat == player.seat) == player.total

    refused = generated("api.turns.throw_dice").sync(game.id, client=client)
    assert refused.code is models.ProblemCode.GAME_OVER
    stream = generated("api.events.stream_events").sync(game.id, client=client)
    assert "event: game" in stream
    sheet = generated("api.sheet_files.get_sheet_pdf").sync(game.id, client=client)
    assert sheet.payload.read().startswith(b"%PDF")


def test_the_typescript_types_compile_strictly_and_the_example_plays(client_server, tmp_path):
    modules = HERE / "node_modules"
    assert modules.is_dir(), "run: npm install --no-package-lock --prefix tests/contract"
    (tmp_path / "node_modules").symlink_to(modules)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "example.ts").write_text(block("ts", client_server.url), "utf-8")
    shutil.copy(HERE / "usage.ts", tmp_path)
    run(tmp_path, modules / ".bin/openapi-typescript", DOCUMENT_FILE, "--output", "kockapoker.d.ts")
    options = ["--strict", "--module", "nodenext", "--target", "es2022"]
    run(tmp_path, modules / ".bin/tsc", *options, "example.ts", "usage.ts")
    assert re.fullmatch(r"1 chance \d+\n2 \w+ \d+\n", run(tmp_path, "node", "example.js"))
