"""A game as clients see it. This is the only place where the seed can get out."""

from typing import Any

from kockapoker.rules import fair, sheet
from kockapoker.rules.game import Game

View = dict[str, Any]


def player_views(game: Game) -> list[View]:
    rules = game.rules
    empty = dict.fromkeys(rules.category_ids)
    totals = [game.total(seat) for seat in game.seats]
    return [
        {
            "seat": seat.number,
            "name": seat.name,
            "player_id": seat.player_id,
            "bot": seat.bot,
            "resigned": seat.resigned,
            "sheet": {**empty, **seat.sheet},
            "bonuses": sheet.bonuses(rules, seat.sheet, seat.joker_points),
            "total": total,
            "rank": rank,
        }
        for seat, total, rank in zip(game.seats, totals, game.ranks(), strict=True)
    ]


def game_view(game: Game) -> View:
    setup, turn, seed = game.setup, game.turn, game.seed
    return {
        "id": game.id,
        "version": game.version,
        "status": game.status.value,
        "ruleset": setup.rules.id,
        "house_rules": setup.rules.house_rules and vars(setup.rules.house_rules),
        "dice_source": setup.dice_source,
        "turn_seconds": setup.turn_seconds,
        "visibility": setup.visibility,
        "open_seats": len(game.open_seats),
        "players": player_views(game),
        "turn": turn
        and {
            "number": turn.number,
            "round": turn.round,
            "seat": turn.seat,
            "dice": turn.dice,
            "rolls_left": setup.rules.rolls_per_turn - turn.rolls,
            "options": game.options(),
            "deadline": turn.deadline,
        },
        "winners": game.winners(),
        "fairness": seed and {"commitment": fair.commitment(seed), "seed": seed if game.is_over else None},
        "rematch_id": game.rematch_id,
        "created_at": game.created_at,
        "updated_at": game.updated_at,
    }


def summary_view(game: Game) -> View:
    """For lists: without the turn and the sheets."""
    view = game_view(game)
    del view["turn"]
    for player in view["players"]:
        del player["sheet"]
    return view


def scores_view(game: Game) -> View:
    shown = ("seat", "name", "sheet", "bonuses", "total", "rank")
    players = [{name: player[name] for name in shown} for player in player_views(game)]
    return {"players": players, "winners": game.winners()}
