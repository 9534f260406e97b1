"""The rule sets, with the labels that a front end needs."""

from flask import Response

from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.schemas.ruleset_fields import HouseRulesQuery, chosen_rules
from kockapoker.documents.catalogue import RulesetJson, RulesetListJson, serialize_ruleset
from kockapoker.http.context import state
from kockapoker.http.responses import CACHEABLE, json_response, language_headers, request_language
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import InvalidValue
from kockapoker.ruleset_files import DEFAULT, SHIPPED

blp = Blueprint("Rule sets", __name__, description="The games that can be played, and their boxes.")


_IDS = {"type": "string", "enum": list(SHIPPED), "example": DEFAULT.id}
_IN_PATH = {"in": "path", "name": "ruleset", "description": "The rule set's id.", "schema": _IDS}


@blp.route("/v1/rulesets")
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, RulesetListJson, description="The rule sets.")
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
    return json_response(RulesetListJson(rulesets=rulesets), 200, CACHEABLE | language_headers(language))


@blp.route("/v1/rulesets/<ruleset>", parameters=[_IN_PATH])
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, RulesetJson, description="The rule set.")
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
