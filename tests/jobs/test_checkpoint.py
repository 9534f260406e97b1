"""Erased names leave SQLite's files. tests/durability checks that with a busy server and the commands."""

import pytest

from kockapoker.jobs import checkpoint
from kockapoker.settings import database_url
from kockapoker.store import write_ahead_log
from kockapoker.store.migrate import connect
from tests.support.api import Api
from tests.support.database import files_with
from tests.support.server import wait_until


@pytest.fixture
def live(tmp_path):
    return tmp_path / "games.db"


def register_and_erase(api):
    player = api.register("Titkos Anna")
    assert api.delete(f"/v1/players/{player['id']}", token=player["token"]).status_code == 204


def test_a_long_read_delays_the_checkpoint_but_no_move(open_app, live, monkeypatch):
    monkeypatch.setattr(checkpoint, "_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr(checkpoint, "_RETRY_SECONDS", 0.05)
    app = open_app(f"sqlite:///{live}")
    with connect(database_url(f"sqlite:///{live}")) as reader:
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT * FROM games").all()
        register_and_erase(api := Api(app=app))
        assert not write_ahead_log.truncate(app.db)
        api.new_game().play_turn()
        assert files_with(live, "Titkos") == ["games.db-wal"]
    wait_until(lambda: not files_with(live, "Titkos"))
    app.close()


def test_a_worker_that_stops_before_the_others_leaves_no_name(open_app, live):
    app = open_app(f"sqlite:///{live}")
    with connect(database_url(f"sqlite:///{live}")):
        register_and_erase(Api(app=app))
        app.close()
        assert files_with(live, "Titkos") == []


def test_a_checkpoint_restores_its_connections_timeout(sqlite_db):
    assert write_ahead_log.truncate(sqlite_db)
    with sqlite_db.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 5000
