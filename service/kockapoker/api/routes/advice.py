"""The coach's advice for any position, without a game."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.features import feature
from kockapoker.api.schemas import fields
from kockapoker.api.schemas.ruleset_fields import RulesQuery, chosen_rules, read_categories
from kockapoker.documents.coach import AdviceJson
from kockapoker.http.context import state
from kockapoker.http.parsers.schemas import Parsed
from kockapoker.http.responses import CACHEABLE, json_response
from kockapoker.rules.errors import Code
from kockapoker.solver.advice import advise, validated_position

blp = Blueprint(
    "Advice", __name__, description="The exact value of every move in any position. It needs no game."
)


def _split_names(text: str) -> list[str]:
    return [name for name in dict.fromkeys(text.strip("[] ").split(",")) if name.strip()]


class AdviceQuery(RulesQuery):
    dice = fields.dice_in_query(
        "The dice on the table, such as `22316`. Leave them out to get the value before the first throw."
    )
    rolls_left = fields.integer(
        0, 3, "The throws left in this turn. The default is the number left after a first throw."
    )
    filled = Parsed(
        _split_names,
        {"type": "string"},
        f"The filled boxes, such as `ones,chance`. {fields.CATEGORY_IDS}",
        ",".join,
    )
    upper_total = fields.integer(0, 105, "The sum of ones to sixes so far, for the upper bonus.")
    five_of_a_kind_scored = fields.boolean("Whether `five_of_a_kind` holds points, for a joker's bonus.")
    limit = fields.ADVICE_LIMIT


@blp.route("/v1/advice")
@blp.arguments(AdviceQuery, location="query")
@blp.response(200, AdviceJson, description="The moves.")
@blp.errors(Code.UNAVAILABLE)
@feature("coach")
def get_advice(query: Args) -> Response:
    """Get advice for any position

    Ranks every move by its exact expected points, for dice and filled boxes that you describe. It needs no
    game. While a rule set's table is first being built, the response is 503.
    """
    rules = chosen_rules(query)
    filled = frozenset(read_categories(rules, "filled", query.get("filled", ())))
    position = validated_position(rules, query | {"filled": filled})
    advice = advise(state().service.value_tables.get(rules), position, query.get("limit"))
    return json_response(advice, 200, CACHEABLE)
