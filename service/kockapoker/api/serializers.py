"""A game as clients see it. This is the only place where the seed can get out."""

from typing import Any

from kockapoker.rules import fair, sheet
from kockapoker.rules.game import Game

Json = dict[str, Any]


def serialize_players(game: Game) -> list[Json]:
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


def serialize_game(game: Game) -> Json:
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
        "players": serialize_players(game),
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


def serialize_summary(game: Game) -> Json:
    """For lists: without the turn and the sheets."""
    summary = serialize_game(game)
    del summary["turn"]
    for player in summary["players"]:
        del player["sheet"]
    return summary


def serialize_scores(game: Game) -> Json:
    shown = ("seat", "name", "sheet", "bonuses", "total", "rank")
    players = [{name: player[name] for name in shown} for player in serialize_players(game)]
    return {"players": players, "winners": game.winners()}
