"""copy-database, pg_dump, and what backup refuses. tests/durability backs up a running server."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from kockapoker.settings import SetupError, database_url
from kockapoker.store import maintenance
from kockapoker.store.migrate import migrate
from tests.support.api import ok
from tests.support.database import command, contents, error_message, said, sql, verified_games
from tests.support.postgres import program
from tests.support.sample import AppSample, Sample, WebAppSample


@pytest.fixture
def source(tmp_path):
    url = f"sqlite:///{tmp_path}/games.db"
    migrate(database_url(url))
    return url


def copy(source, target):
    return maintenance.copy(database_url(source), database_url(target))


@pytest.mark.slow
def test_a_copy_there_and_back_contains_everything_and_play_continues(
    tmp_path, source, new_database, api_on, open_app
):
    of_app, of_web_app = AppSample(open_app, source), WebAppSample(open_app, source, tmp_path)
    sample, there, back = Sample(api_on(source)), new_database(), f"sqlite:///{tmp_path}/back.db"
    erased = (api := api_on(source)).register("Emil")
    assert api.delete(f"/v1/players/{erased['id']}", token=erased["token"]).is_success
    api_on.close_all()
    rows = contents(source)
    assert all(rows.values()), "the sample has to fill every table"

    line = said(command(source, "copy-database", there.replace("kockapoker@", "kockapoker:hunter2@")))
    assert line.startswith(f"Copied 5 games, {len(rows['events'])} events, 3 players to ")
    assert "hunter2" not in line
    copy(there, back)

    assert contents(source) == contents(there) == contents(back) == rows
    for url in (there, back):
        sample.check_play_goes_on(api := api_on(url))
        of_app.check_play_goes_on(api, url), of_web_app.check_play_goes_on(api)


def between_batches(monkeypatch, action):
    pages = maintenance._pages

    def interrupted(connection, name):
        for page in pages(connection, name):
            action()
            yield page

    monkeypatch.setattr(maintenance, "_ROWS_PER_BATCH", 5)
    monkeypatch.setattr(maintenance, "_pages", interrupted)


def test_nobody_can_write_to_sqlite_during_a_copy(source, new_database, api_on, monkeypatch):
    def write():
        other = sqlite3.connect(database_url(source).database, timeout=0)
        with closing(other), pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
            other.execute("DELETE FROM games")
        refusals.append(refusal)

    table, target, refusals = api_on(source).new_game(), new_database(), []
    for _turn in range(5):
        table.play_turn()
    api_on.close_all()
    between_batches(monkeypatch, write)
    copy(source, target)
    assert len(refusals) > 3
    assert contents(target) == contents(source)


@pytest.mark.postgres
@pytest.mark.parametrize("change", ["move", "rename", "registration", "removal"])
def test_a_copy_fails_if_postgresql_changes_meanwhile(source, postgres, api_on, monkeypatch, change):
    api = api_on(url := postgres.new_database())
    table, anna = api.new_game(), api.register("Anna")
    changes = {
        "move": table.play_turn,
        "rename": lambda: ok(
            api.request("PATCH", f"/v1/players/{anna['id']}", {"name": "Fox"}, anna["token"])
        ),
        "registration": lambda: api.register("Béla"),
        "removal": lambda: sql(url, "DELETE FROM games"),
    }
    between_batches(monkeypatch, changes[change])
    with pytest.raises(SetupError, match="changed during the copy"):
        copy(url, source)
    assert not any(contents(source).values())

    monkeypatch.undo()
    between_batches(monkeypatch, lambda: ok(api.get("/readyz")))
    copy(url, source)
    assert contents(source) == contents(url)


@pytest.mark.slow
def test_a_target_that_is_not_empty_is_refused_and_left_alone(source, own_api, api_on):
    api_on(source).new_game()
    api_on.close_all()
    own_api.register("Anna")
    before = contents(own_api.database_url)
    assert "is not empty" in error_message(command(source, "copy-database", own_api.database_url))
    assert contents(own_api.database_url) == before
    with pytest.raises(SetupError, match="is the source"):
        copy(own_api.database_url, own_api.database_url)


def test_a_copy_that_fails_names_the_faulty_side_and_leaves_the_target_empty(source, new_database, api_on):
    api_on(source).new_game()
    api_on.close_all()
    sql(source, "DROP TABLE stats")
    target = new_database()
    with pytest.raises(SetupError, match=f"{database_url(source).database}: no such table: stats"):
        copy(source, target)
    assert not any(contents(target).values())


@pytest.mark.slow
def test_a_wrong_target_url_is_explained(source):
    line = error_message(command(source, "copy-database", "mysql://anna:hunter2@127.0.0.1/games"))
    assert (
        line == "kockapoker: The target's URL: start the URL with sqlite:// or postgresql://, not mysql://."
    )


def test_a_missing_database_is_named_and_not_created(tmp_path):
    url = database_url(f"sqlite:///{tmp_path}/typo.db")
    for work in (
        lambda: maintenance.backup(url, tmp_path / "backup.db"),
        lambda: maintenance.copy(url, database_url(f"sqlite:///{tmp_path}/copy.db")),
        lambda: maintenance.purge(url, "9999", dry_run=False),
    ):
        with pytest.raises(SetupError, match=f"There is no database at {url.database}"):
            work()
    assert list(tmp_path.iterdir()) == []


def test_a_source_without_tables_asks_for_migrate(source, new_database):
    url = new_database()
    sql(url, "SELECT 1")
    with pytest.raises(SetupError, match="Run `kockapoker migrate` first"):
        copy(url, source)


@pytest.mark.slow
def test_a_backup_overwrites_nothing(tmp_path, source):
    (tmp_path / "old.db").write_text("last week's")
    assert "old.db exists already" in error_message(command(source, "backup", tmp_path / "old.db"))
    assert (tmp_path / "old.db").read_text() == "last week's"


def test_a_backup_that_fails_names_the_cause_and_leaves_no_file(tmp_path, source):
    with pytest.raises(SetupError, match="No such file or directory"):
        maintenance.backup(database_url(source), tmp_path / "missing/backup.db")
    (tmp_path / "notes").write_text("Anna 215\n" * 100)
    before = set(tmp_path.iterdir())
    with pytest.raises(SetupError, match="file is not a database"):
        maintenance.backup(database_url(f"sqlite:///{tmp_path}/notes"), tmp_path / "backup.db")
    assert set(tmp_path.iterdir()) == before


def test_a_backup_of_somebody_elses_database_is_not_passed_off_as_ours(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name TEXT)")
    with pytest.raises(SetupError, match="holds no Kockapóker tables"):
        maintenance.backup(database_url(f"sqlite:///{tmp_path}/other.db"), tmp_path / "backup.db")
    assert not (tmp_path / "backup.db").exists()


def test_a_database_of_another_release_can_be_backed_up(tmp_path, source):
    sql(source, "UPDATE alembic_version SET version_num = '9999'")
    maintenance.backup(database_url(source), tmp_path / "backup.db")
    assert sql(f"sqlite:///{tmp_path}/backup.db", "SELECT * FROM alembic_version") == [("9999",)]


@pytest.mark.postgres
def test_backup_points_to_pg_dump_whose_dump_restores_everything(tmp_path, postgres, api_on):
    url, restored, file = postgres.new_database(), postgres.new_database(), tmp_path / "games.dump"
    sample = Sample(api_on(url))
    assert "pg_dump -Fc -f FILE DATABASE_URL" in error_message(command(url, "backup", file))

    subprocess.run([program("pg_dump"), "-Fc", "-f", file, url], check=True)
    restoring = [program("pg_restore"), "--no-owner", "--single-transaction", "-d", restored, file]
    subprocess.run(restoring, check=True)

    assert contents(restored) == contents(url)
    api = api_on(restored)
    ok(api.get("/readyz"))
    sample.check_play_goes_on(api)
    assert len(verified_games(restored)) == 4
