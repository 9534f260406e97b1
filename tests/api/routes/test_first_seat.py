"""Which seat takes the first turn."""

import hmac

import pytest

from kockapoker.rules import audit
from tests.support.api import ok
from tests.support.playing import rematch_of, verified
from tests.support.rulesets import verify_events


def test_the_first_seat_begins_each_round_and_a_rematch_does_not_inherit_it(api):
    anna = api.register("Anna")
    table = api.new_game(["Béla", {"bot": "greedy"}], open_seats=1, first_seat=2, adjustable_clock=True)
    assert ok(table.join(bearer=anna["token"]), 201)["game"]["turn"]["seat"] == 3  # The bot has moved.
    ok(table.set_clock(600))
    game = table.play_out({3: anna["token"]})
    turns = table.read("/turns")["turns"]
    assert [(turn["round"], turn["seat"]) for turn in turns] == [
        (r, s) for r in range(1, 16) for s in (2, 3, 1)
    ]
    assert verified(table) == game
    stats = ok(api.get(f"/v1/players/{anna['id']}", token=anna["token"]))["stats"]["kockapoker"]
    assert (stats["games"], stats["best"]) == (1, game["players"][2]["total"])
    again = rematch_of(table).read()
    assert (again["turn"]["seat"], again["first_seat"], again["turn_seconds"]) == (1, None, 600)


@pytest.mark.parametrize(("left", "begins"), [(2, 3), (3, 1)])
def test_if_the_first_seat_is_empty_the_next_one_begins(api, left, begins):
    table = api.new_game(["A", "B", "C"], open_seats=1, first_seat=left)
    ok(table.delete(f"/players/{left}"))
    assert ok(table.post("/start"))["turn"]["seat"] == begins


def test_a_random_first_seat_follows_from_the_seed_and_verify_checks_it(api):
    for _game in range(8):
        table = api.new_game(["A", "B", "C"], first_seat="Random")
        seed = bytes.fromhex(ok(table.delete())["fairness"]["seed"])
        assert table.created["turn"]["seat"] == int.from_bytes(hmac.digest(seed, b"first", "sha256")) % 3 + 1
    events = table.events()
    events[1]["seats"].append(events[1]["seats"].pop(0))
    with pytest.raises(audit.Discrepancy, match="seats should be"):
        verify_events(verified(table), events)
    drawn = {
        api.new_game(first_seat="random", dice_source="physical").created["turn"]["seat"] for _ in range(30)
    }
    assert drawn == {1, 2}


@pytest.mark.parametrize(
    "settings", [{"first_seat": 3}, {"first_seat": 0}, {"first_seat": "last"}, {"adjustable_clock": True}]
)
def test_an_invalid_first_seat_is_refused(api, settings):
    body = {"players": ["A", "B"], "dice_source": "physical", **settings}
    assert ok(api.post("/v1/games", body), 422)["errors"].keys() == settings.keys()
