"""Scoring dice without a game."""

from typing import Any

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api import examples, fields, shapes
from kockapoker.api.answers import CACHEABLE, respond
from kockapoker.api.context import REUSABLE
from kockapoker.api.documenting import Answer
from kockapoker.api.operation import Blueprint, Body
from kockapoker.api.ruleset_choice import RulesInput, RulesQuery, check_categories, chosen_rules
from kockapoker.api.shapes import Shape
from kockapoker.rules.rulesets import RULESETS
from kockapoker.rules.scoring import points, working

MOST_THROWS = 1000

blueprint = Blueprint("Scoring", __name__, "What dice pay. These need no token and no game.")

_CATEGORY = "Gives this box alone. Any of its names will do."
_EXPLAIN = "Adds `working`: the sums spelled out."


class ScoreQuery(RulesQuery):
    dice = fields.throw_in_query("Five faces, as `22316` or `2,2,3,1,6`. It may also repeat.", required=True)
    category = fields.category(_CATEGORY)
    explain = fields.switch(_EXPLAIN)


class ScoreInput(RulesInput):
    dice = fields.throw("Five faces.", required=True)
    category = fields.category(_CATEGORY)
    explain = fields.switch(_EXPLAIN)


class BatchInput(RulesInput):
    throws = fields.Several(
        fields.throw("Five faces."), 0, MOST_THROWS, "The throws to score.", required=True
    )


class ScoredThrow(Shape):
    dice = shapes.dice("As they were given.")
    points = shapes.points()


class Score(ScoredThrow):
    ruleset = shapes.one_of(RULESETS, "The rule set.")
    working = shapes.by_name(marshmallow.String(), "With `explain`: each box's sum.", required=False)


class BatchScores(Shape):
    results = shapes.many(ScoredThrow, "In the order of `throws`.")


def _score(asked: dict[str, Any]) -> dict[str, Any]:
    rules, dice = chosen_rules(asked), asked["dice"]
    shown = [asked["category"]] if "category" in asked else rules.category_ids
    check_categories(rules, "category", shown)
    paid = points(rules, dice)
    score = {"ruleset": rules.id, "dice": dice, "points": {box: paid[box] for box in shown}}
    if asked.get("explain"):
        sums = working(rules, dice)
        score["working"] = {box: sums[box] for box in shown}
    return score


def _batch(asked: dict[str, Any]) -> dict[str, Any]:
    rules = chosen_rules(asked)
    return {"results": [{"dice": dice, "points": dict(points(rules, dice))} for dice in asked["throws"]]}


_ASKED = {"ruleset": "kockapoker", "dice": (2, 2, 3, 1, 6), "throws": [(2, 2, 3, 1, 6)]}
_SCORE = {200: Answer("The points.", Score, examples.plain(_score(_ASKED)))}


@blueprint.operation("GET /v1/scores", "scoreDice", _SCORE, query=ScoreQuery)
def score_dice(query: dict[str, Any]) -> Response:
    """Score five dice"""
    response = respond(_score(query), 200, CACHEABLE)
    request.environ[REUSABLE] = True
    return response


@blueprint.operation(
    "POST /v1/scores",
    "scoreDiceInBody",
    _SCORE,
    body=Body(
        ScoreInput,
        {
            "all boxes": {"dice": [2, 2, 3, 1, 6]},
            "one sum": {"dice": "22316", "category": "pár", "explain": True},
        },
    ),
)
def score_dice_in_body(body: dict[str, Any]) -> Response:
    """Score five dice sent as JSON"""
    return respond(_score(body))


@blueprint.operation(
    "POST /v1/scores/batch",
    "scoreBatch",
    {200: Answer("The points of each throw.", BatchScores, examples.plain(_batch(_ASKED)))},
    body=Body(BatchInput, {"two throws": {"throws": [[2, 2, 3, 1, 6], "66665"]}}),
    allowance="batches",
)
def score_batch(body: dict[str, Any]) -> Response:
    """Score up to 1,000 throws"""
    return respond(_batch(body))
