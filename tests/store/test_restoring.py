"""`restore`, with all kinds of backups and of replaced databases. tests/durability restores after a crash."""

import shutil
import stat
from itertools import count
from types import SimpleNamespace

import pytest

from kockapoker.play.restoring import restore
from kockapoker.settings import SetupError, database_url
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store import maintenance
from kockapoker.store.migrate import migrate
from tests.support.api import Api, code, ok
from tests.support.contract import ROOT
from tests.support.database import command, contents, error_message, files_with, said, sql, verified_games
from tests.support.forked import FORKS
from tests.support.interrupted_restore import SURVIVED, kill, kill_within_a_write, restore_until
from tests.support.rulesets import verify_events


def url_of(path):
    return f"sqlite:///{path}"


def restore_to(database, backup):
    return restore(database_url(url_of(database)), backup, ValueTables(database.parent))


def erase(api, player):
    assert api.delete(f"/v1/players/{player['id']}", token=player["token"]).status_code == 204


@pytest.fixture(scope="module")
def past(open_app, tmp_path_factory):
    """Return two backups, and the files that a crash left later. The later changes are only in the log."""
    folder = tmp_path_factory.mktemp("past")
    url, monday, tuesday = url_of(folder / "games.db"), folder / "monday.db", folder / "tuesday.db"
    app = open_app(url)
    app.close()  # No job may empty the log.
    api = Api(app=app)
    erased, kept = api.register("Titkos Anna"), api.register("Béla")
    session = ok(api.post(f"/v1/players/{kept['id']}/sessions", token=kept["token"]), 201)["token"]
    shared = api.new_game(["Cili", "Dani"], open_seats=1)
    ok(shared.join(bearer=erased["token"]), 201)
    finished, running, purged = api.new_game(["Emil"]), api.new_game(), api.new_game()
    cancelled = api.new_game(open_seats=1)
    shown = running.play_turn()
    maintenance.backup(database_url(url), monday)
    newcomer = api.register("Titkos Feri")
    maintenance.backup(database_url(url), tuesday)
    sql(url, "PRAGMA wal_checkpoint(TRUNCATE)")

    erase(api, erased), erase(api, newcomer)
    finished.play_out(), ok(cancelled.delete()), running.play_turn(), api.new_game()
    sql(url, "PRAGMA foreign_keys=ON", f"DELETE FROM games WHERE id = '{purged.id}'")
    (crashed := folder / "crashed").mkdir()
    for file in folder.glob("games.db*"):
        shutil.copy(file, crashed)
    app.db.close()
    statuses = dict.fromkeys([shared.id, running.id, purged.id], "playing")
    statuses |= dict.fromkeys([finished.id, cancelled.id], "abandoned")
    return SimpleNamespace(
        monday=monday,
        tuesday=tuesday,
        crashed=crashed,
        erased=erased,
        kept=kept,
        newcomer=newcomer,
        session=session,
        tables=[shared, finished, cancelled],
        running=running,
        shown=shown,
        statuses=statuses,
    )


@pytest.fixture
def live(past, tmp_path):
    return shutil.copytree(past.crashed, tmp_path / "live") / "games.db"


def check_restored(live, past):
    assert {file.name for file in live.parent.iterdir() if not file.name.startswith("before-")} <= {
        "games.db",
        "games.db-lock",
    }
    assert files_with(live, "Titkos") == []
    url = url_of(live)
    assert sql(url, "PRAGMA integrity_check") == [("ok",)]
    assert {game.id: game.status for game in verified_games(url).values()} == past.statuses
    rows = contents(url)
    assert ([row["id"] for row in rows["players"]], rows["sessions"]) == ([past.kept["id"]], [])
    assert {row["player_id"] for row in rows["erasures"]} == {past.erased["id"], past.newcomer["id"]}


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_erasures_and_ended_games_are_carried_over_and_the_rest_is_undone(past, live, api_on):
    found, mode = snapshot(live.parent), live.stat().st_mode
    restored = restore_to(live, past.monday)

    assert (restored.erased_players, restored.abandoned_games, restored.was_damaged) == (1, 2, False)
    assert snapshot(restored.kept_in) == {name: found[name] for name in ("games.db", "games.db-wal")}
    assert (restored.kept_in.parent, stat.S_IMODE(restored.kept_in.stat().st_mode)) == (live.parent, 0o700)
    assert live.stat().st_mode == mode
    check_restored(live, past)
    api = api_on(url_of(live))
    assert code(api.get(f"/v1/players/{past.kept['id']}/games", token=past.session)) == "token_invalid"
    assert past.running.through(api).read() == past.shown
    past.running.through(api).play_turn()
    ok(past.tables[0].through(api).delete())
    for table in past.tables:
        verify_events(table.through(api).read(), table.through(api).events())


def test_an_erasure_outlasts_a_backup_that_lacks_the_player(past, live):
    restore_to(live, past.monday)
    assert restore_to(live, past.tuesday).erased_players == 2
    check_restored(live, past)


def test_a_player_who_has_become_private_stays_private(tmp_path, open_app, api_on):
    live, backup = tmp_path / "games.db", tmp_path / "monday.db"
    api = Api(app=(app := open_app(url_of(live))))
    shy, proud = (api.register(name, public=True) for name in ("Anna", "Béla"))
    table = api.new_game([], open_seats=2)
    table.play_out({ok(table.join(bearer=p["token"]), 201)["seat"]: p["token"] for p in (shy, proud)})
    maintenance.backup(database_url(url_of(live)), backup)
    ok(api.request("PATCH", f"/v1/players/{shy['id']}", {"public": False}, shy["token"]))
    app.close(), app.db.close()

    assert not restore_to(live, backup).was_damaged
    api = api_on(url_of(live))
    assert [entry["name"] for entry in ok(api.get("/v1/leaderboard"))["entries"]] == ["Béla"]
    assert code(api.get(f"/v1/players/{shy['id']}")) == "token_required"


