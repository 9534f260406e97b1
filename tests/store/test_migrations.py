import re
import shutil
import stat
from urllib.parse import quote

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

from kockapoker.settings import SetupError, database_url
from kockapoker.store import migrate as migrating
from kockapoker.store.db import revisions
from kockapoker.store.migrate import connect, migrate
from kockapoker.store.schema import metadata
from tests.support.api import code, ok
from tests.support.database import command, contents, error_message, said, sql
from tests.support.forked import FORKS
from tests.support.migrating_together import migrate_each
from tests.support.server import free_port


def differences(url):
    with connect(database_url(url)) as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        return compare_metadata(context, metadata)


def table_names(url):
    with connect(database_url(url)) as connection:
        return set(inspect(connection).get_table_names())


def schema(url):
    """Return the database's own description of its schema, with the keys and conditions Alembic skips."""
    if url.startswith("sqlite"):
        rows = sql(url, "SELECT sql FROM sqlite_master WHERE tbl_name != 'alembic_version' AND sql NOT NULL")
        parts = (
            re.split(r"\n|, (?=\w+ (?:TEXT|INTEGER))", text) for (text,) in rows
        )  # An added column shares a line.
        return sorted(sorted(part.strip(" ,\t") for part in each) for each in parts)
    query = "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename != 'alembic_version'"
    return sorted(sql(url, query))


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Add a migration with the given lines, in a folder whose name needs escaping in Alembic's config."""

    def add(*lines):
        folder = shutil.copytree(revisions.MIGRATIONS_FOLDER, tmp_path / "100% new")
        head = f"from alembic import op\nrevision, down_revision = '9999', {revisions.LATEST!r}\n"
        body = "".join(f"    {line}\n" for line in lines)
        (folder / "versions/9999_next.py").write_text(f"{head}def upgrade():\n{body}")
        monkeypatch.setattr(migrating, "MIGRATIONS_FOLDER", folder)
        monkeypatch.setattr(migrating, "KNOWN", [*revisions.KNOWN, "9999"])
        monkeypatch.setattr(migrating, "LATEST", "9999")

    return add


def test_tables_and_migrations_do_not_differ(new_database):
    migrated, created = new_database(), new_database()
    migrate(database_url(migrated))
    assert differences(migrated) == []
    with connect(database_url(created)) as connection:
        metadata.create_all(connection)
    assert schema(migrated) == schema(created)


def test_the_comparison_sees_a_difference(new_database):
    url = new_database()
    migrate(database_url(url))
    before = schema(url)
    sql(url, "DROP INDEX ix_games_deadline", "ALTER TABLE players ADD COLUMN nickname TEXT")
    assert {difference[0] for difference in differences(url)} == {"add_index", "remove_column"}
    sql(url, "ALTER TABLE players DROP COLUMN nickname", "CREATE INDEX ix_games_deadline ON games (deadline)")
    assert schema(url) != before


