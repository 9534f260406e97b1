"""When installed outside the checkout, the package includes everything that it needs."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from tests.support.api import Api, ok
from tests.support.contract import DOCUMENT, ROOT
from tests.support.server import Server, environment

pytestmark = pytest.mark.tools


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.release
def test_from_a_git_url_and_from_a_wheel_it_serves_and_plays(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python, command = tmp_path / "venv/bin/python", tmp_path / "venv/bin/kockapoker"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "--python", python]
    for number, source in enumerate([f"git+{ROOT.as_uri()}", wheel]):
        run(*pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", source)
        with Server(tmp_path / f"home{number}", command=[command]) as server, Api(server.url) as api:
            table = api.new_game(["Anna", {"bot": "optimal"}])
            assert table.play_out()["status"] == "finished"
            assert ok(api.get("/v1/rulesets/kockapoker?lang=hu"))["categories"][0]["label"] == "Egyesek"
            for path in (
                "/",
                "/docs",
                "/docs/swagger-ui-bundle.js",
                "/openapi.json",
                f"{table.path}/sheet.pdf",
            ):
                assert api.get(path).status_code == 200
        without_extra = environment(KOCKAPOKER_DATABASE_URL="postgresql://127.0.0.1/games")
        refused = subprocess.run([command, "migrate"], env=without_extra, capture_output=True, text=True)
        assert "postgres extra" in refused.stderr
        run(*pip, "uninstall", "--yes", "kockapoker")


@pytest.mark.release
def test_with_the_lowest_declared_versions_it_plays_and_has_the_same_openapi_document(tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lowest = [re.sub(r">=([^,]+).*", r"==\1", requirement) for requirement in declared]
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python, command = tmp_path / "venv/bin/python", tmp_path / "venv/bin/kockapoker"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *lowest, ROOT)
    assert json.loads(run(command, "openapi")) == DOCUMENT
    with Server(tmp_path / "home", command=[command]) as server, Api(server.url) as api:
        assert api.new_game(["Anna", {"bot": "optimal"}]).play_out()["status"] == "finished"