def test_the_kept_files_can_be_restored_with_their_log(past, live, tmp_path):
    latest = contents(url_of(shutil.copytree(past.crashed, tmp_path / "other") / "games.db"))
    restore_to(live, restore_to(live, past.monday).kept_in / "games.db")
    assert contents(url_of(live)) == latest | {"sessions": []}


@pytest.mark.parametrize("is_migrated", [False, True])
def test_over_a_new_database_nobody_is_erased_and_no_game_is_abandoned(past, tmp_path, is_migrated):
    live = tmp_path / "new/games.db"
    if is_migrated:
        migrate(database_url(url_of(live)))
    restored = restore_to(live, past.monday)
    assert (bool(restored.kept_in), restored.was_damaged) == (is_migrated, False)
    assert contents(url_of(live)) == contents(url_of(past.monday)) | {"sessions": []}
    assert stat.S_IMODE(live.stat().st_mode) == 0o600


def overwrite(file, start, length):
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(b"\xa5" * length)


def damage_table(file, name):
    [(page,)] = sql(url_of(file), f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    overwrite(file, (page - 1) * 4096, 4096)


DAMAGE = {
    "header": lambda file: overwrite(file, 0, 100),
    "schema": lambda file: overwrite(file, 100, 3996),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:50_000]),
    "tables": lambda file: (damage_table(file, "games"), damage_table(file, "erasures")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_database_that_cannot_be_read_is_kept_and_replaced(past, live, damage):
    sql(url_of(live), "SELECT 1")  # This merges the log.
    DAMAGE[damage](live)
    found = live.read_bytes()
    restored = restore_to(live, past.monday)
    assert (restored.was_damaged, (restored.kept_in / "games.db").read_bytes()) == (True, found)
    assert sql(url_of(live), "PRAGMA integrity_check") == [("ok",)]
    assert contents(url_of(live)) == contents(url_of(past.monday)) | {"sessions": []}


def test_damage_elsewhere_hides_no_erasure(past, live):
    damage_table(live, "events")
    restore_to(live, past.monday)
    check_restored(live, past)


def test_a_log_without_its_database_is_kept_and_not_applied(past, live):
    live.unlink()
    assert list(snapshot(restore_to(live, past.monday).kept_in)) == ["games.db-wal"]
    assert contents(url_of(live)) == contents(url_of(past.monday)) | {"sessions": []}


@pytest.mark.parametrize("release", ["1.0.0", "1.2.0"])
def test_a_backup_and_a_database_of_earlier_releases_work(tmp_path, release):
    backup = ROOT / "tests/releases" / release / "games.db"
    live, before = shutil.copyfile(backup, tmp_path / "games.db"), snapshot(backup.parent)
    assert restore_to(live, backup)[:2] == (0, 0)
    maintenance.check_ready(database_url(url_of(live)))
    assert verified_games(url_of(live))
    assert snapshot(backup.parent) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        *((damage, "it is damaged") for damage in DAMAGE.values()),
        (lambda file: file.unlink(), "There is no backup at"),
        (lambda file: file.write_bytes(b""), "holds no Kockapóker tables"),
        (lambda file: file.write_text("Anna 215\n" * 100), "is no SQLite file"),
        (lambda file: sql(url_of(file), "UPDATE alembic_version SET version_num = '9999'"), "is newer than"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(past, live, tmp_path, spoil, cause):
    spoil(backup := shutil.copy(past.monday, tmp_path / "backup.db"))
    before = snapshot(live.parent)
    with pytest.raises(SetupError, match=cause):
        restore_to(live, backup)
    assert snapshot(live.parent) == before


def test_the_database_is_no_backup_of_itself(live):
    with pytest.raises(SetupError, match="is the database itself"):
        restore_to(live, live)


@pytest.mark.slow
def test_the_command_says_what_it_could_not_carry_over(past, live):
    sql(url_of(live), "SELECT 1")
    DAMAGE["header"](live)
    assert "private players and ended games may be back" in said(
        command(url_of(live), "restore", past.monday)
    )


@pytest.mark.postgres
def test_postgresql_is_pointed_to_pg_restore(past, postgres):
    assert "use pg_restore" in error_message(command(postgres.new_database(), "restore", past.monday))


@pytest.mark.slow
@pytest.mark.parametrize("how", [kill, kill_within_a_write])
@pytest.mark.parametrize("stride", [12, pytest.param(1, marks=pytest.mark.release)])
def test_a_restore_that_is_killed_at_any_point_is_finished_by_the_next(past, tmp_path, how, stride):
    kills = 0
    for step in count(0, stride):
        live = shutil.copytree(past.crashed, tmp_path / "live") / "games.db"
        process = FORKS.Process(target=restore_until, args=[live, past.monday, step, how])
        process.start()
        process.join()
        if process.exitcode == 0:
            break
        assert process.exitcode < 0 or process.exitcode == SURVIVED
        kills += process.exitcode < 0
        restore_to(live, past.monday)
        check_restored(live, past)
        kept = live.parent.glob("before-restore-*/games.db")
        assert any(past.statuses.keys() != verified_games(url_of(file)).keys() for file in kept)
        shutil.rmtree(live.parent)
    assert kills > 100 // stride
