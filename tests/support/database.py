"""Inspecting and locking a database, as another program would."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import orjson
from sqlalchemy import MetaData, select

from kockapoker.play.queries import replayed
from kockapoker.settings import database_url
from kockapoker.store.db.database import Database
from kockapoker.store.documents import load_game
from kockapoker.store.migrate import connect
from kockapoker.store.schema import metadata
from tests.support.contract import ROOT
from tests.support.forked import run_command
from tests.support.server import environment


def command(url, *arguments, **settings):
    return run_command(arguments, environment(KOCKAPOKER_DATABASE_URL=url, **settings))


def said(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def error_message(done):
    """Return a failed command's error, after checking that it is one line and not a traceback."""
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


def sql(url, *statements):
    """Run the statements, and return the last one's rows."""
    with connect(database_url(url)) as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else None


def contents(url):
    """Return every row of every table, in an order that does not depend on collation."""
    with connect(database_url(url)) as connection:
        return {
            table.name: sorted((row._asdict() for row in connection.execute(select(table))), key=repr)
            for table in metadata.sorted_tables
        }


def files_with(database, text):
    """Return the names of those of a SQLite database's files that contain the text.

    Another process reads them, since closing a file would release this one's locks on it.
    """
    files = database.parent.glob(f"{database.name}*")
    found = subprocess.run(["grep", "-lsF", text, os.devnull, *files], capture_output=True, text=True)
    return [Path(file).name for file in found.stdout.splitlines()]


def verified_games(url):
    """Return the games by id, after checking each against its events. No game may be in use."""
    events = {}
    for game_id, body in sql(url, "SELECT game_id, body FROM events ORDER BY seq"):
        events.setdefault(game_id, []).append(orjson.loads(body))
    with closing(Database(database_url(url))) as db:
        games = {game_id: load_game(db, state) for game_id, state in sql(url, "SELECT id, state FROM games")}
    assert events.keys() == games.keys()
    for game in games.values():
        assert [event["seq"] for event in events[game.id]] == list(range(1, game.version + 1))
        assert replayed(game, events[game.id]) == game
        assert events[game.id][0].get("rated", game.setup.rated) == game.setup.rated
    return games


@contextmanager
def writers_held(url):
    """Block every write, while reads continue."""
    with connect(database_url(url)) as connection:
        if url.startswith("sqlite"):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("BEGIN")
            connection.exec_driver_sql("LOCK TABLE games, players IN EXCLUSIVE MODE")
        yield connection


def copy_at_revision(source, target, revision):
    """Give the target this revision's schema, and fill its columns from the source."""
    upgrade = [sys.executable, "-m", "alembic", "upgrade", revision]
    subprocess.run(upgrade, cwd=ROOT, env=environment(KOCKAPOKER_DATABASE_URL=target), check=True)
    with connect(database_url(source)) as old, connect(database_url(target)) as new:
        tables = MetaData()
        tables.reflect(new)
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(table.select()).mappings().all()):
                new.execute(table.insert(), rows)
        new.commit()
    return target
