"""The fields that choose a rule set and its house rules, in a body or in a query."""

from collections.abc import Iterable, Mapping
from typing import Any

from marshmallow import Schema

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.fields import Query
from kockapoker.http.context import state
from kockapoker.http.parsers.schemas import Body, Parsed, nested
from kockapoker.rules.errors import errors_in
from kockapoker.rules.rulesets import HOUSE_RULE_NAMES, RuleSet, read_category, read_house_rules
from kockapoker.ruleset_files import DEFAULT, SHIPPED


def ruleset_field(description: str, **options: Any) -> Parsed:
    def read(typed: object) -> str:
        return state().service.catalogue.find(str(typed)).id

    return Parsed(read, {"type": "string", "enum": list(SHIPPED)}, description, **options)


RULESET = ruleset_field("The rule set's id, from `GET /v1/rulesets`.", load_default=DEFAULT.id)


class _HouseRuleFields(Schema):
    rolls_per_turn = fields.integer(1, 3, "A house rule: the number of throws in a turn.")
    four_as_two_pairs = fields.boolean("A house rule: whether four equal dice count as two pairs.")
    five_as_full_house = fields.boolean("A house rule: whether five equal dice count as a full house.")


class HouseRulesInput(Body, _HouseRuleFields):
    pass


class HouseRulesQuery(Query, _HouseRuleFields):
    pass


class RulesQuery(HouseRulesQuery):
    ruleset = RULESET


class RulesInput(Body):
    ruleset = RULESET
    house_rules = nested(HouseRulesInput, "Only for a rule set that takes house rules.")


def chosen_rules(given: Mapping[str, Any]) -> RuleSet:
    """Return the rule set that a loaded `RulesInput` or `RulesQuery` names."""
    in_query = {name: given[name] for name in HOUSE_RULE_NAMES if name in given}
    house_rules = in_query | given.get("house_rules", {})
    with errors_in(next(iter(in_query), "house_rules")):
        return read_house_rules(state().service.catalogue.find(given["ruleset"]), house_rules)


def read_categories(rules: RuleSet, field: str, names: Iterable[str]) -> list[str]:
    with errors_in(field):
        return [read_category(rules, name) for name in names]
