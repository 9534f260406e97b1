"""The database is full, stopped or locked, and then comes back."""

import errno
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from itertools import repeat
from pathlib import Path

import psutil
import pytest

from kockapoker.settings import database_url
from kockapoker.store.db.database import Database
from tests.support.api import Api, code, ok
from tests.support.database import sql, verified_games, writers_held
from tests.support.postgres import Postgres
from tests.support.processes import check_log, database_of
from tests.support.server import Server, wait_until
from tests.support.site import Site
from tests.support.wire import Call, bearer

pytestmark = pytest.mark.slow


def check_unavailable(response):
    assert (response.status_code, code(response)) == (503, "unavailable")
    assert int(response.headers["Retry-After"]) > 0


def roll_or_score(table, game):
    key = f"after-{game['version']}"
    if game["turn"]["dice"] is None:
        return table.roll(key=key)
    return table.write(next(iter(game["turn"]["options"])), key=key)


def check_outage(site, outage, readiness_sees_it=True):
    table = site.api.new_game([f"Guest {number}" for number in range(20)])
    game = table.read()
    with site.other.http.stream("GET", f"{table.path}/stream") as stream:
        lines = stream.iter_lines()
        assert "event: game" in lines
        clocked = site.api.new_game(turn_seconds=2)
        with outage:
            # A few moves may still fit into pages that the database has.
            while (response := roll_or_score(table, game)).is_success:
                game = response.json()
            check_unavailable(response)
            for api in site.apis:
                assert ok(api.get("/v1/scores?dice=22316"))["points"]["twos"] == 4
                ok(api.get("/healthz"))
                if readiness_sees_it:
                    wait_until(lambda api=api: api.get("/readyz").status_code == 503)
                    check_unavailable(api.post("/v1/games", {"players": ["Anna"]}))
                    check_unavailable(api.post("/v1/players", {"name": "Anna"}))
            deadline = datetime.fromisoformat(clocked.created["turn"]["deadline"])
            time.sleep(max(0, deadline.timestamp() + 0.3 - time.time()))

        wait_until(lambda: "timed_out" in site.api.get(f"{clocked.path}/events").text)
        wait_until(lambda: clocked.delete().is_success)
        for api in site.apis:
            wait_until(lambda api=api: api.get("/readyz").is_success)
        assert table.read() == game
        # The second move comes when the stream is idle again, so only a working feed can announce it.
        seen = []
        for _move in range(2):
            game = ok(roll_or_score(table, game))
            give_up = time.monotonic() + 30
            while (line := next(lines)) != f"id: {game['version']}-game":
                assert time.monotonic() < give_up, "the stream was not woken"
                if line.removeprefix("id: ").isdigit():
                    seen.append(int(line.removeprefix("id: ")))
            time.sleep(0.6)
    assert seen == list(range(table.created["version"] + 1, game["version"] + 1))
    assert verified_games(site.database_url)[table.id].version == game["version"]


@pytest.fixture
def small_disk():
    """Mount a small disk outside pytest's folder, which PostgreSQL's user may not enter."""
    with tempfile.TemporaryDirectory(prefix="kockapoker-disk-") as folder:
        mounting = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", folder], check=False)
        if mounting.returncode:
            pytest.skip("mounting a tmpfs needs root")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, check=_is_no_space):
        file.writelines(repeat(bytes(4096)))
    yield
    ballast.unlink()


def _is_no_space(error):
    return error.errno == errno.ENOSPC


@pytest.mark.tools
def test_a_full_disk_under_sqlite_is_survived(tmp_path, small_disk):
    with Site(tmp_path, f"sqlite:///{small_disk}/games.db") as site:
        check_outage(site, filled(small_disk))
        assert "disk is full" in site.servers[0].log


