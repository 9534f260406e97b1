from dataclasses import replace

import pytest

from kockapoker.rules import endings, moves, seating
from kockapoker.rules.events import Change
from kockapoker.rules.turns import turns_of
from tests.support import plain_scorer
from tests.support.rules import EVERY_RULE_SET, NOON, Table, describe, error_of
from tests.support.rulesets import YAHTZEE


def showing(*dice):
    """Return a game with the server's dice whose first throw shows these faces."""
    table = Table("Anna", "Béla")
    game = table.roll()
    table.change = Change(replace(game, turn=replace(game.turn, dice=dice)), NOON)
    return table


def test_a_first_roll_sent_twice_does_not_spend_the_reroll():
    table = Table("Anna")
    table.roll()
    assert error_of(table.roll) == "keep_required"
    assert table.roll(keep=()).turn.rolls == 2


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=describe)
def test_no_turn_allows_an_extra_roll(rules):
    table = Table("Anna", "Béla", rules=rules)
    for category in rules.category_ids:
        for _ in table.game.seats:
            for _ in range(rules.rolls_per_turn):
                table.roll(keep=())
            assert error_of(table.roll, keep=()) == "no_rolls_left"
            table.write(category if category in table.game.options() else next(iter(table.game.options())))
    assert table.game.status == "finished"


def test_nothing_is_kept_or_written_before_the_first_roll():
    table = Table("Anna")
    assert table.game.options() == {}
    assert error_of(table.roll, keep=(2,)) == "not_rolled"
    assert error_of(table.roll, hold=(True, False, False, False, False)) == "not_rolled"
    assert error_of(table.write, "chance") == "not_rolled"


def test_among_equal_faces_the_leftmost_are_kept():
    table = showing(2, 6, 2, 1, 2)
    dice = table.roll(keep=(1, 2, 2)).turn.dice
    assert table.events[-1]["hold"] == [True, False, True, True, False]
    assert (dice[0], dice[2], dice[3]) == (2, 2, 1)


@pytest.mark.parametrize(
    ("throw", "code"),
    [
        ({"keep": (5,)}, "dice_not_on_table"),
        ({"keep": (2, 2, 2)}, "dice_not_on_table"),
        ({"keep": (6, 3, 2, 2, 1)}, "nothing_to_roll"),
        ({"hold": (True,) * 5}, "nothing_to_roll"),
        ({"dice": (6,) * 5}, "wrong_dice_source"),
        ({"keep": (), "by": 2}, "not_your_turn"),
    ],
)
def test_a_reroll_that_cannot_be_made_says_why(throw, code):
    assert error_of(showing(2, 2, 3, 1, 6).roll, **throw) == code


def test_a_game_with_server_dice_refuses_client_dice():
    assert error_of(showing(2, 2, 3, 1, 6).write, "five_of_a_kind", "66666") == "wrong_dice_source"


def test_a_0_fills_the_category_and_passes_the_turn():
    table = showing(2, 2, 3, 1, 6)
    game = table.write("five_of_a_kind")
    assert (game.seat(1).sheet, game.turn.seat, game.turn.dice) == ({"five_of_a_kind": 0}, 2, None)
    table.play_turn()
    assert "five_of_a_kind" not in table.roll().options()
    assert error_of(table.write, "five_of_a_kind") == "box_filled"


@pytest.mark.parametrize("category", ["", "one_pair"])
def test_a_category_that_the_rule_set_lacks_is_invalid_input(category):
    table = Table("Anna", rules=YAHTZEE)
    table.roll()
    assert error_of(table.write, category) == "invalid_input"


def test_errors_come_in_the_order_status_turn_rolls_left_the_rest():
    table = Table("Anna", "Béla")
    table.roll()
    table.roll(keep=())
    assert error_of(table.roll, dice=(1,) * 5) == "no_rolls_left"
    assert error_of(table.roll, dice=(1,) * 5, by=2) == "not_your_turn"
    table.do(endings.end_early)
    assert error_of(table.roll, dice=(1,) * 5, by=2) == "game_over"