@pytest.mark.slow
def test_many_processes_can_migrate_an_empty_database_at_once(new_database):
    urls, barrier = [new_database() for _round in range(3)], FORKS.Barrier(8)
    processes = [FORKS.Process(target=migrate_each, args=[urls, barrier]) for _process in range(8)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 8
    for url in urls:
        assert differences(url) == []
        assert len(sql(url, "SELECT * FROM alembic_version")) == 1


def test_a_failed_first_migration_leaves_nothing_behind(new_database):
    url = new_database()
    sql(url, "CREATE TABLE bests (mine TEXT)")  # This is the last table that the migration creates.
    with pytest.raises(SetupError, match="already exists"):
        migrate(database_url(url))
    assert table_names(url) == {"bests"}


def test_a_failed_upgrade_leaves_the_database_as_it_was(own_api, next_release):
    url, table = own_api.database_url, own_api.new_game()
    before = contents(url), sql(url, "SELECT * FROM alembic_version")
    next_release(
        "op.execute('CREATE TABLE half (done TEXT)')",
        "op.execute('DELETE FROM events')",
        "op.execute('SELECT * FROM missing')",
    )
    with pytest.raises(SetupError, match="missing"):
        migrate(database_url(url))
    assert (contents(url), sql(url, "SELECT * FROM alembic_version")) == before
    assert differences(url) == []
    table.play_turn()


def test_an_upgrade_that_rebuilds_a_table_keeps_its_children(own_api, next_release):
    url = own_api.database_url
    own_api.new_game().play_turn()
    before = contents(url)
    next_release("with op.batch_alter_table('games') as games: games.alter_column('status', nullable=True)")
    assert code(own_api.get("/readyz")) == "unavailable"
    assert migrate(database_url(url)) == "9999"
    assert contents(url) == before


def test_a_running_process_stops_writing_once_the_database_is_newer(own_api):
    url, table, lobby = own_api.database_url, own_api.new_game(), own_api.new_game(open_seats=1)
    last_turn, anna = own_api.new_game(["Anna"]), own_api.register("Anna")
    ok(last_turn.roll())
    sql(url, "UPDATE alembic_version SET version_num = '9999'")
    before, player = contents(url), f"/v1/players/{anna['id']}"
    for response in (
        table.roll(),
        last_turn.write("chance"),
        table.delete(),
        lobby.join("Cili"),
        own_api.post("/v1/games", {"players": ["Anna"]}),
        own_api.post("/v1/players", {"name": "Béla"}),
        own_api.request("PATCH", player, {"name": "Panni"}, anna["token"]),
        own_api.delete(player, token=anna["token"]),
    ):
        assert (code(response), "newer release" in response.text) == ("unavailable", True)
    assert (contents(url), table.read()["version"]) == (before, 2)
    sql(url, f"UPDATE alembic_version SET version_num = '{revisions.LATEST}'")
    ok(table.roll())


@pytest.mark.slow
def test_migrate_says_where_and_can_be_run_again(new_database):
    url = new_database()
    expected = f"{url.removeprefix('sqlite:///')} is at revision {revisions.LATEST}."
    assert said(command(url, "migrate")) == expected
    assert differences(url) == []
    assert migrate(database_url(url)) in expected


@pytest.mark.parametrize("name", ["100%.db", "%(here)s.db", "új mappa/játék 1.db"])
def test_any_file_name_works_and_only_its_owner_can_read_it(tmp_path, api_on, name):
    api_on(f"sqlite:///{tmp_path / name}").new_game().play_turn()
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / name).parent.iterdir()}
    assert modes == {(tmp_path / name).name + end: 0o600 for end in ("", "-wal", "-shm", "-lock")}


@pytest.mark.postgres
def test_a_percent_sign_in_a_postgresql_url_works(postgres, api_on):
    sql(postgres.new_database(), 'CREATE DATABASE "100%%"')
    url = f"postgres://kockapoker:{quote('50%@/', safe='')}@127.0.0.1:{postgres.port}/{quote('100%')}"
    api_on(url).new_game().play_turn()
    assert sql(url, "SELECT current_database(), count(*) FROM games") == [("100%", 1)]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["serve", "--port", 0], ["purge", "--older-than", 0]])
def test_a_database_newer_than_the_program_is_refused(own_api, arguments):
    url = own_api.database_url
    own_api.new_game()
    sql(url, "UPDATE alembic_version SET version_num = '9999'")
    before = contents(url)
    line = error_message(command(url.replace("kockapoker@", "kockapoker:hunter2@"), *arguments))
    assert "is newer than this program: it is at revision 9999" in line
    assert "hunter2" not in line
    assert contents(url) == before
    assert code(own_api.get("/readyz")) == "unavailable"


@pytest.mark.slow
def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Anna 215\n" * 100)
    line = error_message(command(f"sqlite:///{notes}", "serve", "--port", 0))
    assert line == f"kockapoker: Cannot use the database {notes}: file is not a database"
    assert (notes.read_text(), list(tmp_path.iterdir())) == ("Anna 215\n" * 100, [notes])


@pytest.mark.parametrize("name", ["folder", "file/games.db"])
def test_a_path_that_cannot_be_a_database_is_named(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match=f"Cannot use the database {tmp_path / name}: "):
        migrate(database_url(f"sqlite:///{tmp_path / name}"))


@pytest.mark.postgres
@pytest.mark.parametrize("form", ["anna:hunter2@{}/games", "anna@{}/games?password=hunter2"])
def test_an_unreachable_database_is_named_without_its_password(form):
    address = f"127.0.0.1:{free_port()}"
    line = error_message(command(f"postgresql://{form.format(address)}", "serve", "--port", 0))
    assert f"@{address}/games: " in line
    assert "Connection refused" in line
    assert "hunter2" not in line


@pytest.mark.postgres
def test_a_database_that_cannot_hold_every_name_is_refused(postgres):
    url = postgres.new_database()
    sql(url, "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(SetupError, match="is encoded in LATIN1"):
        migrate(database_url(url.rpartition("/")[0] + "/latin"))
