import sqlite3
from contextlib import closing

import pytest

from kockapoker.settings import SetupError, database_url
from kockapoker.store.migrate import migrate
from tests.support.api import Api
from tests.support.database import sql
from tests.support.postgres import Postgres


@pytest.mark.postgres
def test_the_primary_is_chosen_among_several_hosts_unless_the_url_says_otherwise(postgres, open_app):
    name = postgres.new_database().rpartition("/")[2]
    with Postgres() as standby:
        sql(
            standby.new_database().replace("/games1", "/postgres"),
            "DROP DATABASE games1",
            f"CREATE DATABASE {name}",
        )
        standby.stop()
        (standby.folder / "data/standby.signal").touch()
        standby.start()
        first, second = f"127.0.0.1:{standby.port}", f"127.0.0.1:{postgres.port}"
        both = f"{first},{second}/{name}"
        is_standby = {
            both: False,
            f"/{name}?host={first}&host={second}": False,
            f"/{name}?host=127.0.0.1,127.0.0.1&port={standby.port},{postgres.port}": False,
            f"{both}?target_session_attrs=any": True,
            f"{first}/{name}": True,
        }
        for address, expected in is_standby.items():
            assert sql(f"postgresql://kockapoker@{address}", "SELECT pg_is_in_recovery()") == [(expected,)]
        with closing(open_app(f"postgresql://kockapoker@{both}")) as app:
            Api(app=app).new_game().play_turn()


def test_an_old_sqlite_is_refused_with_the_version_that_is_needed(tmp_path, monkeypatch):
    existing = f"sqlite:///{tmp_path}/games.db"
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 0))
    migrate(database_url(existing))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(SetupError, match=r"SQLite 3\.35 or later is needed"):
        migrate(database_url(f"sqlite:///{tmp_path}/new.db"))
    assert not (tmp_path / "new.db").exists()
    with pytest.raises(SetupError, match=r"SQLite 3\.35 or later is needed"):
        sql(existing, "SELECT 1")
