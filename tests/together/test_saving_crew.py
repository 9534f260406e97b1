import asyncio
import fcntl
import threading

import pytest

from kockapoker.rules.errors import Unavailable
from kockapoker.server import crew
from kockapoker.store import players, write_lock


@pytest.fixture
def db(sqlite_db):
    return sqlite_db


@pytest.fixture
def frozen_writer(db, tmp_path):
    """Holds the lock, as a worker that freezes in mid-save would. Closing it lets go."""
    with (tmp_path / "games.db-lock").open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file


def register(db):
    players.add(db, players.Player("id", "Anna", "hash"), "")


def test_a_request_that_saves_nothing_does_not_wait_for_its_groups_commit(db, frozen_writer, monkeypatch):
    monkeypatch.setattr(crew, "_MOST_THREADS", 1)  # no stand-in may step in

    async def run():
        saving_crew, all_queued = crew.SavingCrew(db), threading.Event()
        saving_crew.run(all_queued.wait)
        saving, refusing = saving_crew.run(register, db), saving_crew.run(lambda: "refused")
        all_queued.set()
        assert await refusing == "refused"
        assert not saving.done()
        frozen_writer.close()
        await saving

    asyncio.run(run())
    assert players.find(db, "id").name == "Anna"


def test_the_wait_for_a_frozen_writer_ends_in_an_error(db, frozen_writer, monkeypatch):
    monkeypatch.setattr(write_lock, "PATIENCE", 0.1)
    with pytest.raises(Unavailable):
        register(db)
    frozen_writer.close()
    register(db)
    assert players.find(db, "id").name == "Anna"
