"""An app changes a game's `external_id` and `metadata`."""

import pytest

from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.playing import verified

FIELDS = {"external_id": "channel 7", "metadata": {"thread": "42"}}


@pytest.fixture
def app(api):
    return App(api, api.database_url)


def change(app, table, token=None, **body):
    return app.api.request("PATCH", table.path, body, token or app.key)


@pytest.mark.parametrize("status", ["waiting", "playing", "finished", "abandoned"])
def test_each_field_is_replaced_or_cleared_in_any_status(app, status):
    table = app.new_game(
        {"bot": "greedy"} if status == "finished" else "Anna", open_seats=int(status == "waiting"), **FIELDS
    )
    if status == "abandoned":
        ok(table.delete())
    fields = FIELDS
    for body in (
        {"external_id": "secret 8"},
        {"metadata": {"secret": "ő"}},
        {"external_id": ""},
        {"metadata": {}},
    ):
        before = app.api.get(table.path, token=app.key)
        game = ok(change(app, table, **body))
        fields = fields | body | ({"external_id": None} if body.get("external_id") == "" else {})
        assert ({name: game[name] for name in FIELDS}, game["status"]) == (fields, status)
        stale = {"If-None-Match": before.headers["ETag"]}
        assert ok(app.api.get(table.path, token=app.key, headers=stale)) == game
        found = app.get("/v1/app/games", external_id="secret 8")["games"]
        assert len(found) == (fields["external_id"] == "secret 8")
    events = table.events()
    assert [(event["type"], sorted(event)) for event in events[-4:]] == [
        ("updated", ["at", "seq", "type"])
    ] * 4
    table.delete(), verified(table)


def test_only_the_games_own_app_changes_them_and_a_refusal_changes_nothing(api, app):
    table, other = app.new_game("Anna", **FIELDS), App(api, api.database_url)
    before = app.get(table.path)
    for token in (table.host, table.seats[0], app.register("Béla")["token"], other.key):
        assert code(change(app, table, token, external_id="8")) == "not_allowed"
    assert code(change(app, api.new_game(), external_id="8")) == "not_allowed"
    assert code(change(app, table, external_id="8", turn_seconds=60)) == "not_allowed"  # Its clock is fixed.
    assert code(change(app, table)) == code(change(app, table, external_id=None)) == "invalid_input"
    assert app.get(table.path) == before


def test_the_clock_can_change_in_the_same_request(app):
    game = ok(change(app, app.new_game("Anna", adjustable_clock=True), external_id="8", turn_seconds=60))
    assert (game["external_id"], game["turn_seconds"]) == ("8", 60)
