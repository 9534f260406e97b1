"""kill -9 at any moment. CRASH_KILLS sets the number of kills under load."""

import os
import random

import pytest

from tests.support.api import code, ok
from tests.support.database import sql, verified_games
from tests.support.load import Load
from tests.support.postgres import Postgres
from tests.support.site import Site

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("CRASH_KILLS", "3"))


def test_a_game_killed_in_mid_turn_goes_on_with_the_same_dice(site):
    table = site.api.new_game()
    table.play_turn()
    rolled = ok(table.roll(key="first"))
    dice = rolled["turn"]["dice"]

    site.crash()

    table = table.through(site.other)
    assert table.read() == rolled
    assert code(table.roll()) == "keep_required"
    assert ok(table.roll({"keep": dice[:3]}))["turn"]["dice"][:3] == dice[:3]
    assert code(table.roll({"keep": []})) == "no_rolls_left"
    again = table.roll(key="first")
    assert (ok(again), again.headers["Idempotency-Replayed"]) == (rolled, "true")
    ok(table.write("chance"))
    assert table.play_out()["status"] == "finished"


def test_kills_under_load_lose_no_acknowledged_move_and_play_none_twice(tmp_path, new_database, capsys):
    chance = random.Random(1)
    with Site(tmp_path, new_database()) as site:
        with Load(site.urls) as load:
            for kill in range(KILLS):
                load.wait_for(chance.randrange(40, 160))
                # On PostgreSQL this kills one instance, then the other, then both.
                site.crash(site.servers[kill % 3 : kill % 3 + 1])
        load.check(site.api)
    verified_games(site.database_url)
    assert load.tally["cut off"] > 0
    if site.is_sqlite:
        assert sql(site.database_url, "PRAGMA integrity_check") == [("ok",)]
    if "CRASH_KILLS" in os.environ:
        with capsys.disabled():
            kind = site.database_url.partition(":")[0]
            print(f"\n{kind}: {KILLS} kills, {len(load.games)} games, {dict(load.tally)}")


def test_a_killed_worker_is_replaced_and_leaves_no_lock_behind(site):
    with Load(site.urls, clients=2) as load:
        load.wait_for(20)
        for worker in site.workers():
            worker.kill()
        load.wait_for(20)
    for server in site.servers:
        server.wait_ready()
    load.check(site.api)


@pytest.mark.postgres
def test_a_crash_of_postgresql_under_load_loses_no_acknowledged_move(tmp_path):
    with Postgres() as postgres, Site(tmp_path, postgres.new_database()) as site:
        with Load(site.urls) as load:
            load.wait_for(100)
            postgres.stop("immediate")
            load.wait_for(4, "unavailable")
            postgres.start()
            load.wait_for(20)
        load.check(site.api)
        verified_games(site.database_url)
