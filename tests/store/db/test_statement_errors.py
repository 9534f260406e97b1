"""A wrong statement is a logged 500, and is never mistaken for an outage or a conflict."""

import pytest
from sqlalchemy import bindparam, insert, select, text

from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.store.db.database import Write
from kockapoker.store.db.errors import Conflict, StatementBug
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.schema import players, seats

ANNA = {"id": "1", "name": "Titkos Anna", "token_hash": "hash", "created_at": ""}
BUGS = {
    "a null": lambda db: db.write([Write(insert(players), [ANNA | {"created_at": None}], may_conflict=True)]),
    "a key twice": lambda db: db.write([Write(insert(players), [ANNA, ANNA])]),
    "a missing parent": lambda db: db.write(
        [Write(insert(seats), [{"game_id": "1", "player_id": "1", "created_at": "", "seated": True}])]
    ),
    "a missing table": lambda db: db.read(text("SELECT * FROM nowhere")),
    "bad syntax": lambda db: db.write([Write(text("DELETE players FROM"))]),
    "a missing parameter": lambda db: db.read(text("SELECT :forgotten")),
    "a value of no SQL type": lambda db: db.write([Write(insert(players), [ANNA | {"id": object()}])]),
}


@pytest.fixture
def app(open_app, new_database):
    app = open_app(new_database())
    yield app
    app.close()


@pytest.mark.parametrize("bug", BUGS)
def test_a_wrong_statement_is_tried_once_and_logged_once_without_its_row(app, caplog, bug):
    tries = []

    @app.get("/bug")
    @retry_on_conflict
    def use_case():
        tries.append(bug)
        BUGS[bug](app.db)

    client = app.test_client()
    response = client.get("/bug")
    assert (response.status_code, response.json["code"], len(tries)) == (500, "internal_error", 1)
    [record] = caplog.records
    assert record.levelname == "ERROR"
    assert "in use_case" in caplog.text
    assert "Titkos" not in caplog.text
    assert app.db.read(select(players)) == []
    assert client.get("/readyz").status_code == 200


@pytest.mark.parametrize("prepare", [lambda statement: statement, Precompiled], ids=["plain", "precompiled"])
def test_only_a_key_violation_that_a_write_expects_is_a_conflict(app, prepare):
    seat = {"game_id": "1", "player_id": "1", "created_at": "", "seated": True}
    for table, rows, error in [
        (players, [ANNA, ANNA], Conflict),
        (players, [ANNA, ANNA | {"id": "2"}], Conflict),
        (seats, [seat], Conflict),
        (players, [ANNA | {"created_at": None}], StatementBug),
    ]:
        statement = prepare(insert(table).inline().values({name: bindparam(name) for name in rows[0]}))
        with pytest.raises(error):
            app.db.write([Write(statement, rows, may_conflict=True)])
        with pytest.raises(StatementBug):
            app.db.write([Write(statement, rows)])
    assert app.db.read(select(players)) == []


def test_a_statement_may_use_all_of_sqlalchemy(app):
    with app.db.begin() as connection:
        connection.execute(insert(players), [ANNA | {"id": n, "token_hash": n} for n in "123"])
    rows = app.db.read(select(players).where(players.c.id.in_(["1", "3"])).order_by(players.c.id))
    assert [row.id for row in rows] == ["1", "3"]


def test_an_exception_in_a_transaction_leaves_nothing_behind(app):
    def fail():
        with app.db.begin() as connection:
            connection.execute(insert(players), ANNA)
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert app.db.read(select(players)) == []
    app.db.write([Write(insert(players), [ANNA])])
