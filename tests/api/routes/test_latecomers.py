"""The host adds a player during play."""

import pytest

from kockapoker.rules import audit
from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.playing import rematch_of, run_out_of_time, verified
from tests.support.rulesets import verify_events

JUNIOR = {"ruleset": "kockapoker_junior"}


def test_a_latecomer_gets_the_next_seat_and_plays_the_missed_rounds_at_the_end(api):
    table = api.new_game(["Anna", {"bot": "greedy"}], **JUNIOR)
    table.play_turn(), table.play_turn()
    turn = ok(table.roll())["turn"]
    response = table.add_latecomer("Cili")
    joined = ok(response, 201)
    assert (joined["seat"], joined["game"]["turn"]) == (3, turn)
    assert response.headers["Location"].endswith(f"{table.path}/players/3")
    ok(table.write("sixes" if "sixes" in turn["options"] else next(iter(turn["options"]))))
    table.play_turn(joined["token"]), table.play_out()
    assert [(each["seat"], each["round"]) for each in table.read("/turns")["turns"][4:]] == [
        *(pair for number in range(3, 7) for pair in [(1, number), (2, number), (3, number - 2)]),
        *[(3, 5), (3, 6)],
    ]
    assert verified(table)["status"] == "finished"
    rematch = rematch_of(table)
    assert ok(api.get(f"{rematch.path}/me", token=joined["token"]))["seats"] == [3]
    assert ok(api.get(f"{rematch.path}/me", token=table.host))["seats"] == [1, 3]


def test_only_the_host_of_an_unlisted_game_on_one_device_adds_one(api):
    app, own = App(api, api.database_url), api.new_game()
    shared, public = api.new_game(open_seats=1), api.new_game(visibility="public")
    ok(shared.join("Cili"), 201)
    of_guests, of_users = app.new_game("Anna"), app.new_game("Anna", app.register("Béla"))
    for table, token in (
        (own, None),
        (own, own.seats[0]),
        (own, api.register("Emil")["token"]),
        (shared, shared.host),
        (public, public.host),
        (of_guests, app.key),
        (of_users, of_users.host),
    ):
        assert code(table.join("Dani", bearer=token)) == "game_full"
    assert code(own.add_latecomer("ANNA")) == "name_taken"
    assert list(ok(own.add_latecomer(None), 422)["errors"]) == ["name"]
    ok(own.delete())
    assert code(own.add_latecomer("Dani")) == "game_over"


def test_a_host_token_that_is_also_a_players_seats_no_player_late(api):
    table, anna = api.new_game(), api.register("Cili")
    ok(api.post(f"/v1/players/{anna['id']}/token", {"token": table.host}, token=anna["token"]))
    assert code(table.add_latecomer("Dani")) == "game_full"


def test_seat_numbers_end_at_twenty_even_with_gaps(api):
    table = api.new_game([f"Guest {number}" for number in range(19)], open_seats=1)
    ok(table.delete("/players/1")), ok(table.post("/start"))
    assert ok(table.add_latecomer("Anna"), 201)["seat"] == 20
    assert code(table.add_latecomer("Béla")) == "game_full"


def test_the_clock_plays_for_a_latecomer_too(api):
    table = api.new_game(["Anna"], turn_seconds=600)
    ok(table.add_latecomer("Béla"), 201), table.play_turn()
    last = run_out_of_time(table)["last_turn"]
    assert (last["seat"], last["timed_out"]) == (2, True)


def test_undoing_and_correcting_reach_back_past_a_latecomer_who_was_renamed(api):
    table = api.new_game(["Anna"], dice_source="physical", **JUNIOR)
    ok(table.write("ones", "11123"))
    token = ok(table.add_latecomer("Bela"), 201)["token"]
    ok(table.write("twos", "22123")), ok(table.write("sixes", points=12, token=token))
    ok(table.rename(2, "Béla", token)), ok(table.rename(1, "Bela"))
    assert code(table.correct(1, "ones", points=0, token=token)) == "not_allowed"
    assert ok(table.correct(3, "fives", "55512", token))["players"][1]["total"] == 15
    assert [ok(table.delete(f"/scores/{number}"))["turn"]["seat"] for number in (3, 2, 1)] == [2, 1, 1]
    assert ok(table.write("ones", "11123"))["turn"]["seat"] == 2
    ok(table.delete())
    assert [player["total"] for player in verified(table)["players"]] == [3, 0]


def test_a_latecomer_who_leaves_again_does_not_end_a_rematch(api):
    table = api.new_game(["Anna", {"bot": "greedy"}], **JUNIOR)
    table.play_out()
    rematch = rematch_of(table)
    rematch.play_turn(), ok(rematch.add_latecomer("Béla"), 201)
    assert ok(rematch.delete("/players/3"))["status"] == "playing"
    rematch.play_out()
    assert verified(rematch)["status"] == "finished"


@pytest.mark.parametrize(
    ("kind", "forgery"),
    [
        ("created", {"visibility": "public"}),
        ("joined", {"bot": "optimal"}),
        ("joined", {"player_id": "a" * 24}),
        ("joined", {"seat": 1}),
    ],
)
def test_verify_refuses_a_latecomer_whom_the_rules_would_not_seat(api, kind, forgery):
    table = api.new_game()
    ok(table.add_latecomer("Cili"), 201), ok(table.delete())
    with pytest.raises(audit.Discrepancy):
        verify_events(verified(table), [e | forgery if e["type"] == kind else e for e in table.events()])
