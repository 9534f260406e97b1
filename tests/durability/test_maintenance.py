"""The operator's commands beside a running server."""

import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kockapoker.settings import database_url
from kockapoker.store.maintenance import purge
from kockapoker.store.migrate import connect
from tests.support.api import Api, Table, code, ok
from tests.support.database import command, contents, error_message, files_with, said, sql, verified_games
from tests.support.load import Load, check_moves
from tests.support.server import Server, command_with_constants, wait_until
from tests.support.site import Site

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("log_mb", [5, pytest.param(100, marks=pytest.mark.release)])
def test_a_backup_under_load_is_restored_after_a_crash_with_a_large_log(tmp_path, log_mb):
    live, backup = tmp_path / "games.db", tmp_path / "backups/monday.db"
    url, log = f"sqlite:///{live}", tmp_path / "games.db-wal"
    backup.parent.mkdir()
    with Site(tmp_path, url) as site:
        [server] = site.servers
        player, idle = site.api.register("Titkos Anna"), site.api.new_game(["Béla", "Cili"], open_seats=1)
        ok(idle.join(bearer=player["token"]), 201)
        ended = site.api.new_game(["Dani"])
        with pytest.raises(InterruptedError), Load(site.urls, clients=2) as load:  # noqa: PT012
            load.wait_for(40)
            answered = [(played, played.moves[:]) for played in load.games if played.moves]
            assert said(server.run("backup", backup)) == f"Backed up {live} to {backup}."
            with connect(database_url(url)) as reader:  # A long read prevents checkpoints.
                reader.exec_driver_sql("BEGIN")
                reader.exec_driver_sql("SELECT count(*) FROM games").all()
                assert site.api.delete(f"/v1/players/{player['id']}", token=player["token"]).is_success
                ended.play_out(), site.api.new_game()
                wait_until(lambda: log.stat().st_size > log_mb * 1e6, 300)
                assert load.tally["unavailable"] == 0
                server.kill()
                # Closing the reader merges the log, so save the files as the crash left them.
                subprocess.run(["cp", *tmp_path.glob("games.db*"), backup.parent], check=True)
            raise InterruptedError  # This stops the clients in mid-game.
        for file in backup.parent.glob("games.db*"):
            file.replace(tmp_path / file.name)
        assert list(backup.parent.iterdir()) == [backup]
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600

        printed = said(server.run("restore", backup))

        assert "Erased 1 player again" in printed
        assert "including revocations" in printed
        [kept] = tmp_path.glob("before-restore-*")
        assert str(kept) in printed
        assert (kept / log.name).stat().st_size > log_mb * 1e6
        assert files_with(live, "Titkos") == []
        assert sql(url, "PRAGMA integrity_check") == [("ok",)]
        assert sql(url, "PRAGMA journal_mode") == [("wal",)]
        games, saved, lost = (
            verified_games(f"sqlite:///{file}") for file in (live, backup, kept / live.name)
        )
        assert games.keys() == saved.keys() < lost.keys()
        for game_id, game in saved.items():
            if lost[game_id].is_over and not game.is_over:
                assert (games[game_id].status, games[game_id].seats) == ("abandoned", game.seats)
            elif game_id != idle.id:
                assert games[game_id] == game

        server.start()
        assert code(site.api.get(f"/v1/players/{player['id']}")) == "not_found"
        assert ended.read()["status"] == "abandoned"
        idle.play_turn()
        for played, moves in answered:
            table, last = Table(site.api, played.created), moves[-1]
            check_moves(moves, table.events()[: last.response["version"]])
            assert ok(table.post(last.part, last.body, token=last.token, key=last.key)) == last.response


def test_restore_and_copy_database_change_nothing_beside_an_idle_server(tmp_path):
    with Server(tmp_path) as server, Api(server.url) as api:
        said(server.run("backup", "monday.db"))
        table = api.new_game()
        before = contents(server.database_url), set(tmp_path.iterdir())
        for arguments in (["restore", "monday.db"], ["copy-database", "sqlite:///copy.db"]):
            assert "is in use. Stop the service" in error_message(server.run(*arguments))
        assert (contents(server.database_url), set(tmp_path.iterdir())) == before
        table.play_turn()


def test_removed_names_leave_sqlites_files_while_two_workers_are_busy(tmp_path):
    def check_gone(name, remove):
        assert files_with(live, name)
        remove()
        wait_until(lambda: not files_with(live, name))

    live, often = tmp_path / "games.db", command_with_constants({"jobs.checkpoint._INTERVAL_SECONDS": 0.3})
    with Server(tmp_path, workers=2, command=often) as server, Api(server.url) as api:
        anna, bela, cili = (api.register(f"Titkos {name}") for name in ("Anna", "Béla", "Cili"))
        for player in (anna, bela):
            table = api.new_game(["Guest"], open_seats=1)
            ok(table.join(bearer=player["token"]), 201)
            table.play_turn()
        removed, purged = api.new_game(["Titkos Dani"]), api.new_game(["Titkos Emil"])
        sql(server.database_url, f"UPDATE games SET updated_at = '2000' WHERE id = '{purged.id}'")
        with Load([server.url], clients=1) as load:
            check_gone(anna["name"], lambda: api.delete(f"/v1/players/{anna['id']}", token=anna["token"]))
            renaming = "PATCH", f"/v1/players/{cili['id']}", {"name": "Fox"}, cili["token"]
            check_gone(cili["name"], lambda: ok(api.request(*renaming)))
            check_gone(bela["name"], lambda: said(server.run("players", "erase", bela["id"])))
            check_gone("Titkos Dani", lambda: said(server.run("games", "remove", removed.id)))
            check_gone("Titkos Emil", lambda: said(server.run("purge", "--older-than", 1)))
        assert load.tally["unavailable"] == 0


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


@pytest.mark.release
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
