"""The steps of docs/developing.md, followed in a scratch copy."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.api import Api, code, ok
from tests.support.contract import ROOT
from tests.support.server import COMMAND, Server, environment

pytestmark = pytest.mark.tools

PAGE = (ROOT / "docs/developing.md").read_text("utf-8")
BIN = Path(sys.executable).parent


@pytest.fixture
def copy(tmp_path):
    for folder in ("service", "migrations", "openapi", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_modules"))
    for file in ("pyproject.toml", "Makefile", "CHANGELOG.md"):
        shutil.copy(ROOT / file, tmp_path)
    if (ROOT / ".mypy_cache").is_dir():  # With the cache, mypy need not read every library again.
        shutil.copytree(ROOT / ".mypy_cache", tmp_path / ".mypy_cache")
    return tmp_path


def run(copy, *command, fails=False):
    env = environment(PYTHONPATH=str(copy / "service"))
    done = subprocess.run(list(map(str, command)), cwd=copy, env=env, capture_output=True, text=True)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout


def change(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def test_a_resource_with_a_table_is_added_as_the_page_says(copy):
    package = copy / "service/kockapoker"
    run(copy, BIN / "alembic", "upgrade", "head")
    before = run(copy, BIN / "alembic", "current")
    for name, text in re.findall(r"^```python\n# (\S+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        with (package / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{text}" if file.tell() else text)
    run(copy, BIN / "alembic", "check", fails=True)
    run(copy, "make", "--assume-old=.venv/ci", f"BIN={BIN}", "migration", "NAME=Add notes")
    change(package / "api/routes/__init__.py", "WITH_GAMES = [\n", 'WITH_GAMES = [\n    "notes",\n')
    run(copy, "make", "--assume-old=.venv/run", f"BIN={BIN}", "openapi")
    assert "addNote" in (copy / "openapi/openapi.json").read_text("utf-8")
    openapi_tests = ["tests/api/test_openapi.py", "tests/releases/test_compatibility.py"]
    run(copy, BIN / "pytest", "-q", "-m", "not postgres", *openapi_tests)

    env = {"PYTHONPATH": str(copy / "service")}
    with (
        Server(copy, f"sqlite:///{copy}/kockapoker.db", env=env, command=[COMMAND]) as server,
        Api(server.url) as api,
    ):
        anna = api.register("Anna")
        path = f"/v1/players/{anna['id']}/notes"
        note = ok(api.post(path, {"text": "Két pár"}, token=anna["token"]), 201)
        assert (
            ok(api.get(path, token=anna["token"]))["notes"]
            == [note]
            == [{"id": note["id"], "text": "Két pár"}]
        )
        assert code(api.get(path)) == "token_required"
        assert code(api.get(path, token=api.register("Béla")["token"])) == "not_allowed"
        documented = ok(api.get("/openapi.json"))["paths"]["/v1/players/{player_id}/notes"]
        assert documented["post"]["operationId"] == "addNote"
        assert api.delete(f"/v1/players/{anna['id']}", token=anna["token"]).status_code == 204
    assert run(copy, BIN / "alembic", "current") == f"{int(before[:4]) + 1:04} (head)\n"
    for check in (
        ["alembic", "check"],
        ["ruff", "check"],
        ["ruff", "format", "--check", "service", "migrations"],
        ["mypy"],
    ):
        run(copy, BIN / check[0], *check[1:])


def test_mypy_names_every_place_that_a_new_event_type_needs_and_a_misspelt_key(copy):
    def places():
        errors = re.findall(
            r"^service/kockapoker/(\S+?):\d+: error", run(copy, BIN / "mypy", fails=True), re.M
        )
        return set(errors)

    types = copy / "service/kockapoker/rules/event_types.py"
    change(
        types, "Event = (\n", 'class Waved(BaseEvent):\n    type: Literal["waved"]\n\n\nEvent = Waved | (\n'
    )
    change(copy / "service/kockapoker/documents/games.py", '"rematch_id": game', '"rematch": game')
    change(copy / "service/kockapoker/rules/seating.py", '"fill_with": setup', '"fill": setup')
    rules = {"rules/events.py", "rules/turns.py", "rules/erasure.py", "rules/audit.py"}
    assert places() == rules | {"documents/games.py", "rules/seating.py"}
