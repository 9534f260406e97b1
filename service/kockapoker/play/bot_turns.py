"""Playing the turns of bots, and those of people in a test game."""

from kockapoker.play.service import Service
from kockapoker.rules import fair, moves
from kockapoker.rules.events import Change
from kockapoker.rules.moves import RollSpec
from kockapoker.solver import bots


def with_bot_moves(service: Service, change: Change) -> Change:
    """Play until it is a person's turn, or the game is over."""
    while (turn := change.game.turn) and (bot := change.game.seat(turn.seat).bot):
        change = _play_turn(service, change, bot)
    return change


def with_people_played(service: Service, change: Change, turns: int | None) -> Change:
    """Play this many turns of people, or else the whole game, as the `greedy` bot would."""
    change.game.current_turn()
    played = 0
    while change.game.turn and played != turns:
        change, played = with_bot_moves(service, _play_turn(service, change, "greedy")), played + 1
    return change


def _play_turn(service: Service, change: Change, bot: str) -> Change:
    game = change.game
    assert game.seed, "bots only play with the server's dice"
    seat, rules = game.seat(game.current_turn().seat), game.rules
    table = service.value_tables.get(rules) if bot == "optimal" else None
    while True:
        turn = change.game.current_turn()
        if turn.dice is None:
            change = moves.roll(change, [seat.number], RollSpec())
            continue
        number = fair.bot_number(game.seed, turn.number, turn.rolls)
        move = bots.choose(
            bot, rules, seat.sheet, turn.dice, rules.rolls_per_turn - turn.rolls, table, number
        )
        if isinstance(move, str):
            return moves.score(change, [seat.number], move)
        change = moves.roll(change, [seat.number], RollSpec(keep=move))
