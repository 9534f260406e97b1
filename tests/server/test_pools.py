import asyncio
import fcntl
import threading
import time

import pytest
from sqlalchemy import insert

from kockapoker.rules.errors import Unavailable
from kockapoker.server import pools
from kockapoker.store import players, schema
from kockapoker.store.db import write_lock
from kockapoker.store.db.database import Write


@pytest.fixture
def db(sqlite_db):
    return sqlite_db


@pytest.fixture
def frozen_writer(db, tmp_path):
    """Hold the write lock like a worker that froze while saving. Closing the result releases it."""
    with (tmp_path / "games.db-lock").open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file


def register(db):
    db.write(
        [Write(insert(schema.players), [{"id": "id", "name": "Anna", "token_hash": "", "created_at": ""}])]
    )


def start(pool, *job):
    return asyncio.ensure_future(pool.run(*job))


def test_a_request_that_saves_nothing_does_not_wait_for_its_groups_commit(db, frozen_writer):
    async def run():
        pool, all_queued = pools.GroupCommitPool("moves", 1, db), threading.Event()
        start(pool, all_queued.wait)
        saving, refusing = start(pool, register, db), start(pool, lambda: "refused")
        await asyncio.sleep(0)
        all_queued.set()
        assert await refusing == "refused"
        assert not saving.done()
        frozen_writer.close()
        await saving

    asyncio.run(run())
    assert players.find(db, "id").name == "Anna"


def test_another_thread_takes_over_while_batches_are_stuck():
    async def run():
        pool, free, stuck = pools.BatchPool("test", 4), threading.Event(), []
        jobs = []
        while len(jobs) < 3:
            jobs.append(start(pool, lambda: (stuck.append(True), free.wait(30))[1]))
            while len(stuck) < len(jobs):
                await asyncio.sleep(0.01)
        assert await pool.run(lambda: "served") == "served"
        assert not any(job.done() for job in jobs)
        free.set()
        assert await asyncio.gather(*jobs) == [True] * 3

    asyncio.run(run())


def test_a_slow_job_ends_its_batch_so_that_its_result_does_not_wait_for_the_next_slow_one(monkeypatch):
    monkeypatch.setattr(pools, "_MAX_BATCH_SECONDS", 0.01)

    async def run():
        pool, free = pools.BatchPool("test", 1), threading.Event()
        slow, stuck = start(pool, time.sleep, 0.2), start(pool, free.wait, 10)
        await slow
        free.set()
        assert await stuck

    asyncio.run(run())


@pytest.fixture(params=["plain", "group commit"])
def new_pool(request, db):
    if request.param == "plain":
        return lambda: pools.Pool("test", 1)
    return lambda: pools.GroupCommitPool("test", 1, db)


def test_a_full_queue_refuses_a_job_and_takes_one_again_later(new_pool):
    async def run():
        pool, free, ran = new_pool(), threading.Event(), []
        pool.max_jobs = 3
        jobs = [start(pool, free.wait), *(start(pool, ran.append, number) for number in range(3))]
        with pytest.raises(pools.Overloaded):
            await jobs.pop()
        free.set()
        await asyncio.gather(*jobs)
        await pool.run(ran.append, "later")
        assert ran == [0, 1, "later"]

    asyncio.run(run())


def test_a_job_that_has_waited_too_long_never_runs(new_pool, monkeypatch):
    monkeypatch.setattr(pools, "DB_TIMEOUT_SECONDS", -1)
    ran = []

    async def run():
        await new_pool().run(ran.append, "late")

    with pytest.raises(pools.Overloaded):
        asyncio.run(run())
    assert ran == []


def test_the_wait_for_a_frozen_writer_ends_in_an_error(db, frozen_writer, monkeypatch):
    monkeypatch.setattr(write_lock, "DB_TIMEOUT_SECONDS", 0.1)
    with pytest.raises(Unavailable):
        register(db)
    frozen_writer.close()
    register(db)
    assert players.find(db, "id").name == "Anna"
