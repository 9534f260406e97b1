import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from functools import partial

import pytest
from greenlet import getcurrent
from sqlalchemy import bindparam, insert, select, text, update

from kockapoker.rules.errors import Unavailable
from kockapoker.settings import database_url
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.errors import Conflict, StatementBug
from kockapoker.store.db.group_commit import GroupCommit
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.migrate import connect, migrate
from kockapoker.store.schema import players
from tests.support.postgres import pgbouncer
from tests.support.server import wait_until

ADD = insert(players)
RENAME = Precompiled(update(players).where(players.c.id == bindparam("player")).values(name=bindparam("new")))
NAMES = select(players.c.name).order_by(players.c.name)


def opened(address):
    url = database_url(address)
    migrate(url)
    return closing(Database(url))


@pytest.fixture
def db(new_database):
    with opened(new_database()) as database:
        yield database


@pytest.fixture(params=["direct", "pooled"])
def postgres_db(request, postgres):
    url = postgres.new_database()
    route = pgbouncer(postgres, url) if request.param == "pooled" else nullcontext(url)
    with route as address, opened(address) as database:
        yield database


def add(name):
    return Write(ADD, [{"id": name, "name": name, "token_hash": name, "created_at": ""}], may_conflict=True)


def rename(player, name):
    return Write(RENAME, [{"player": player, "new": name}], may_conflict=True)


def save(db, writes, saved, name):
    db.write(writes)
    saved.append(name)


def finish(group):
    while group.has_waiting:
        group.commit()


def run_together(db, *requests):
    """Run lists of writes as requests. Return each one's error, or the names stored when it resumed."""
    outcomes, group, before = {}, GroupCommit(db), db.read(NAMES)

    def request(number):
        try:
            db.write(requests[number])
            outcomes[number] = [name for (name,) in db.read(NAMES)]
        except (Conflict, StatementBug, Unavailable) as error:
            outcomes[number] = type(error)

    for number in range(len(requests)):
        group.begin(lambda number=number: request(number))
    assert (outcomes, db.read(NAMES)) == ({}, before)
    finish(group)
    return [outcomes[number] for number in range(len(requests))]


def test_no_request_resumes_before_the_whole_group_is_saved(db):
    assert run_together(db, [add("A")], [add("B")]) == [["A", "B"], ["A", "B"]]


@pytest.mark.parametrize("losing", [add("A"), rename("nobody", "Y")])
def test_a_conflict_saves_nothing_and_does_not_affect_the_others(db, losing):
    assert run_together(db, [add("A")], [add("X"), losing], [add("B")]) == [["A", "B"], Conflict, ["A", "B"]]


def test_among_saves_of_one_statement_only_the_one_that_matches_no_row_conflicts(db):
    db.write([add("A"), add("B")])
    saves = [rename("A", "C")], [rename("nobody", "X")], [rename("B", "D")]
    assert run_together(db, *saves) == [["C", "D"], Conflict, ["C", "D"]]


@pytest.mark.postgres
def test_a_locked_row_delays_only_the_request_that_needs_it(postgres_db):
    db, group, saved = postgres_db, GroupCommit(postgres_db), []
    db.write([add("A"), add("B"), add("C")])
    with connect(db.engine.url) as other:
        other.exec_driver_sql("BEGIN")
        other.exec_driver_sql("SELECT * FROM players WHERE id = 'B' FOR UPDATE")
        for player in "ABC":
            group.begin(partial(save, db, [rename(player, f"{player}2")], saved, player))
        group.commit()
        assert (saved, db.read(NAMES)) == (["A", "C"], [("A2",), ("B",), ("C2",)])
        # The lock outlasts the short timeout again, so the next commit succeeds only if it waits.
        release = threading.Timer(0.5, other.exec_driver_sql, ["ROLLBACK"])
        release.start()
        group.commit()
        release.join()
    assert (saved, db.read(NAMES)) == (["A", "C", "B"], [("A2",), ("B2",), ("C2",)])
    assert not group.has_waiting


@pytest.mark.postgres
def test_the_short_lock_timeout_ends_with_its_transaction(postgres_db):
    timeout = text("SHOW lock_timeout")
    before = postgres_db.read(timeout)
    assert run_together(postgres_db, [add("A")], [add("A")]) == [["A"], Conflict]
    assert postgres_db.read(timeout) == before


@pytest.mark.postgres
def test_groups_that_lock_the_same_rows_in_opposite_orders_are_both_saved(postgres_db):
    db, group, both_ready = postgres_db, GroupCommit(postgres_db), threading.Barrier(2)
    db.write([add("A"), add("B")])
    pause = Write(text("SELECT pg_sleep(0.2)"))  # Meanwhile, the other group locks the other row.

    def run_group(order):
        saved = []
        for player in order:
            group.begin(partial(save, db, [rename(player, f"{player}2"), pause], saved, player))
        both_ready.wait()
        finish(group)
        return sorted(saved)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(run_group, ["AB", "BA"])) == [["A", "B"], ["A", "B"]]
    assert db.read(NAMES) == [("A2",), ("B2",)]


def test_when_the_commit_fails_every_request_gets_the_error(sqlite_db):
    db = sqlite_db
    db.read(text("PRAGMA max_page_count = 1"))  # The database cannot grow, as on a full disk.
    assert run_together(db, [add("A")], [add("B" * 100_000)]) == [Unavailable] * 2
    assert db.read(NAMES) == []


def test_a_bug_in_one_save_does_not_affect_the_others(db):
    bug = Write(text("DELETE FROM nowhere"))
    assert run_together(db, [add("A")], [add("X"), bug], [add("B")]) == [["A", "B"], StatementBug, ["A", "B"]]


def test_a_request_may_save_again_and_writes_outside_the_group_are_not_held_back(db):
    group = GroupCommit(db)
    group.begin(lambda: (db.write([add("A")]), db.write([add("B")])))
    db.write([add("C")])
    assert db.read(NAMES) == [("C",)]
    finish(group)
    assert db.read(NAMES) == [("A",), ("B",), ("C",)]


def test_groups_share_their_greenlets_and_an_ended_thread_leaves_none_behind(db):
    runners = []

    def request():
        runners.append(weakref.ref(getcurrent()))
        db.write([add(str(len(runners)))])

    def two_groups():
        group = GroupCommit(db)
        for _group in range(2):
            group.begin(request)
            finish(group)

    thread = threading.Thread(target=two_groups)
    thread.start()
    thread.join()
    assert db.read(NAMES) == [("1",), ("2",)]
    assert runners[0] is runners[1]
    wait_until(lambda: runners[0]() is None)
