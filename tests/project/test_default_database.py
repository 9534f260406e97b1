"""No command or container creates a database where the operator does not expect one."""

import os
import subprocess

import pytest

from tests.support.contract import ROOT
from tests.support.database import error_message, said
from tests.support.forked import run_command
from tests.support.server import environment


def run_in(folder, *arguments, **settings):
    env = environment(**settings)
    return run_command(arguments, env, folder)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        ("apps create Bot", {}),
        ("apps create Bot", {"KOCKAPOKER_DATABASE_URL": " "}),
        ("games list", {}),
        ("backup monday.db", {}),
    ],
)
def test_a_command_in_the_wrong_folder_creates_nothing(tmp_path, arguments, settings):
    message = error_message(run_in(tmp_path, *arguments.split(), **settings))
    assert f"There is no database at {tmp_path}/kockapoker.db" in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_migrate_and_restore_create_the_default_file(tmp_path):
    for arguments in ("migrate", "apps create Bot", "backup monday.db"):
        said(run_in(tmp_path, *arguments.split()))
    (other := tmp_path / "other").mkdir()
    said(run_in(other, "restore", "../monday.db"))
    assert '"name":"Bot"' in said(run_in(other, "apps", "list"))


@pytest.fixture
def entry_point(tmp_path):
    """Run the entry point with its volume in `tmp_path`, and a `kockapoker` that prints its arguments."""
    assert "KOCKAPOKER_DATABASE_URL=sqlite:////data/games.db " in (ROOT / "Dockerfile").read_text()
    script = (ROOT / "deploy/entrypoint.sh").read_text().replace("/data/games.db", f"{tmp_path}/games.db")
    (tmp_path / "kockapoker").symlink_to("/bin/echo")

    def run(command="serve", **settings):
        env = {
            "PATH": f"{tmp_path}{os.pathsep}{os.defpath}",
            "KOCKAPOKER_DATABASE_URL": f"sqlite:///{tmp_path}/games.db",
            "DATABASE_URL": "postgresql://anna:hunter2@127.0.0.1/games",
        }
        arguments = ["sh", "-c", script, "entrypoint.sh", command]
        return subprocess.run(arguments, env=env | settings, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("scoring_only", ["", "off", "0", "none"])
def test_the_container_refuses_a_new_sqlite_file_beside_a_platforms_database(entry_point, scoring_only):
    message = error_message(entry_point(KOCKAPOKER_SCORING_ONLY=scoring_only))
    assert "set KOCKAPOKER_DATABASE_URL" in message
    assert "migrate" in message
    assert "hunter2" not in message


def test_the_container_serves_when_the_operator_has_chosen(entry_point, tmp_path):
    choices = [{"DATABASE_URL": ""}, {"KOCKAPOKER_DATABASE_URL": "postgresql://127.0.0.1/games"}]
    choices += [{"KOCKAPOKER_SCORING_ONLY": value} for value in ("on", " True ", "YES", "1")]
    for settings in choices:
        assert said(entry_point(**settings)) == "serve --port 8000"
    assert said(entry_point("migrate")) == "migrate"
    (tmp_path / "games.db").touch()
    assert said(entry_point()) == "serve --port 8000"