@pytest.mark.tools
@pytest.mark.postgres
@pytest.mark.release
def test_a_full_disk_under_postgresqls_tables_is_survived(tmp_path, small_disk):
    with Postgres() as postgres:
        space = small_disk / "space"
        space.mkdir()
        shutil.chown(space, postgres.folder.owner())
        url = postgres.new_database()
        sql(url, f"CREATE TABLESPACE small LOCATION '{space}'", "CREATE DATABASE small TABLESPACE small")
        with Site(tmp_path, url.rpartition("/")[0] + "/small") as site:
            # The readiness check's one row still fits into its page.
            check_outage(site, filled(small_disk), readiness_sees_it=False)
            assert "No space left" in site.servers[0].log


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="this system cannot limit another process")
@pytest.mark.release
def test_the_service_survives_when_no_file_can_be_written_not_even_the_log(tmp_path):
    @contextmanager
    def limited(workers):
        soft, hard = workers[0].rlimit(psutil.RLIMIT_FSIZE)
        for worker in workers:
            worker.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
        yield
        for worker in workers:
            worker.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))

    with Site(tmp_path, f"sqlite:///{tmp_path}/games.db") as site:
        wait_until(lambda: sum(map(_has_database_open, site.workers())) == 2)
        check_outage(site, limited(site.workers()))


def _has_database_open(worker):
    return any(file.path.endswith("-wal") for file in worker.open_files())


@pytest.mark.postgres
def test_a_stopped_postgresql_is_survived(tmp_path):
    @contextmanager
    def stopped():
        postgres.stop()
        check_unavailable(site.api.get("/v1/games"))
        yield
        postgres.start()

    with Postgres() as postgres, Site(tmp_path, postgres.new_database()) as site:
        check_outage(site, stopped())


@pytest.mark.postgres
@pytest.mark.release
def test_a_postgresql_that_hangs_with_its_connections_open_is_survived(tmp_path):
    with Postgres() as postgres, Site(tmp_path, postgres.new_database()) as site:
        table = site.api.new_game()
        parent = psutil.Process(postgres.pid)
        parent.suspend()
        frozen = [parent, *parent.children()]
        try:
            for process in frozen:
                process.suspend()
            check_unavailable(table.roll())
            ok(site.api.get("/v1/scores?dice=22316"))
        finally:
            for process in frozen:
                process.resume()
        wait_until(lambda: table.roll(key="again").is_success)
        assert table.read()["version"] == table.created["version"] + 1


@pytest.mark.postgres
@pytest.mark.release
def test_a_worker_that_dies_while_postgresql_is_down_is_replaced(tmp_path):
    with Postgres() as postgres, Server(tmp_path, postgres.new_database()) as server:
        postgres.stop()
        [worker] = psutil.Process(server.process.pid).children()
        worker.kill()
        wait_until(lambda: not worker.is_running())
        with Api(server.wait_ready().url) as api:
            check_unavailable(api.get("/v1/games"))
            postgres.start()
            api.new_game().play_turn()


def test_a_database_locked_by_another_program_refuses_moves_and_still_serves_reads(site):
    table = site.api.new_game()
    before = table.read()
    with ThreadPoolExecutor(1) as pool, writers_held(site.database_url):
        waiting = pool.submit(table.roll, key="first")
        time.sleep(0.3)
        assert table.read() == before
        ok(site.api.get("/v1/scores?dice=22316"))
        assert not waiting.done()
        check_unavailable(waiting.result())
    assert table.read() == before
    assert "Idempotency-Replayed" not in table.roll(key="first").headers
    assert table.read()["version"] == before["version"] + 1


@pytest.mark.postgres
def test_an_instance_frozen_in_mid_save_does_not_hold_its_game_for_ever(postgres, open_app):
    url = postgres.new_database()
    table = Api(app=open_app(url)).new_game()
    frozen = Database(database_url(url))
    connection = frozen.engine.raw_connection()
    connection.driver_connection.execute("BEGIN; UPDATE games SET version = version + 1")
    wait_until(lambda: table.roll(key="first").is_success)
    assert table.read()["version"] == table.created["version"] + 1
    connection.invalidate()
    frozen.close()


@pytest.mark.postgres
def test_locked_games_on_postgresql_do_not_block_other_games(make_server, postgres):
    with make_server(postgres.new_database(), workers=1) as server, Api(server.url) as api:
        locked, free = [api.new_game() for _game in range(3)], [api.new_game() for _game in range(20)]

        def roll(table):
            return Call(server, f"{table.path}/turns/current/rolls", bearer(table.host), "POST")

        with database_of(server) as database:
            for table in locked:
                database.exec_driver_sql("SELECT 1 FROM games WHERE id = %s FOR UPDATE", (table.id,))
            waiting = [roll(table) for table in locked]
            assert [move.json()["version"] for move in list(map(roll, free))] == [3] * len(free)
            assert not any(move.is_answered for move in waiting)
        assert [move.json()["version"] for move in waiting] == [3] * len(locked)
    check_log(server.log)
