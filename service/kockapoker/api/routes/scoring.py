"""Scoring dice without a game."""

from typing import Any

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api.blueprint import Blueprint, rate_limit
from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.openapi import examples
from kockapoker.api.responses import CACHEABLE, json_response
from kockapoker.api.schemas import fields, responses
from kockapoker.api.schemas.responses import ResponseSchema
from kockapoker.api.schemas.rulesets import RulesInput, RulesQuery, check_categories, chosen_rules
from kockapoker.rules.rulesets import RULESETS
from kockapoker.rules.scoring import points, working

MOST_ROLLS = 1000

blp = Blueprint("Scoring", __name__, description="What dice pay. These need no token and no game.")

_CATEGORY = "Gives this box alone. Any of its names will do."
_EXPLAIN = "Adds `working`: the sums spelled out."


class ScoreQuery(RulesQuery):
    dice = fields.dice_in_query("Five faces, as `22316` or `2,2,3,1,6`. It may also repeat.", required=True)
    category = fields.category(_CATEGORY)
    explain = fields.boolean(_EXPLAIN)


class ScoreInput(RulesInput):
    dice = fields.dice("Five faces.", required=True)
    category = fields.category(_CATEGORY)
    explain = fields.boolean(_EXPLAIN)


class BatchInput(RulesInput):
    throws = fields.BoundedList(
        fields.dice("Five faces."), 0, MOST_ROLLS, "The throws to score.", required=True
    )


class ScoredThrow(ResponseSchema):
    dice = responses.dice("As they were given.")
    points = responses.points()


class Score(ScoredThrow):
    ruleset = responses.choice(RULESETS, "The rule set.")
    working = responses.mapping(marshmallow.String(), "With `explain`: each box's sum.", required=False)


class BatchScores(ResponseSchema):
    results = responses.list_of(ScoredThrow, "In the order of `throws`.")


def _score(asked: dict[str, Any]) -> dict[str, Any]:
    rules, dice = chosen_rules(asked), asked["dice"]
    shown = [asked["category"]] if "category" in asked else rules.category_ids
    check_categories(rules, "category", shown)
    paid = points(rules, dice)
    score = {"ruleset": rules.id, "dice": dice, "points": {category: paid[category] for category in shown}}
    if asked.get("explain"):
        sums = working(rules, dice)
        score["working"] = {category: sums[category] for category in shown}
    return score


def _batch(asked: dict[str, Any]) -> dict[str, Any]:
    rules = chosen_rules(asked)
    return {"results": [{"dice": dice, "points": dict(points(rules, dice))} for dice in asked["throws"]]}


_ASKED = {"ruleset": "kockapoker", "dice": (2, 2, 3, 1, 6), "throws": [(2, 2, 3, 1, 6)]}
_SCORE, _BATCH = examples.plain(_score(_ASKED)), examples.plain(_batch(_ASKED))
_BODIES = {
    "all boxes": {"dice": [2, 2, 3, 1, 6]},
    "one sum": {"dice": "22316", "category": "pár", "explain": True},
}


@blp.route("/v1/scores")
@blp.arguments(ScoreQuery, location="query")
@blp.response(200, Score, description="The points.", example=_SCORE)
def score_dice(query: dict[str, Any]) -> Response:
    """Score five dice"""
    response = json_response(_score(query), 200, CACHEABLE)
    request_info(request.environ).cacheable = True
    return response


@blp.route("/v1/scores", methods=["POST"])
@blp.arguments(ScoreInput, examples=examples.named(_BODIES))
@blp.response(200, Score, description="The points.", example=_SCORE)
def score_dice_in_body(body: dict[str, Any]) -> Response:
    """Score five dice sent as JSON"""
    return json_response(_score(body))


@blp.route("/v1/scores/batch", methods=["POST"])
@blp.arguments(BatchInput, examples=examples.named({"two throws": {"throws": [[2, 2, 3, 1, 6], "66665"]}}))
@blp.response(200, BatchScores, description="The points of each throw.", example=_BATCH)
@rate_limit("batches")
def score_batch(body: dict[str, Any]) -> Response:
    """Score up to 1,000 throws"""
    return json_response(_batch(body))
