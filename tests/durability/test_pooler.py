"""PostgreSQL as hosting providers offer it: behind PgBouncer, and closing idle connections."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from kockapoker.settings import database_url
from kockapoker.store.migrate import connect
from tests.support.api import Api, code, ok
from tests.support.apps import App, Receiver
from tests.support.database import command, said, sql, verified_games, writers_held
from tests.support.postgres import pgbouncer
from tests.support.processes import check_log
from tests.support.server import free_port, wait_until
from tests.support.wire import Call, Stream, bearer

pytestmark = pytest.mark.postgres

WARNING = "notifications don't arrive"


def check_watchers_are_woken(server, api):
    anna = api.register("Anna")
    table = api.new_game(["Béla"], open_seats=1)
    ok(table.join(bearer=anna["token"]), 201)
    with Stream(server, table) as stream:
        next(stream)
        turn = Call(server, f"/v1/players/{anna['id']}/games?my_turn=true&wait=60", bearer(anna["token"]))
        time.sleep(2.5)  # Wait until each of them has been polled once.
        table.play_turn()
        assert [next(stream).name, turn.json()["games"][0]["id"]] == ["rolled", table.id]
        said(server.run("games", "remove", table.id))
        assert list(stream)[-1].name == "game"


def check_nothing_leaks(pooled):
    with ExitStack() as held:
        for _connection in range(3):  # This uses every connection in the pool.
            other = held.enter_context(connect(database_url(pooled))).exec_driver_sql
            other("BEGIN")
            assert other("SHOW lock_timeout").scalar() == "0"
            assert other("SELECT count(*) FROM pg_prepared_statements").scalar() == 0
            assert "kockapoker" not in other("SELECT pg_listening_channels()").scalars().all()


@pytest.mark.release
def test_in_transaction_mode_all_works_and_watchers_are_polled(postgres, make_server):
    url = postgres.new_database()
    with pgbouncer(postgres, url) as pooled, make_server(pooled, workers=1) as server, Api(server.url) as api:
        with ThreadPoolExecutor(6) as tables:
            ended = list(tables.map(lambda _table: api.new_game(["Anna"]).play_out(), range(6)))
        assert [game.status for game in verified_games(url).values()] == [game["status"] for game in ended]
        with Receiver() as receiver:
            app = App(api, pooled, receiver.url)
            table = app.new_game("Anna")
            assert receiver.messages(app, 1)[0]["type"] == "game.turn"
        check_watchers_are_woken(server, api)
        with writers_held(url):
            assert code(table.roll()) == "unavailable"
        # The move did not keep waiting in the database to be saved later.
        assert table.read()["version"] == 2
        assert said(command(pooled, "purge", "--older-than", 0)).startswith("Removed 7 games")
        check_nothing_leaks(pooled)
    assert server.log.count(WARNING) == 1


@pytest.mark.parametrize("way", ["direct", "session mode", "unreachable"])
@pytest.mark.release
def test_notifications_are_used_wherever_they_arrive(postgres, make_server, way):
    url = postgres.new_database()
    listen = {"direct": url, "unreachable": f"postgresql://127.0.0.1:{free_port()}/games"}.get(way, "")
    with (
        pgbouncer(postgres, url, "transaction" if listen else "session") as pooled,
        make_server(pooled, workers=1, LISTEN_URL=listen) as server,
        Api(server.url) as api,
    ):
        check_watchers_are_woken(server, api)
    if way == "unreachable":
        assert server.log.count(WARNING) == 1
    else:
        check_log(server.log)


@pytest.mark.release
def test_writes_go_on_after_postgresql_has_closed_the_idle_connections(postgres, open_app):
    url = postgres.new_database()
    app = open_app(url)
    api = Api(app=app)
    for _time in range(8):
        others = "datname = current_database() AND pid != pg_backend_pid() AND state = 'idle'"
        sql(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
        api.new_game(), api.register("Anna")
    assert len(verified_games(url)) == 8
    app.close()


def test_a_read_that_times_out_behind_a_pooler_is_cancelled_and_not_retried(postgres, open_app):
    url = postgres.new_database()
    waiting = "SELECT pid, query_start FROM pg_stat_activity WHERE datname = current_database() AND "
    waiting += "wait_event_type = 'Lock' AND query LIKE '%%FROM players%%'"
    with pgbouncer(postgres, url) as pooled, ThreadPoolExecutor(1) as thread:
        app = open_app(pooled)
        api, queries = Api(app=app), set()
        path = f"/v1/players/{api.register('Anna', public=True)['id']}"
        with connect(database_url(url)) as other:
            other.exec_driver_sql("BEGIN")
            other.exec_driver_sql("LOCK TABLE players")
            reading = thread.submit(api.get, path)
            wait_until(lambda: queries.update(sql(url, waiting)) or reading.done())
            assert (code(reading.result()), len(queries)) == ("unavailable", 1)
            wait_until(lambda: not sql(url, waiting))
        ok(api.get(path))
        app.close()
