"""Who begins, the adjustable clock, asking about real dice, and correcting them."""

import hmac
from datetime import datetime

import pytest

from kockapoker import score
from kockapoker.rules import audit, history
from tests.support.api import Table, code, ok


def verified(table):
    audit.check(table.read(), table.events())
    return table.read()


def rematch_of(table, **body):
    return Table(table.api, table.created | ok(table.post("/rematch", body), 201))


def seconds_left(game):
    deadline, now = (datetime.fromisoformat(time) for time in (game["turn"]["deadline"], game["updated_at"]))
    return (deadline - now).total_seconds()


def test_the_first_seat_begins_each_round_and_a_rematch_does_not_inherit_it(api):
    anna = api.register("Anna")
    table = api.new_game(["Béla", {"bot": "greedy"}], open_seats=1, first_seat=2, adjustable_clock=True)
    assert ok(table.join(bearer=anna["token"]), 201)["game"]["turn"]["seat"] == 3  # the bot has moved
    ok(table.set_clock(600))
    game = table.play_out({3: anna["token"]})
    turns = table.read("/turns")["turns"]
    assert [(turn["round"], turn["seat"]) for turn in turns] == [
        (r, s) for r in range(1, 16) for s in (2, 3, 1)
    ]
    assert verified(table) == game
    stats = ok(api.get(f"/v1/players/{anna['id']}"))["stats"]["kockapoker"]
    assert (stats["games"], stats["best"]) == (1, game["players"][2]["total"])
    again = rematch_of(table).read()
    assert (again["turn"]["seat"], again["first_seat"], again["turn_seconds"]) == (1, None, 600)


@pytest.mark.parametrize(("left", "begins"), [(2, 3), (3, 1)])
def test_an_empty_first_seat_gives_way_to_the_next(api, left, begins):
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
        audit.check(verified(table), events)
    drawn = {
        api.new_game(first_seat="random", dice_source="physical").created["turn"]["seat"] for _ in range(30)
    }
    assert drawn == {1, 2}


@pytest.mark.parametrize(
    "settings", [{"first_seat": 3}, {"first_seat": 0}, {"first_seat": "last"}, {"adjustable_clock": True}]
)
def test_a_setting_that_cannot_hold_is_refused(api, settings):
    body = {"players": ["A", "B"], "dice_source": "physical", **settings}
    assert ok(api.post("/v1/games", body), 422)["errors"].keys() == settings.keys()


def test_the_host_starts_changes_and_stops_the_clock(api):
    table = api.new_game(adjustable_clock=True)
    rolled = ok(table.roll())["turn"]
    first = ok(table.set_clock(600, key="again"))
    assert (seconds_left(first), first["turn"]["dice"]) == (600, rolled["dice"])
    assert seconds_left(ok(table.write("chance"))) == 600
    assert seconds_left(ok(table.set_clock("900"))) == 900
    stopped = ok(table.set_clock(0))
    assert (stopped["turn_seconds"], stopped["turn"]["deadline"], table.play_turn()["turn"]["deadline"]) == (
        None,
    ) * 3
    assert ok(table.set_clock(600, key="again")) == first
    assert [e["turn_seconds"] for e in table.events() if e["type"] == "clock_changed"] == [600, 900, None]
    assert {code(table.set_clock(seconds)) for seconds in (9, -1, None)} == {"invalid_input"}
    assert code(table.set_clock(60, table.seats[0])) == code(api.new_game().set_clock(60)) == "not_allowed"
    ok(table.delete())
    assert (code(table.set_clock(60)), verified(table)["turn_seconds"]) == ("game_over", None)


@pytest.mark.parametrize("is_set", [False, True])
def test_a_waiting_clock_sets_no_deadline_in_round_1_unless_the_host_sets_it(api, is_set):
    table = api.new_game(adjustable_clock=True, turn_seconds=600)
    table.play_out()
    again = rematch_of(table, clock_waits=True, first_seat=2)
    assert again.read()["turn"] | {"seat": 2, "deadline": None} == again.read()["turn"]
    if is_set:
        ok(again.set_clock(600))
    assert [bool(again.play_turn()["turn"]["deadline"]) for _turn in range(2)] == [is_set, True]
    ok(again.delete()), verified(again)


def test_only_an_adjustable_clock_can_wait(api):
    table = api.new_game([{"bot": "greedy"}])
    assert list(ok(table.post("/rematch", {"clock_waits": True}), 422)["errors"]) == ["clock_waits"]


def test_a_token_is_told_its_seats(api):
    anna, stranger, table = api.register("Cili"), api.register("Dani"), api.new_game(open_seats=1)
    ok(table.join(bearer=anna["token"]), 201)
    tokens = [table.host, table.seats[1], anna["token"], stranger["token"]]
    rights = [ok(api.get(f"{table.path}/me", token=token)) for token in tokens]
    assert [(each["seats"], each["is_host"]) for each in rights] == [
        ([1, 2], True),
        ([2], False),
        ([3], False),
        ([], False),
    ]
    assert code(api.get(f"{table.path}/me", token="nobody's")) == "token_invalid"


