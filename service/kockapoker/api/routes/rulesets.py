"""The rule sets, with the labels that a front end needs."""

from typing import Any

from flask import Response, request
from marshmallow import fields as marshmallow

from kockapoker.api.blueprint import Blueprint
from kockapoker.api.language import request_language
from kockapoker.api.openapi import examples
from kockapoker.api.responses import CACHEABLE, json_response, translated
from kockapoker.api.schemas import responses
from kockapoker.api.schemas.responses import ResponseSchema
from kockapoker.api.schemas.rulesets import HouseRulesQuery, chosen_rules
from kockapoker.language import translate
from kockapoker.rules.categories import other_names
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.rulesets import KOCKAPOKER, RULESETS, RuleSet, rules_for
from kockapoker.rules.sheet import BONUS_LABELS, JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import InvalidValue, _

blp = Blueprint("Rule sets", __name__, description="The games that can be played, and their boxes.")


class Labelled(ResponseSchema):
    id = responses.text("The same in every language.")
    label = responses.text("For people, in the request's language.")
    description = responses.text("A short hint.")


class Category(Labelled):
    aliases = responses.list_of(marshmallow.String(), "Other names that are accepted for this box.")


class Bonus(Labelled):
    points = responses.integer("What it pays.")


class Ruleset(ResponseSchema):
    id = responses.choice(RULESETS, "What `ruleset` takes.")
    name = responses.text("For people.")
    rolls_per_turn = responses.integer("Throws in a turn.")
    bonuses = responses.list_of(Bonus, "Empty in Kockapóker.")
    categories = responses.list_of(Category, "The boxes, in sheet order.")


class RulesetList(ResponseSchema):
    rulesets = responses.list_of(Ruleset, "The default comes first.")


def _serialize(rules: RuleSet, lang: str) -> dict[str, Any]:
    def labelled(key: str, label: str, description: str) -> dict[str, Any]:
        return {"id": key, "label": translate(label, lang), "description": translate(description, lang)}

    bonuses = [
        (UPPER_BONUS, rules.upper_bonus, _("Ones to sixes add up to {sum} or more", sum=rules.upper_target)),
        (JOKER_BONUS, rules.joker_bonus, _("Five equal dice again, after 50 in their box")),
    ]
    return {
        "id": rules.id,
        "name": rules.name,
        "rolls_per_turn": rules.rolls_per_turn,
        "bonuses": [
            labelled(bonus, BONUS_LABELS[bonus], hint) | {"points": paid}
            for bonus, paid, hint in bonuses
            if paid
        ],
        "categories": [
            labelled(category.id, category.label, category.description)
            | {"aliases": other_names(category.id)}
            for category in rules.categories
        ],
    }


_EXAMPLE = examples.plain(_serialize(KOCKAPOKER, "en"))
_IDS = {"type": "string", "enum": list(RULESETS)}
_IN_PATH = {"in": "path", "name": "ruleset", "description": "The rule set's id.", "schema": _IDS}


@blp.route("/v1/rulesets")
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, RulesetList, description="Every rule set.", example={"rulesets": [_EXAMPLE]})
def list_rulesets(query: dict[str, Any]) -> Response:
    """List the rule sets

    House rules, if given, show in the rule set that has them.
    """
    language = request_language(request)
    chosen = RULESETS | {KOCKAPOKER.id: chosen_rules(query | {"ruleset": KOCKAPOKER.id})}
    rulesets = [_serialize(rules, language) for rules in chosen.values()]
    return json_response({"rulesets": rulesets}, 200, CACHEABLE | translated(language))


@blp.route("/v1/rulesets/<ruleset>", parameters=[_IN_PATH])
@blp.arguments(HouseRulesQuery, location="query")
@blp.response(200, Ruleset, description="The rule set.", example=_EXAMPLE)
def get_ruleset(query: dict[str, Any], ruleset: str) -> Response:
    """Read one rule set

    House rules, if given, show in its throws and its hints.
    """
    try:
        rules_for(ruleset)
    except InvalidValue as error:
        raise ApiError(Code.NOT_FOUND, error.reason) from None
    rules, language = chosen_rules(query | {"ruleset": ruleset}), request_language(request)
    return json_response(_serialize(rules, language), 200, CACHEABLE | translated(language))
