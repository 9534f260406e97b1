from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import bindparam, insert, select, text, update

from kockapoker.settings import database_url
from kockapoker.store.changes import Listener
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.errors import Conflict
from kockapoker.store.maintenance import purge
from kockapoker.store.migrate import connect, migrate
from kockapoker.store.schema import players
from tests.support.api import code, ok
from tests.support.database import sql
from tests.support.server import wait_until

ADD = insert(players)
RENAME = update(players).where(players.c.id == bindparam("player")).values(name="Renamed")


def player(name):
    return {"id": name, "name": name, "token_hash": name, "created_at": ""}


@pytest.fixture
def open_database():
    opened = []

    def make(url):
        migrate(database_url(url))
        opened.append(Database(database_url(url)))
        return opened[-1]

    yield make
    for db in opened:
        db.close()


def test_sqlite_runs_with_a_write_ahead_log_and_full_sync(tmp_path, open_database):
    db = open_database(f"sqlite:///{tmp_path}/games.db")
    names = ("journal_mode", "synchronous", "foreign_keys", "secure_delete", "fullfsync")
    assert [db.read(text(f"PRAGMA {name}"))[0][0] for name in names] == ["wal", 2, 1, 1, 1]  # 2 means FULL.


@pytest.mark.parametrize(
    "failing",
    [
        Write(ADD, [player("Anna")], may_conflict=True),
        Write(RENAME, [{"player": "nobody"}], may_conflict=True),
    ],
)
def test_a_conflict_writes_nothing(new_database, open_database, failing):
    db = open_database(new_database())
    db.write([Write(ADD, [player("Anna")])])
    with pytest.raises(Conflict):
        db.write([Write(ADD, [player("Béla"), player("Csaba")]), failing])
    db.write([Write(ADD, [player("Dóra")])])
    assert sorted(db.read(select(players.c.name))) == [("Anna",), ("Dóra",)]


@pytest.mark.postgres
def test_a_deadlock_is_a_conflict_and_not_an_outage(postgres, open_database):
    url = postgres.new_database()
    db = open_database(url)
    db.write([Write(ADD, [player("Anna"), player("Béla")])])
    with ThreadPoolExecutor(1) as pool, connect(database_url(url)) as rival:
        rival.exec_driver_sql("BEGIN; SET deadlock_timeout = '60s'")
        rival.execute(RENAME, {"player": "Béla"})
        db.read(text("SELECT set_config('deadlock_timeout', '2s', false)"))
        saving = pool.submit(db.write, [Write(RENAME, [{"player": "Anna"}, {"player": "Béla"}])])
        wait_until(lambda: sql(url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
        rival.execute(RENAME, {"player": "Anna"})
        assert isinstance(saving.exception(), Conflict)


@pytest.mark.postgres
def test_a_read_only_postgresql_is_not_ready(postgres, api_on):
    url = postgres.new_database()
    api = api_on(url)
    table = api.new_game()
    sql(
        url,
        f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on",
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid != pg_backend_pid()",
    )
    ok(api.get(table.path))
    assert code(api.get("/readyz")) == code(table.roll()) == "unavailable"


@pytest.mark.parametrize("moves_before", [1, 2, 3])
def test_changes_are_detected_after_a_purge_has_lowered_the_tick(
    tmp_path, api_on, open_database, moves_before
):
    url = f"sqlite:///{tmp_path}/games.db"
    api = api_on(url)
    for _move in range(moves_before):
        ok(api.new_game().roll())
    changes = Listener(open_database(url), None, set()).changes()
    assert (next(changes), next(changes)) == (None, [])

    purge(database_url(url), "9999", dry_run=False)
    tables = [api.new_game(), api.new_game()]
    for table in tables:
        ok(table.roll())

    heard = next(changes)
    assert heard is None or heard == [table.id for table in tables]
