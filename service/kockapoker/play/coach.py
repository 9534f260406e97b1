"""The coach's view of a stored game. It is handed dice and sheets, never the seed."""

from typing import Any

from kockapoker.play import queries
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import SERVER, Game
from kockapoker.rules.text import _
from kockapoker.solver import advice, review


def advise(service: Service, game: Game) -> dict[str, Any]:
    turn, rules = game.current_turn(), game.rules
    sheet = game.seat(turn.seat).sheet
    position = advice.position_of(rules, sheet, turn.dice, rules.rolls_per_turn - turn.rolls)
    return advice.advise(service.value_tables.get(rules), position)


def look_back(service: Service, game: Game) -> dict[str, Any]:
    game.check_finished()
    if game.setup.dice_source != SERVER:
        detail = _("A review needs every throw and what was kept, so it is for the server's dice alone.")
        raise ApiError(Code.WRONG_DICE_SOURCE, detail)
    table = service.value_tables.get(game.rules)
    turns = queries.turns(service.db, game)
    players = []
    for seat in game.seats:
        if not seat.resigned:
            own = [turn for turn in turns if turn.seat == seat.number]
            players.append({"seat": seat.number, "total": game.total(seat), **review.review(table, own)})
    return {"players": players}
