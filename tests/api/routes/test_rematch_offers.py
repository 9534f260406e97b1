"""A rematch is an offer, which anybody can decline at no cost."""

import pytest

from kockapoker.rules import history
from tests.support.api import code, ok
from tests.support.playing import record_of, rematch_of, run_out_of_time, seated, verified


def given_up(table):
    """End a game of guests quickly. Seat 1 wins."""
    for player in reversed(table.read()["players"]):
        ok(table.delete(f"/players/{player['seat']}"))
    return table


def endings(table):
    return [(event["type"], event["reason"]) for event in table.events() if "reason" in event]


@pytest.mark.parametrize("way", ["leaves", "times out"])
def test_a_declined_rematch_marks_nobody_and_can_be_asked_for_again(api, way):
    anna, bela = api.register("Anna"), api.register("Béla")
    table = seated(api, anna, bela, turn_seconds=600, win_by_forfeit=True)
    ok(table.delete("/players/2", token=bela["token"]))
    first = table.post("/rematch", token=bela["token"], key="first")
    offer = table.as_rematch(ok(first, 201))
    offer.play_turn(anna["token"])
    run_out_of_time(offer) if way == "times out" else ok(offer.delete("/players/2", token=bela["token"]))
    assert endings(offer) == [("resigned", "declined"), ("abandoned", "declined")]
    assert set(verified(offer)["players"][1]["sheet"].values()) == {None}
    assert record_of(api, anna) == record_of(api, bela) == (0, 0, 0, 0)
    second = rematch_of(table)
    assert offer.id != second.id == table.read()["rematch_id"] == ok(table.post("/rematch"))["id"]
    assert ok(table.post("/rematch", token=bela["token"], key="first"), 201) == first.json()


def test_somebody_who_played_and_withdraws_is_marked_only_once_the_rematch_is_on(api):
    players = [api.register(name) for name in ("Anna", "Béla", "Cili")]
    anna, bela, cili = (player["token"] for player in players)
    table = seated(api, *players, win_by_forfeit=True)
    ok(table.delete("/players/1", token=anna)), ok(table.delete("/players/2", token=bela))
    for goes_on in (False, True):
        offer = rematch_of(table)
        offer.play_turn(anna), ok(offer.delete("/players/1", token=anna))
        if goes_on:
            offer.play_turn(bela)
        game = ok(offer.delete("/players/3", token=cili))
        assert (game["status"], record_of(api, players[0])[-1]) == (
            ("finished", 1) if goes_on else ("abandoned", 0)
        )


def test_the_others_play_on_when_one_of_three_declines(api):
    offer = rematch_of(given_up(api.new_game(["Anna", "Béla", "Cili"], turn_seconds=600)))
    assert run_out_of_time(offer)["turn"]["seat"] == 2
    assert offer.play_out()["forfeited"] is False
    assert [player["seat"] for player in rematch_of(offer).read()["players"]] == [2, 3]
    assert (endings(offer), verified(offer)["status"]) == ([("resigned", "declined")], "finished")


def test_a_rematch_needs_an_opponent(api):
    bela, table = api.register("Béla"), api.new_game(["Anna"], open_seats=1, win_by_forfeit=True)
    ok(table.join(bearer=bela["token"]), 201)
    api.delete(f"/v1/players/{bela['id']}", token=bela["token"])
    assert code(table.post("/rematch")) == "no_players"


def test_offers_end_when_the_history_is_full(api, monkeypatch):
    table = given_up(api.new_game())
    ok(rematch_of(table).delete())
    monkeypatch.setattr(history, "MAX_EVENTS", table.read()["version"])
    assert code(table.post("/rematch")) == "history_full"
