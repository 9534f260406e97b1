import json

import pytest

from kockapoker.rules import seating
from kockapoker.rules.erasure import erase
from kockapoker.rules.events import Change, replay
from kockapoker.rules.game import Seat
from tests.support.rules import NOON, SEED, Table, error_of


def test_a_game_starts_when_its_last_seat_fills():
    table = Table("Anna", open_seats=2)
    assert table.do(seating.join, "Béla", None).status == "waiting"
    assert error_of(table.roll) == "game_not_started"
    assert error_of(table.do, seating.join, "BÉLA", None) == "name_taken"
    assert table.do(seating.join, "Cili", None).status == "playing"
    assert error_of(table.do, seating.join, "Dani", None) == "game_full"
    assert error_of(table.do, seating.start) == "game_already_started"


def test_a_newcomer_takes_the_lowest_free_seat_and_numbers_never_change():
    table = Table("Anna", "Béla", "Cili", open_seats=1)
    table.do(seating.leave, 2)
    table.do(seating.leave, 1)
    table.do(seating.join, "Dani", None)
    game = table.do(seating.start)
    assert [(seat.number, seat.name) for seat in game.seats] == [(1, "Dani"), (3, "Cili")]
    assert [table.play_turn().turn.seat for _ in range(2)] == [3, 1]


def test_a_game_without_players_does_not_start():
    assert error_of(Table(open_seats=2).do, seating.start) == "no_players"


def test_everyone_ranked_first_wins_but_only_at_the_end():
    table = Table("Anna", "Béla", "Cili", real_dice=True)
    for category in table.game.rules.category_ids:
        assert table.game.winners() == []
        for dice in ("66666", "11111", "66666"):
            table.write(category, dice)
    assert (table.game.ranks(), table.game.winners()) == ([1, 3, 1], [1, 3])
    assert table.events[-1]["winners"] == [1, 3]
    assert error_of(table.write, "chance", "66666") == "game_over"


def test_a_resigned_seat_keeps_its_sheet_is_skipped_and_cannot_win():
    table = Table("Anna", "Béla", real_dice=True)
    table.write("five_of_a_kind", "66666")
    table.play_turn()
    game = table.do(seating.leave, 1)
    assert (game.turn.number, game.turn.seat, game.turn.round) == (4, 2, 2)
    assert error_of(table.do, seating.leave, 1) == "cannot_resign"
    game = table.play_out()
    assert (game.seat(1).sheet, game.ranks(), game.winners()) == ({"five_of_a_kind": 50}, [None, 1], [2])


def test_a_full_sheet_cannot_resign_and_wins_when_the_last_rival_does():
    table = Table("Anna", "Béla")
    for _ in range(29):
        table.play_turn()
    assert error_of(table.do, seating.leave, 1) == "cannot_resign"
    assert table.do(seating.leave, 2).winners() == [1]


def test_a_game_with_no_human_left_is_abandoned():
    game = Table("Anna", Seat(2, "Robot 1", bot="greedy")).do(seating.leave, 1)
    assert (game.status, game.turn, game.winners()) == ("abandoned", None, [])


def test_a_rematch_seats_those_who_stayed_under_their_old_numbers():
    table = Table("Anna", "Béla", "Cili")
    table.do(seating.leave, 2)
    assert error_of(seating.rematch_seats, table.game) == "game_not_finished"
    assert seating.rematch_seats(table.play_out()) == [Seat(1, "Anna"), Seat(3, "Cili")]


@pytest.mark.parametrize("moment", ["waiting", "left", "playing", "finished"])
def test_erasing_a_player_leaves_no_trace_and_a_valid_game(moment):
    table = Table("Player 2", open_seats=2)
    table.do(seating.join, "Zsófi", "zs0f1")
    if moment == "left":
        table.do(seating.leave, 2)
    if moment != "waiting":
        table.do(seating.start)
        table.play_out() if moment == "finished" else table.play_turn()
    change, rewritten = erase(Change(table.game, NOON), "zs0f1", table.events)
    events = list({event["seq"]: event for event in [*table.events, *rewritten, *change.events]}.values())
    stored = json.dumps(events, ensure_ascii=False) + repr(change.game)
    assert "Zsófi" not in stored
    assert "zs0f1" not in stored
    assert replay("game", SEED, events, change.game.rules) == change.game
    assert len({seat.name for seat in change.game.seats}) == len(change.game.seats)
    assert any(seat.resigned for seat in change.game.seats) == (moment == "playing")
