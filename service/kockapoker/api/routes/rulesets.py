"""The rule sets, with the labels that a front end needs."""

from typing import Any

from flask import Response
from marshmallow import fields as marshmallow

from kockapoker.api import examples, shapes
from kockapoker.api.answers import CACHEABLE, respond, translated
from kockapoker.api.documenting import Answer
from kockapoker.api.inputs import language
from kockapoker.api.operation import Blueprint
from kockapoker.api.ruleset_choice import HouseRulesQuery, chosen_rules
from kockapoker.api.shapes import Shape
from kockapoker.language import translate
from kockapoker.rules.categories import other_names
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.rulesets import KOCKAPOKER, RULESETS, RuleSet, rules_for
from kockapoker.rules.sheet import BONUS_LABELS, JOKER_BONUS, UPPER_BONUS
from kockapoker.rules.text import InvalidValue, _

blueprint = Blueprint("Rule sets", __name__, "The games that can be played, and their boxes.")


class Labelled(Shape):
    id = shapes.text("The same in every language.")
    label = shapes.text("For people, in the request's language.")
    description = shapes.text("A short hint.")


class Category(Labelled):
    aliases = shapes.many(marshmallow.String(), "Other names that are accepted for this box.")


class Bonus(Labelled):
    points = shapes.whole("What it pays.")


class Ruleset(Shape):
    id = shapes.one_of(RULESETS, "What `ruleset` takes.")
    name = shapes.text("For people.")
    rolls_per_turn = shapes.whole("Throws in a turn.")
    bonuses = shapes.many(Bonus, "Empty in Kockapóker.")
    categories = shapes.many(Category, "The boxes, in sheet order.")


class RulesetList(Shape):
    rulesets = shapes.many(Ruleset, "The default comes first.")


def _view(rules: RuleSet, lang: str) -> dict[str, Any]:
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
            labelled(box.id, box.label, box.description) | {"aliases": other_names(box.id)}
            for box in rules.categories
        ],
    }


_EXAMPLE = examples.plain(_view(KOCKAPOKER, "en"))


@blueprint.operation(
    "GET /v1/rulesets",
    "listRulesets",
    {200: Answer("Every rule set.", RulesetList, {"rulesets": [_EXAMPLE]})},
    query=HouseRulesQuery,
)
def list_rulesets(query: dict[str, Any]) -> Response:
    """List the rule sets

    House rules, if given, show in the rule set that has them.
    """
    chosen = RULESETS | {KOCKAPOKER.id: chosen_rules(query | {"ruleset": KOCKAPOKER.id})}
    views = [_view(rules, language()) for rules in chosen.values()]
    return respond({"rulesets": views}, 200, CACHEABLE | translated())


@blueprint.operation(
    "GET /v1/rulesets/<ruleset>",
    "getRuleset",
    {200: Answer("The rule set.", Ruleset, _EXAMPLE)},
    query=HouseRulesQuery,
)
def get_ruleset(ruleset: str, query: dict[str, Any]) -> Response:
    """Read one rule set

    House rules, if given, show in its throws and its hints.
    """
    try:
        rules_for(ruleset)
    except InvalidValue as error:
        raise ApiError(Code.NOT_FOUND, error.reason) from None
    return respond(
        _view(chosen_rules(query | {"ruleset": ruleset}), language()), 200, CACHEABLE | translated()
    )
