"""The JSON that clients see for games, rule sets and dice. Only this module can reveal a seed."""

from typing import Any

from kockapoker.language import translate
from kockapoker.rules import descriptions, fair, sheet
from kockapoker.rules.dice import Dice
from kockapoker.rules.game import Game, Turn
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import counted, points, working
from kockapoker.rules.turns import TurnRecord

Json = dict[str, Any]


def _standings(game: Game) -> tuple[list[Json], list[int]]:
    """Return the players without their sheets, and the winners."""
    rules = game.rules
    players: list[Json] = [
        {
            "seat": seat.number,
            "name": seat.name,
            "player_id": seat.player_id,
            "bot": seat.bot,
            "resigned": seat.resigned,
            "bonuses": (bonuses := sheet.bonuses(rules, seat.sheet, seat.joker_points)),
            "total": sheet.add_up(seat.sheet, bonuses),
        }
        for seat in game.seats
    ]
    ranks = sheet.ranks([None if player["resigned"] else player["total"] for player in players])
    for player, rank in zip(players, ranks, strict=True):
        player["rank"] = rank
    return players, game.winners(ranks)


def _dice_and_options(game: Game, turn: Turn) -> Json:
    return {
        "dice": turn.dice,
        "rolls_left": game.rules.rolls_per_turn - turn.rolls,
        "options": game.options(),
        "option_bonuses": game.option_bonuses(),
        "joker": game.has_joker(),
    }


def serialize_summary(game: Game) -> Json:
    """Return a game for a list, without its dice and sheets."""
    setup, turn, seed = game.setup, game.turn, game.seed
    players, winners = _standings(game)
    return {
        "id": game.id,
        "version": game.version,
        "status": game.status.value,
        "ruleset": setup.rules.id,
        "house_rules": setup.rules.house_rules and vars(setup.rules.house_rules),
        "dice_source": setup.dice_source,
        "turn_seconds": setup.turn_seconds,
        "adjustable_clock": setup.adjustable_clock,
        "first_seat": setup.first_seat,
        "visibility": setup.visibility,
        "test": setup.test,
        "rated": setup.rated,
        "allow_rematch": setup.allow_rematch,
        "win_by_forfeit": setup.win_by_forfeit,
        "seat_recovery": setup.seat_recovery,
        "wait_until": game.wait_until,
        "open_seats": len(game.open_seats),
        "players": players,
        "turn": turn
        and {"number": turn.number, "round": turn.round, "seat": turn.seat, "deadline": turn.deadline},
        "winners": winners,
        "fairness": seed and {"commitment": fair.commitment(seed), "seed": seed if game.is_over else None},
        "forfeited": game.forfeited,
        "rematch_of": setup.rematch_of,
        "rematch_id": game.rematch_id,
        "created_at": game.created_at,
        "updated_at": game.updated_at,
    }


def serialize_game(game: Game) -> Json:
    document = serialize_summary(game)
    empty = dict.fromkeys(game.rules.category_ids)
    for player, seat in zip(document["players"], game.seats, strict=True):
        player["sheet"] = {**empty, **seat.sheet}
    if game.turn:
        document["turn"] |= _dice_and_options(game, game.turn)
    document["last_turn"] = game.last_turn and vars(game.last_turn)
    return document


def serialize_scores(game: Json) -> Json:
    """Return the score sheet from a serialised game."""
    shown = ("seat", "name", "external_id", "resigned", "sheet", "bonuses", "total", "rank")
    players = [{name: player[name] for name in shown if name in player} for player in game["players"]]
    rules = {name: game[name] for name in ("ruleset", "house_rules")}
    return {**rules, "players": players, "winners": game["winners"]}


def serialize_turn(game: Game, turn: TurnRecord) -> Json:
    if game.turn and game.turn.number == turn.number:
        return vars(turn) | _dice_and_options(game, game.turn)
    return vars(turn) | {"rolls_left": 0, "options": {}, "option_bonuses": {}, "joker": False}


def serialize_ruleset(rules: RuleSet, language: str) -> Json:
    def labelled(key: str, label: str, description: str) -> Json:
        return {
            "id": key,
            "label": translate(label, language),
            "description": translate(description, language),
        }

    labels = (translate(category.label, language) for category in rules.categories)
    bonus_points = {sheet.UPPER_BONUS: rules.upper_bonus, sheet.JOKER_BONUS: rules.joker_bonus}
    return {
        "id": rules.id,
        "name": translate(rules.name, language),
        "description": translate(rules.description, language) if rules.description else ", ".join(labels),
        "rolls_per_turn": rules.rolls_per_turn,
        "bonuses": [
            labelled(bonus, label, hint)
            | {
                "points": bonus_points[bonus],
                "target": rules.upper_target if bonus == sheet.UPPER_BONUS else None,
            }
            for bonus, (label, hint) in descriptions.bonus_texts(rules).items()
        ],
        "categories": [
            labelled(category.id, category.label, descriptions.description(category))
            | {
                "aliases": rules.aliases(category),
                "example": descriptions.example(category),
                "if_zero": translate(descriptions.if_zero(category), language),
            }
            for category in rules.categories
        ],
        "definition": rules.definition,
    }


def serialize_score(rules: RuleSet, dice: Dice, category: str | None = None, explain: bool = False) -> Json:
    shown, value = [category] if category else rules.category_ids, points(rules, dice)
    score: Json = {"ruleset": rules.id, "dice": dice, "points": {name: value[name] for name in shown}}
    if explain:
        score["working"] = {name: text for name, text in working(rules, dice).items() if name in shown}
        score["counted"] = {name: faces for name, faces in counted(rules, dice).items() if name in shown}
    return score


def serialize_batch(rules: RuleSet, rolls: list[Dice]) -> Json:
    return {"results": [{"dice": dice, "points": dict(points(rules, dice))} for dice in rolls]}
