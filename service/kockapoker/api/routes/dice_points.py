"""Scoring dice without a game."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.limits import rate_limit
from kockapoker.api.schemas import fields
from kockapoker.api.schemas.ruleset_fields import RulesInput, RulesQuery, chosen_rules, read_categories
from kockapoker.documents.catalogue import BatchScoresJson, ScoreJson, serialize_batch, serialize_score
from kockapoker.http.context import current_request
from kockapoker.http.parsers.schemas import BoundedList
from kockapoker.http.responses import CACHEABLE, json_response

MAX_BATCH_SIZE = 1000

blp = Blueprint(
    "Scoring", __name__, description="The points that dice score. These routes need no token and no game."
)

_CATEGORY = f"Returns only this box, given by its id or any of its names. {fields.CATEGORY_IDS}"
_EXPLAIN = "Adds `working`, which spells out each sum."


class ScoreQuery(RulesQuery):
    dice = fields.dice_in_query(
        "Five faces, as `22316` or `2,2,3,1,6`. The parameter may also be repeated for each die.",
        required=True,
    )
    category = fields.category(_CATEGORY)
    explain = fields.boolean(_EXPLAIN)


class ScoreInput(RulesInput):
    dice = fields.dice("Five faces.", required=True)
    category = fields.category(_CATEGORY)
    explain = fields.boolean(_EXPLAIN)


class BatchInput(RulesInput):
    throws = BoundedList(fields.dice("Five faces."), 0, MAX_BATCH_SIZE, "The throws to score.", required=True)


def _score(arguments: Args) -> ScoreJson:
    rules, typed = chosen_rules(arguments), arguments.get("category")
    category = None if typed is None else read_categories(rules, "category", [typed])[0]
    return serialize_score(rules, arguments["dice"], category, arguments.get("explain", False))


@blp.route("/v1/scores")
@blp.arguments(ScoreQuery, location="query")
@blp.response(200, ScoreJson, description="The points.")
def score_dice(query: Args) -> Response:
    """Calculate the points of five dice

    Returns what the dice would score in every box. It needs no game and stores nothing.
    """
    response = json_response(_score(query), 200, CACHEABLE)
    current_request().cacheable = True
    return response


@blp.route("/v1/scores", methods=["POST"])
@blp.arguments(ScoreInput)
@blp.response(200, ScoreJson, description="The points.")
def score_dice_in_body(body: Args) -> Response:
    """Calculate the points of five dice sent in the body

    This is the same as `GET /v1/scores`, with the input as JSON or a form.
    """
    return json_response(_score(body))


@blp.route("/v1/scores/batch", methods=["POST"])
@blp.arguments(BatchInput)
@blp.response(200, BatchScoresJson, description="The points of each throw.")
@rate_limit("batches")
def score_batch(body: Args) -> Response:
    """Calculate the points of up to 1,000 throws

    Returns what each throw would score in every box. It needs no game and stores nothing.
    """
    return json_response(serialize_batch(chosen_rules(body), body["throws"]))
