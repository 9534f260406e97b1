"""The coach: the best move, and a finished game's luck and mistakes."""

from dataclasses import replace
from typing import Any

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api import fields, shapes
from kockapoker.api.answers import CACHEABLE, about, respond
from kockapoker.api.context import service
from kockapoker.api.documenting import NOT_MODIFIED, Answer
from kockapoker.api.fields import Read
from kockapoker.api.operation import Blueprint
from kockapoker.api.ruleset_choice import RulesQuery, check_categories, chosen_rules
from kockapoker.api.shapes import Shape
from kockapoker.play import coach, queries
from kockapoker.rules.categories import FIVE_OF_A_KIND, UPPER, read_category
from kockapoker.rules.dice import DICE
from kockapoker.rules.errors import Code, InvalidInput
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _
from kockapoker.solver.advice import Position, advise

blueprint = Blueprint("Advice", __name__, "The exact value of every move in any position. It needs no game.")
game_blueprint = Blueprint("Coach", __name__, "Advice during a game, and a review after it.")


def _read_boxes(text: str) -> frozenset[str]:
    return frozenset(read_category(name) for name in text.split(",") if name.strip())


class AdviceQuery(RulesQuery):
    dice = fields.throw_in_query("The dice on the table. Without them: the value before the first throw.")
    rolls_left = fields.whole(0, 3, "Throws left in this turn. Unless given, what a first throw leaves.")
    filled = Read(
        _read_boxes, {"type": "string", "example": "ones,chance"}, "The filled boxes, with commas.", ",".join
    )
    upper_total = fields.whole(0, 105, "The sum of ones to sixes so far, for the upper bonus.")
    five_of_a_kind_scored = fields.switch("Whether that box holds 50, for Yahtzee's extra bonus.")


class Move(Shape):
    action = shapes.one_of(["keep", "score"], "Reroll, or write.")
    keep = marshmallow.List(
        marshmallow.Integer(), metadata={"description": "With `keep`: the faces, sorted."}
    )
    category = marshmallow.String(metadata={"description": "With `score`: the box."})
    points = shapes.whole("With `score`: what goes into the box.", required=False)
    expected_points = shapes.number("All that is still to come after choosing this, under best play.")
    loss = shapes.number("The distance to the best move.")


class Advice(Shape):
    expected_points = shapes.number("All that is still to come under best play, unearned bonuses included.")
    moves = shapes.many(Move, "Every legal move, best first. Empty before the first throw.")


class Decision(Shape):
    turn = shapes.whole("The turn's number.")
    dice = shapes.dice("What was on the table.")
    played = shapes.part(Move, "What the player did.")
    best = shapes.part(Move, "What the coach would have done.")
    loss = shapes.number("The expected points that it cost.")


class PlayerReview(Shape):
    seat = shapes.whole("The seat's number.")
    total = shapes.whole("Equals `par + luck - mistakes`.")
    par = shapes.number("The expected total at the start.")
    luck = shapes.number("What the throws did to the expected total.")
    mistakes = shapes.number("The losses of all decisions.")
    decisions = shapes.many(Decision, "In order.")


class Review(Shape):
    players = shapes.many(PlayerReview, "Resigned seats are left out.")


# The last turn, with only `chance` left, and 6 6 6 6 1 on the table.
_KEEP = {"action": "keep", "keep": [6, 6, 6, 6], "expected_points": 27.5, "loss": 0.0}
_WRITE = {"action": "score", "category": "chance", "points": 25, "expected_points": 25.0, "loss": 2.5}
_ADVICE = {200: Answer("The moves.", Advice, {"expected_points": 27.5, "moves": [_KEEP, _WRITE]})}
_DECISION = {"turn": 15, "dice": [6, 6, 6, 6, 1], "played": _WRITE, "best": _KEEP, "loss": 2.5}
_REVIEW = {"seat": 1, "total": 230, "par": 215.485, "luck": 17.015, "mistakes": 2.5, "decisions": [_DECISION]}


def _position(rules: RuleSet, query: dict[str, Any]) -> Position:
    """Refuses a position that no game can reach for a plain reason."""
    filled, dice = query.get("filled", frozenset()), query.get("dice")
    check_categories(rules, "filled", sorted(filled))
    if dice and len(filled) == len(rules.categories):
        raise InvalidInput({"filled": [_("Every box is filled, so these dice have nowhere to go.")]})
    most_rolls = rules.rolls_per_turn - bool(dice)
    rolls_left = query.get("rolls_left", most_rolls)
    if not dice and rolls_left != most_rolls:
        raise InvalidInput({"rolls_left": [_("Before the first throw, all throws are left. Add the dice.")]})
    if rolls_left > most_rolls:
        reason = _("Give a whole number from {least} to {most}.", least=0, most=most_rolls)
        raise InvalidInput({"rolls_left": [reason]})
    most_upper = sum(DICE * face for face, box in enumerate(UPPER, 1) if box in filled)
    if query.get("upper_total", 0) > most_upper:
        reason = _("The filled upper boxes hold {most} at most. Name them all in filled.", most=most_upper)
        raise InvalidInput({"upper_total": [reason]})
    if query.get("five_of_a_kind_scored") and FIVE_OF_A_KIND not in filled:
        raise InvalidInput({"five_of_a_kind_scored": [_("Name five_of_a_kind in filled too.")]})
    return Position(
        filled, query.get("upper_total", 0), query.get("five_of_a_kind_scored", False), dice, rolls_left
    )


@blueprint.operation("GET /v1/advice", "getAdvice", _ADVICE, query=AdviceQuery, refusals=[Code.UNAVAILABLE])
def get_advice(query: dict[str, Any]) -> Response:
    """Weigh every move in a position

    The coach maximises the expected total. While a rule set's table is first built, the answer is 503.
    """
    rules = chosen_rules(query)
    position = _position(rules, query)
    return respond(advise(service().value_tables.get(rules), position), 200, CACHEABLE)


@game_blueprint.operation(
    "GET /v1/games/<game_id>/advice",
    "getGameAdvice",
    {200: replace(_ADVICE[200], headers=["ETag"]), 304: NOT_MODIFIED},
    refusals=[Code.GAME_NOT_STARTED, Code.GAME_OVER],
)
def get_game_advice(game_id: str) -> Response:
    """Weigh every move of the current turn

    It never looks at the seed.
    """
    game = queries.game(service().db, game_id)
    return about(game, coach.advise(service(), game))


@game_blueprint.operation(
    "GET /v1/games/<game_id>/review",
    "getReview",
    {200: Answer("Each player's luck and mistakes.", Review, {"players": [_REVIEW]})},
    refusals=[Code.GAME_NOT_FINISHED, Code.WRONG_DICE_SOURCE],
    allowance="reviews",
)
def get_review(game_id: str) -> Response:
    """Split each total into par, luck and mistakes

    For a finished game with the server's dice.
    """
    return respond(coach.look_back(service(), queries.game(service().db, game_id)))