def test_real_dice_are_given_by_the_player_and_have_the_same_limit_of_rolls():
    table = Table("Anna", real_dice=True)
    assert error_of(table.roll) == "wrong_dice_source"
    assert error_of(table.write, "chance") == "not_rolled"
    table.roll(dice=(1, 2, 3, 4, 6))
    table.roll(dice=(1, 2, 3, 4, 4))
    assert error_of(table.roll, dice=(1, 2, 3, 4, 5)) == "no_rolls_left"
    assert table.write("large_straight", "12345").seat(1).sheet == {"large_straight": 40}


def test_a_mistyped_turn_is_undone_and_typed_again():
    table = Table("Anna", "Béla", real_dice=True)
    table.write("sixes", "66655")
    table.roll(dice=(1, 1, 2, 3, 4))
    game = table.undo(1)
    assert (game.seat(1).sheet, game.turn.number, game.turn.seat, game.turn.rolls) == ({}, 1, 1, 0)
    assert table.write("sixes", "66665").seat(1).sheet == {"sixes": 24}
    assert [(turn.points, turn.rolls) for turn in turns_of(table.events, table.game.rules)] == [
        (24, []),
        (None, []),
    ]
    assert [event["points"] for event in table.events if event["type"] == "scored"] == [18, 24]


def test_only_the_latest_written_turn_with_real_dice_can_be_undone():
    table = Table("Anna", "Béla", real_dice=True)
    assert error_of(table.undo, 1) == "cannot_undo"
    table.play_turn()
    table.play_turn()
    assert [error_of(table.undo, number) for number in (1, 3, 2)] == ["cannot_undo", "cannot_undo", None]
    server = Table("Anna")
    server.play_turn()
    assert error_of(server.undo, 1) == "cannot_undo"


def test_the_turn_of_a_player_who_has_resigned_cannot_be_undone():
    table = Table("Anna", "Béla", real_dice=True)
    table.play_turn()
    table.do(seating.leave, 1)
    assert error_of(table.undo, 1) == "cannot_undo"


def test_undoing_the_last_turn_reopens_the_game():
    table = Table("Anna", real_dice=True)
    table.play_out()
    game = table.undo(15)
    assert (game.status, game.winners(), game.turn.round) == ("playing", [], 15)


def test_undoing_a_joker_removes_its_bonus():
    table = Table("Anna", rules=YAHTZEE, real_dice=True)
    table.write("five_of_a_kind", "66666")
    table.write("sixes", "66666")
    table.write("chance", "66666")
    assert [table.undo(number).total(table.game.seat(1)) for number in (3, 2, 1)] == [180, 50, 0]


def test_the_clock_rolls_once_and_scores_the_highest_scoring_category():
    table = Table("Anna", "Béla", seconds=30)
    table.do(moves.time_out)
    turn = turns_of(table.events, table.game.rules)[0]
    assert (turn.timed_out, len(turn.rolls)) == (True, 1)
    assert turn.points == max(plain_scorer.kockapoker(turn.dice).values())


def test_the_clock_uses_the_dice_on_the_table_and_the_first_category_among_equals():
    assert showing(1, 2, 3, 4, 5).do(moves.time_out).seat(1).sheet == {"large_straight": 40}
    table = showing(6, 6, 1, 2, 4)
    seats = (replace(table.game.seat(1), sheet={"chance": 20}), table.game.seat(2))
    table.change = Change(replace(table.game, seats=seats), NOON)
    assert table.do(moves.time_out).seat(1).sheet == {"chance": 20, "sixes": 12}


def test_each_turn_gets_its_full_time():
    table = Table("Anna", "Béla", seconds=30)
    table.wait_until("2026-03-15T12:00:20.000000Z")
    assert table.roll().turn.deadline == "2026-03-15T12:00:30.000000Z"
    assert table.write("chance").turn.deadline == "2026-03-15T12:00:50.000000Z"


def test_three_timeouts_resign_a_seat_only_when_they_come_in_a_row():
    table = Table("Anna", "Béla", seconds=30)
    for is_late in (True, True, False, True, True, True):
        assert not table.game.seat(1).resigned
        table.do(moves.time_out) if is_late else table.play_turn()
        table.play_turn()
    assert table.game.seat(1).resigned


def test_a_third_timeout_that_fills_the_sheet_resigns_nobody():
    table = Table("Anna", seconds=30)
    for _ in range(12):
        table.play_turn()
    for _ in range(3):
        table.do(moves.time_out)
    assert table.game.winners() == [1]
