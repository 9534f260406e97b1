import pytest
from sqlalchemy import bindparam, select, text, update

from kockapoker.rules.refusals import Unavailable
from kockapoker.settings import database_url
from kockapoker.store.database import Conflict, Database, Write
from kockapoker.store.group_commit import GroupCommit
from kockapoker.store.migrate import migrate
from kockapoker.store.saving import insert_row
from kockapoker.store.tables import players

ADD = insert_row(players)
RENAME_NOBODY = Write(
    update(players).where(players.c.id == bindparam("player")).values(name=""), [{"player": ""}], True
)
NAMES = select(players.c.name).order_by(players.c.name)


@pytest.fixture
def db(tmp_path):
    url = database_url(f"sqlite:///{tmp_path}/games.db")
    migrate(url)
    opened = Database(url)
    yield opened
    opened.close()


def add(name):
    return Write(ADD, [{"id": name, "name": name, "token_hash": name, "created_at": ""}])


def run_together(db, *requests):
    """Each request is a list of writes. Gives its fault, or the names stored when it went on."""
    outcomes, group = {}, GroupCommit(db)

    def request(number):
        try:
            db.write(requests[number])
            outcomes[number] = [name for (name,) in db.read(NAMES)]
        except (Conflict, Unavailable) as fault:
            outcomes[number] = type(fault)

    for number in range(len(requests)):
        group.begin(lambda number=number: request(number))
    assert (outcomes, db.read(NAMES)) == ({}, [])
    group.finish()
    return [outcomes[number] for number in range(len(requests))]


def test_no_request_goes_on_before_the_whole_group_is_saved(db):
    assert run_together(db, [add("A")], [add("B")]) == [["A", "B"], ["A", "B"]]


@pytest.mark.parametrize("losing", [add("A"), RENAME_NOBODY])
def test_a_lost_race_saves_nothing_of_its_own_and_costs_the_others_nothing(db, losing):
    assert run_together(db, [add("A")], [add("X"), losing], [add("B")]) == [["A", "B"], Conflict, ["A", "B"]]


def test_when_the_commit_fails_every_request_hears_of_it(db):
    assert run_together(db, [add("A")], [Write(text("DELETE FROM nowhere"), [{}])]) == [Unavailable] * 2
    assert db.read(NAMES) == []


def test_a_request_may_save_again_and_writes_outside_the_group_are_not_held_back(db):
    group = GroupCommit(db)
    group.begin(lambda: (db.write([add("A")]), db.write([add("B")])))
    db.write([add("C")])
    assert db.read(NAMES) == [("C",)]
    group.finish()
    assert db.read(NAMES) == [("A",), ("B",), ("C",)]
