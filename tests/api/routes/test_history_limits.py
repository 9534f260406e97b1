import pytest

from kockapoker.rules import history
from tests.support.api import code, ok
from tests.support.rulesets import verify_events


@pytest.fixture
def shorten(monkeypatch):
    def set_bounds():
        monkeypatch.setattr(history, "MAX_EVENTS_WAITING", 10)
        monkeypatch.setattr(history, "MAX_EVENTS", 40)

    return set_bounds


def write_all(table):
    game = table.read()
    while turn := game["turn"]:
        sheet = game["players"][turn["seat"] - 1]["sheet"]
        category = next(category for category in sheet if sheet[category] is None)
        game = ok(table.post("/scores", {"category": category, "dice": "22316", "seat": turn["seat"]}))
    return game


def test_the_limits_allow_the_largest_game_and_hundreds_of_corrections():
    longest_play = 20 * 15 * (3 + 1)
    assert history.MAX_EVENTS - history.MAX_EVENTS_WAITING - longest_play >= 300


def test_joining_and_leaving_is_limited_but_the_seats_can_still_be_filled(api, shorten):
    shorten()
    table = api.new_game([], open_seats=20)
    while ok(table.join("Anna"), 201) and (left := table.delete("/players/1")).is_success:
        assert left.json()["version"] <= 10
    assert (left.status_code, code(left)) == (409, "history_full")
    for number in range(2, 21):
        game = ok(table.join(f"Guest {number}"), 201)["game"]
    assert game["status"] == "playing"


def test_undoing_is_limited_but_the_game_can_still_be_finished(api, shorten):
    shorten()
    table = api.new_game(["Anna"], dice_source="physical")
    while ok(table.write("chance", "22316")) and (undone := table.delete("/scores/1")).is_success:
        assert undone.json()["version"] <= 40
    assert (undone.status_code, code(undone)) == (409, "history_full")
    assert write_all(table)["status"] == "finished"


@pytest.mark.parametrize("change", [lambda table: table.rename(1, "Panni"), lambda table: table.recover(1)])
def test_renames_and_recoveries_have_the_limit_of_corrections(api, shorten, change):
    shorten()
    table = api.new_game(seat_recovery=True)
    assert [change(table).status_code for _version in range(2, 40)] == [200] * 38
    assert code(change(table)) == "history_full"
    table.play_turn()


def test_a_stored_game_that_is_longer_opens_plays_and_verifies(api, shorten):
    table, empty = api.new_game(open_seats=2, dice_source="physical"), api.new_game([], open_seats=2)
    for _visit in range(25):
        ok(table.join("Cili"), 201), ok(table.delete("/players/3"))
        ok(empty.join("Cili"), 201), ok(empty.delete("/players/1"))
    undoing = api.new_game(["Anna"], dice_source="physical")
    for _slip in range(25):
        ok(undoing.write("chance", "22316")), ok(undoing.delete("/scores/1"))
    shorten()
    assert code(table.join("Cili")) == "history_full"
    ok(empty.join("Cili"), 201), ok(empty.post("/start")), ok(table.post("/start"))
    for each in (table, undoing):
        verify_events(write_all(each), each.events())
