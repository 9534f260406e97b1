"""The operator's commands beside a running server."""

import shutil
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kockapoker.settings import database_url
from kockapoker.store.maintenance import purge
from tests.support.api import Table, code, ok
from tests.support.database import command, said, sql, verified_games
from tests.support.load import Load, check_moves
from tests.support.site import Site

pytestmark = pytest.mark.slow


def test_a_backup_under_load_restores_every_move_acknowledged_before_it(tmp_path):
    live, backup = tmp_path / "games.db", tmp_path / "backups/monday.db"
    backup.parent.mkdir()
    with Site(tmp_path, f"sqlite:///{live}") as site:
        [server] = site.servers
        with Load(site.urls, clients=2) as load:
            load.wait_for(100)
            answered = [(played, played.moves[:]) for played in load.games if played.moves]
            assert said(server.run("backup", backup)) == f"Backed up {live} to {backup}."
        load.check(site.api)
        assert load.tally["unavailable"] == 0
        too_late = site.api.new_game()
        assert list(backup.parent.iterdir()) == [backup]
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600

        # Restore as docs/backups.md describes, and after a crash, which leaves a write-ahead log behind.
        server.kill()
        (tmp_path / "before-restore").mkdir()
        for file in tmp_path.glob("games.db*"):
            shutil.move(file, tmp_path / "before-restore")
        shutil.copy(backup, live)
        server.start()

        assert sql(site.database_url, "PRAGMA integrity_check") == [("ok",)]
        assert sql(site.database_url, "PRAGMA journal_mode") == [("wal",)]
        assert too_late.id not in verified_games(site.database_url)
        for played, moves in answered:
            table = Table(site.api, played.created)
            check_moves(moves, table.events()[: moves[-1].response["version"]])
            last = moves[-1]
            assert ok(table.post(last.part, last.body, token=last.token, key=last.key)) == last.response
            game = table.read()
            tokens = {3: played.player["token"]}
            if game["turn"] and game["turn"]["dice"]:
                ok(table.write(next(iter(game["turn"]["options"])), token=tokens.get(game["turn"]["seat"])))
            assert table.play_out(tokens)["status"] == "finished"


def test_watchers_are_still_woken_after_a_purge(site):
    def check_woken(table):
        # The wait ends long before a watcher would poll. There are many, so that each process has one.
        path = f"{table.path}/events?after={table.created['version']}&wait=20"
        with ThreadPoolExecutor(8) as pool:
            polls = [pool.submit(site.apis[n % 2].get, path) for n in range(8)]
            time.sleep(0.4)
            ok(table.roll())
            for poll in polls:
                assert [event["type"] for event in ok(poll.result())["events"]] == ["rolled"]

    old = site.api.new_game()
    check_woken(old)
    assert said(command(site.database_url, "purge", "--older-than", 0)).startswith("Removed ")
    assert code(site.api.get(old.path)) == "not_found"
    check_woken(site.api.new_game())


def test_play_goes_on_during_a_long_purge(site):
    old_games = (
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000)"
        " INSERT INTO games (id, version, status, updated_at, state, locks)"
        " SELECT 'old' || n, 0, 'finished', '2000', '', '' FROM numbers"
    )
    sql(site.database_url, old_games)
    with Load(site.urls, clients=2) as load:
        load.wait_for(10)
        assert purge(database_url(site.database_url), "2001", dry_run=False)["games"] == 2000
    load.check(site.api)
    assert load.tally["unavailable"] == 0
