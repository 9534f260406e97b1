"""The rule sets, with the labels that a front end needs."""

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.schemas import responses
from kockapoker.api.schemas.ruleset_fields import HouseRulesQuery, chosen_rules
from kockapoker.api.serializers import serialize_ruleset
from kockapoker.http.context import state
from kockapoker.http.responses import CACHEABLE, json_response, language_headers, request_language
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import InvalidValue
from kockapoker.ruleset_files import DEFAULT, SHIPPED

blp = Blueprint("Rule sets", __name__, description="The games that can be played, and their boxes.")


class Labelled(responses.Base):
    id = responses.text("The id, which is the same in every language.")
    label = responses.text("The name to display, in the request's language.")
    description = responses.text("A short hint.")


class Category(Labelled):
    aliases = responses.list_of(marshmallow.String(), "Other names that are accepted for this box.")
    example = responses.dice("Dice that score in this box.")
    if_zero = responses.text("Why dice that don't match score 0, in words for a child.")


class Bonus(Labelled):
    points = responses.integer("The bonus's points.")
    target = responses.integer(
        "The sum of ones to sixes that earns the upper bonus, or null for another bonus.", null=True
    )


class Ruleset(responses.Base):
    id = responses.choice(SHIPPED, "The id to send as `ruleset`.")
    name = responses.text("The name to display.")
    description = responses.text("How it differs from the others, in one line.")
    rolls_per_turn = responses.integer("The number of throws in a turn.")
    bonuses = responses.list_of(Bonus, "The bonuses. Kockapóker has none.")
    categories = responses.list_of(Category, "The boxes, in sheet order.")
    definition = responses.mapping(marshmallow.Raw(), "The content of its file, without any house rules.")


class RulesetList(responses.Base):
    rulesets = responses.list_of(Ruleset, "The rule sets, with the default first.")


_IDS = {"type": "string", "enum": list(SHIPPED), "example": DEFAULT.id}
_IN_PATH = {"in": "path", "name": "ruleset", "description": "The rule set's id.", "schema": _IDS}


@blp.route("/v1/rulesets")
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, RulesetList, description="The rule sets.")
def list_rulesets(query: Args) -> Response:
    """List the rule sets

    Returns every rule set with its boxes and labels. Any house rules in the query apply to the default one.
    """
    language = request_language()
    chosen = {
        **state().service.catalogue.offered(),
        DEFAULT.id: chosen_rules(query | {"ruleset": DEFAULT.id}),
    }
    rulesets = [serialize_ruleset(rules, language) for rules in chosen.values()]
    return json_response({"rulesets": rulesets}, 200, CACHEABLE | language_headers(language))


@blp.route("/v1/rulesets/<ruleset>", parameters=[_IN_PATH])
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, Ruleset, description="The rule set.")
def get_ruleset(query: Args, ruleset: str) -> Response:
    """Get a rule set

    Returns one rule set with its boxes and labels. Any house rules in the query change its number of throws
    and its hints.
    """
    try:
        ruleset = state().service.catalogue.find(ruleset).id
    except InvalidValue as error:
        raise ApiError(Code.NOT_FOUND, error.reason) from None
    rules, language = chosen_rules(query | {"ruleset": ruleset}), request_language()
    return json_response(serialize_ruleset(rules, language), 200, CACHEABLE | language_headers(language))
