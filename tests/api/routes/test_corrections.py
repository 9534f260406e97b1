"""Previewing scores for real dice, and correcting a turn that was entered wrongly."""

import pytest

from kockapoker import score
from kockapoker.rules import history
from tests.support.api import code, ok
from tests.support.playing import verified


@pytest.fixture
def yahtzee(api):
    return api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")


def test_previewed_dice_are_scored_on_this_sheet_and_change_nothing(yahtzee):
    for category, dice in (("yahtzee", 66666), ("fours", 44441), ("sixes", 66661), ("fives", 55551)):
        ok(yahtzee.write(category, dice))
    before = ok(yahtzee.roll({"dice": 44123}))
    joker = yahtzee.read("/turns/current?dice=44444")
    assert (joker["joker"], joker["options"]["large_straight"], joker["rolls_left"]) == (True, 40, 2)
    assert joker["option_bonuses"] == dict.fromkeys(joker["options"], 100)
    assert yahtzee.read("/turns/current?dice=33333")["option_bonuses"] == {"threes": 135}
    assert (before["turn"]["joker"], before["turn"]["option_bonuses"]) == (False, {"threes": 35})
    assert yahtzee.read() == before


def test_advice_for_previewed_dice_matches_the_stateless_advice(api):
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
    ok(table.write("chance", "11123", token=table.seats[1]))
    for category in score("11123").keys() - {"ones", "chance"}:
        ok(table.write(category, "11123")), ok(table.write(category, "11123", token=table.seats[1]))
    assert table.read()["winners"] == [1, 2]
    game = ok(table.correct(4, "chance", "66666"))
    assert (game["status"], game["winners"], table.events()[-1]["winners"]) == ("finished", [2], [2])
    assert (table.read("/turns/4")["dice"], table.read("/turns/4")["points"]) == ([6] * 5, 30)
    assert "Chance,8,30" in api.get(f"{table.path}/sheet.csv").text
    assert ok(table.correct(2, "Ones", "11123", table.seats[1], key="again")) == first
    assert verified(table) == game


def test_a_correction_rescores_a_later_joker_and_names_a_round_that_it_would_make_illegal(yahtzee):
    for category, dice in (("chance", 66666), ("fours", 44123), ("large_straight", 44444)):
        ok(yahtzee.write(category, dice))
    player = ok(yahtzee.correct(1, "yahtzee", 66666))["players"][0]
    assert (player["sheet"]["large_straight"], player["total"]) == (40, 50 + 8 + 40 + 100)
    before = yahtzee.read()
    for refused, cause in (("ones", "box_not_allowed"), ("large_straight", "box_filled")):
        problem = ok(yahtzee.correct(2, refused, 44123), 409)
        assert (problem["code"], "round 3" in problem["detail"].lower()) == (cause, True)
    assert yahtzee.read() == before
    assert ok(yahtzee.delete("/scores/3"))["players"][0]["total"] == 58


def test_only_the_host_and_the_seat_may_correct_a_turn(api, monkeypatch):
    table, thrown = api.new_game(dice_source="physical"), api.new_game()
    ok(table.write("ones", "11123")), ok(table.write("ones", "11124")), thrown.play_turn()
    assert code(table.correct(1, "twos", 22222, table.seats[1])) == "not_allowed"
    assert [code(table.correct(number, "twos", 22222)) for number in (3, 4)] == ["cannot_undo", "not_found"]
    assert code(thrown.correct(1, "twos", 22222)) == "wrong_dice_source"
    ok(table.delete("/players/2"))
    assert ok(table.correct(2, "twos", 22222, table.seats[1]))["players"][1]["total"] == 10
    assert code(table.delete("/scores/2")) == "cannot_undo"
    monkeypatch.setattr(history, "MAX_EVENTS", 2)
    timed = api.new_game(adjustable_clock=True)
    assert code(table.correct(1, "twos", 22222)) == code(timed.set_clock(60)) == "history_full"


def test_an_erased_seats_turn_cannot_be_changed(api):
    anna, table = api.register("Cili"), api.new_game(open_seats=1, dice_source="physical", first_seat=3)
    ok(table.join(bearer=anna["token"]), 201), ok(table.write("ones", "11123", token=anna["token"]))
    api.delete(f"/v1/players/{anna['id']}", token=anna["token"])
    assert code(table.correct(1, "twos", 22222)) == code(table.delete("/scores/1")) == "cannot_undo"


def test_a_dry_run_gives_the_same_result_or_error_and_saves_nothing(api):
    table = api.new_game(["Anna"], dice_source="physical")
    ok(table.write("ones", "11234")), ok(table.write("twos", "22234"))
    before, trial = table.read(), {"params": {"dry_run": "true"}, "key": "1"}
    preview = table.correct(1, "chance", "11235", **trial)
    assert (table.read(), "ETag" in preview.headers) == (before, False)
    assert ok(table.correct(1, "twos", "11235", **trial), 409) == ok(table.correct(1, "twos", "11235"), 409)
    assert code(table.correct(1, "chance", "11235", token="x" * 40, **trial)) == "token_invalid"
    saved = ok(table.correct(1, "chance", "11235", key="1"))
    assert ok(preview) | {"updated_at": None} == saved | {"updated_at": None}
    assert table.events()[-1]["previous"] == {"dice": [1, 1, 2, 3, 4], "category": "ones", "points": 2}