@pytest.fixture
def yahtzee(api):
    return api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")


def test_other_faces_are_priced_on_this_sheet_and_change_nothing(yahtzee):
    for category, dice in (("yahtzee", 66666), ("fours", 44441), ("sixes", 66661), ("fives", 55551)):
        ok(yahtzee.write(category, dice))
    before = ok(yahtzee.roll({"dice": 44123}))
    joker = yahtzee.read("/turns/current?dice=44444")
    assert (joker["joker"], joker["options"]["large_straight"], joker["rolls_left"]) == (True, 40, 2)
    assert joker["option_bonuses"] == dict.fromkeys(joker["options"], 100)
    assert yahtzee.read("/turns/current?dice=33333")["option_bonuses"] == {"threes": 135}
    assert (before["turn"]["joker"], before["turn"]["option_bonuses"]) == (False, {"threes": 35})
    assert yahtzee.read() == before


def test_advice_on_other_faces_is_that_of_the_position(api):
    table = api.new_game(dice_source="physical")
    for query in ("dice=22316", "dice=22316&rolls_left=0"):
        assert table.read(f"/advice?{query}") == ok(api.get(f"/v1/advice?{query}"))
    for query in ("rolls_left=0", "dice=22316&rolls_left=2"):
        assert list(ok(api.get(f"{table.path}/advice?{query}"), 422)["errors"]) == ["rolls_left"]
    for part in ("advice", "turns/current"):
        assert code(api.get(f"{api.new_game().path}/{part}?dice=22316")) == "wrong_dice_source"


def test_an_old_turn_is_corrected_even_after_the_end_and_the_winner_follows(api):
    table = api.new_game(dice_source="physical")
    ok(table.write("ones", "11123")), ok(table.write("twos", "11123")), ok(table.write("chance", "11123"))
    first = ok(table.correct(2, "Ones", "11123", table.seats[1], key="again"))
    assert (first["players"][1]["sheet"]["twos"], first["turn"]["number"]) == (None, 4)
    ok(table.write("chance", "11123"))
    for category in score("11123").keys() - {"ones", "chance"}:
        ok(table.write(category, "11123")), ok(table.write(category, "11123"))
    assert table.read()["winners"] == [1, 2]
    game = ok(table.correct(4, "chance", "66666"))
    assert (game["status"], game["winners"], table.events()[-1]["winners"]) == ("finished", [2], [2])
    assert (table.read("/turns/4")["dice"], table.read("/turns/4")["points"]) == ([6] * 5, 30)
    assert "Chance,8,30" in api.get(f"{table.path}/sheet.csv").text
    assert ok(table.correct(2, "Ones", "11123", table.seats[1], key="again")) == first
    assert verified(table) == game


def test_a_correction_pays_a_later_joker_anew_and_names_a_turn_that_it_would_make_illegal(yahtzee):
    for category, dice in (("chance", 66666), ("fours", 44123), ("large_straight", 44444)):
        ok(yahtzee.write(category, dice))
    player = ok(yahtzee.correct(1, "yahtzee", 66666))["players"][0]
    assert (player["sheet"]["large_straight"], player["total"]) == (40, 50 + 8 + 40 + 100)
    before = yahtzee.read()
    for refused, cause in (("ones", "box_not_allowed"), ("large_straight", "box_filled")):
        problem = ok(yahtzee.correct(2, refused, 44123), 409)
        assert (problem["code"], "turn 3" in problem["detail"].lower()) == (cause, True)
    assert yahtzee.read() == before
    assert ok(yahtzee.delete("/scores/3"))["players"][0]["total"] == 58


def test_who_may_correct_what(api, monkeypatch):
    table, thrown = api.new_game(dice_source="physical"), api.new_game()
    ok(table.write("ones", "11123")), ok(table.write("ones", "11123")), thrown.play_turn()
    assert code(table.correct(1, "twos", 22222, table.seats[1])) == "not_allowed"
    assert [code(table.correct(number, "twos", 22222)) for number in (3, 4)] == ["cannot_undo", "not_found"]
    assert code(thrown.correct(1, "twos", 22222)) == "wrong_dice_source"
    ok(table.delete("/players/2"))
    assert code(table.correct(2, "twos", 22222)) == "cannot_undo"
    monkeypatch.setattr(history, "MOST_EVENTS", 2)
    timed = api.new_game(adjustable_clock=True)
    assert code(table.correct(1, "twos", 22222)) == code(timed.set_clock(60)) == "history_full"


def test_every_categorys_example_pays(api):
    for rules in ok(api.get("/v1/rulesets"))["rulesets"]:
        assert all(score(each["example"], rules["id"])[each["id"]] for each in rules["categories"])
