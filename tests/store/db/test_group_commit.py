import threading
import weakref

import pytest
from greenlet import getcurrent
from sqlalchemy import bindparam, insert, select, text, update

from kockapoker.rules.errors import Unavailable
from kockapoker.store.db.database import Write
from kockapoker.store.db.errors import Conflict, StatementBug
from kockapoker.store.db.group_commit import GroupCommit
from kockapoker.store.schema import players
from tests.support.server import wait_until

ADD = insert(players)
RENAME_NOBODY = Write(
    update(players).where(players.c.id == bindparam("player")).values(name=""), [{"player": ""}], True
)
NAMES = select(players.c.name).order_by(players.c.name)


@pytest.fixture
def db(sqlite_db):
    return sqlite_db


def add(name):
    return Write(ADD, [{"id": name, "name": name, "token_hash": name, "created_at": ""}], may_conflict=True)


def run_together(db, *requests):
    """Run lists of writes as requests. Return each one's error, or the names stored when it resumed."""
    outcomes, group = {}, GroupCommit(db)

    def request(number):
        try:
            db.write(requests[number])
            outcomes[number] = [name for (name,) in db.read(NAMES)]
        except (Conflict, StatementBug, Unavailable) as error:
            outcomes[number] = type(error)

    for number in range(len(requests)):
        group.begin(lambda number=number: request(number))
    assert (outcomes, db.read(NAMES)) == ({}, [])
    group.finish()
    return [outcomes[number] for number in range(len(requests))]


def test_no_request_resumes_before_the_whole_group_is_saved(db):
    assert run_together(db, [add("A")], [add("B")]) == [["A", "B"], ["A", "B"]]


@pytest.mark.parametrize("losing", [add("A"), RENAME_NOBODY])
def test_a_conflict_saves_nothing_and_does_not_affect_the_others(db, losing):
    assert run_together(db, [add("A")], [add("X"), losing], [add("B")]) == [["A", "B"], Conflict, ["A", "B"]]


def test_when_the_commit_fails_every_request_gets_the_error(db):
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
    group.finish()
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
            group.finish()

    thread = threading.Thread(target=two_groups)
    thread.start()
    thread.join()
    assert db.read(NAMES) == [("1",), ("2",)]
    assert runners[0] is runners[1]
    wait_until(lambda: runners[0]() is None)
