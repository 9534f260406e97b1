"""Looking into a database, and standing in its way, as another program would."""

import subprocess
from contextlib import contextmanager

import orjson
from sqlalchemy import select

from kockapoker.rules.events import replay
from kockapoker.settings import database_url
from kockapoker.store.documents import load_game
from kockapoker.store.migrate import connect
from kockapoker.store.schema import metadata
from tests.support.server import COMMAND, environment


def command(url, *arguments, **settings):
    env = environment(KOCKAPOKER_DATABASE_URL=url, **settings)
    return subprocess.run([COMMAND, *map(str, arguments)], env=env, capture_output=True, text=True)


def said(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def complaint(done):
    """One line, so no traceback."""
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


def sql(url, *statements):
    """Gives the last one's rows."""
    with connect(database_url(url)) as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else None


def contents(url):
    """Every row of every table, in an order that no collation decides."""
    with connect(database_url(url)) as connection:
        return {
            table.name: sorted((row._asdict() for row in connection.execute(select(table))), key=repr)
            for table in metadata.sorted_tables
        }


def whole_games(url):
    """The games by id, once each is seen to be what its events give. Nobody may be playing."""
    events = {}
    for game_id, body in sql(url, "SELECT game_id, body FROM events ORDER BY seq"):
        events.setdefault(game_id, []).append(orjson.loads(body))
    games = {game_id: load_game(state) for game_id, state in sql(url, "SELECT id, state FROM games")}
    assert events.keys() == games.keys()
    for game in games.values():
        assert [event["seq"] for event in events[game.id]] == list(range(1, game.version + 1))
        assert replay(game.id, game.seed, events[game.id]) == game
    return games


@contextmanager
def writers_held(url):
    """Reads go on, and every write waits."""
    with connect(database_url(url)) as connection:
        if url.startswith("sqlite"):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("BEGIN")
            connection.exec_driver_sql("LOCK TABLE games, players IN EXCLUSIVE MODE")
        yield connection
