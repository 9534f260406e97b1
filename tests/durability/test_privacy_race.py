"""A change of `public` that races with a full sheet. On SQLite, writers cannot overlap."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kockapoker.settings import database_url
from kockapoker.store.migrate import connect
from tests.support.api import Api, ok
from tests.support.database import sql
from tests.support.playing import seated
from tests.support.server import wait_until

pytestmark = pytest.mark.postgres

# While the test holds the advisory lock, a request stops between writing the totals and committing.
PAUSE = (
    "CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql "
    "AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(7); RETURN NULL; END'",
    "CREATE TRIGGER pause AFTER INSERT OR UPDATE ON bests EXECUTE FUNCTION pause()",
)
WAITING = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


@pytest.fixture(scope="module")
def paused(postgres, open_app):
    url = postgres.new_database()
    app = open_app(url)
    sql(url, *PAUSE)
    yield Api(app=app), url
    app.close()


@pytest.mark.parametrize("public", [True, False])
@pytest.mark.parametrize("order", [("sheet", "choice"), ("choice", "sheet")], ids=" then ".join)
def test_the_leaderboard_follows_the_choice_whichever_commits_first(paused, order, public):
    api, url = paused
    anna = api.register("Anna", public=not public)
    table, token = seated(api, anna, ruleset="kockapoker_junior"), anna["token"]
    for _round in range(5):
        table.play_turn(token)
    [category] = ok(table.roll(token=token))["turn"]["options"]
    requests = {
        "sheet": lambda: table.write(category, token=token),
        "choice": lambda: api.request("PATCH", f"/v1/players/{anna['id']}", {"public": public}, token),
    }
    with ThreadPoolExecutor(2) as threads, connect(database_url(url)) as connection:
        connection.exec_driver_sql("SELECT pg_advisory_lock(7)")
        sent = []
        for name in order:
            sent.append(threads.submit(requests[name]))
            wait_until(lambda: len(sql(url, WAITING)) == len(sent))
        connection.exec_driver_sql("SELECT pg_advisory_unlock(7)")
        assert [each.result().status_code for each in sent] == [200, 200]
    board = ok(api.get("/v1/leaderboard?ruleset=kockapoker_junior"))["entries"]
    assert [entry["player_id"] for entry in board].count(anna["id"]) == public
