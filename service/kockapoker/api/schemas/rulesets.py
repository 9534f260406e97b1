"""The fields that choose a rule set and its house rules, in a body or in a query."""

from collections.abc import Iterable, Mapping
from typing import Any

from marshmallow import Schema

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.fields import Body, Query
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import KOCKAPOKER, RULESETS, HouseRules, RuleSet, read_category, rules_for
from kockapoker.rules.text import InvalidValue

RULESET = fields.choice(RULESETS, f"The rule set: {', '.join(RULESETS)}.", load_default=KOCKAPOKER.id)


class _HouseRuleFields(Schema):
    rolls_per_turn = fields.integer(
        1, 3, "The number of throws in a turn, 2 by default. For `kockapoker` only."
    )
    four_as_two_pairs = fields.boolean("Whether four equal dice count as two pairs. For `kockapoker` only.")
    five_as_full_house = fields.boolean(
        "Whether five equal dice count as a full house. For `kockapoker` only."
    )


class HouseRulesInput(Body, _HouseRuleFields):
    pass


class HouseRulesQuery(Query, _HouseRuleFields):
    pass


class RulesQuery(HouseRulesQuery):
    ruleset = RULESET


class RulesInput(Body):
    ruleset = RULESET
    house_rules = fields.nested(HouseRulesInput, "For `kockapoker` only.")


def chosen_rules(given: Mapping[str, Any]) -> RuleSet:
    """Return the rule set that a loaded `RulesInput` or `RulesQuery` names."""
    in_query = {name: given[name] for name in vars(HouseRules()) if name in given}
    house_rules = in_query | given.get("house_rules", {})
    try:
        return rules_for(given["ruleset"], HouseRules(**house_rules) if house_rules else None)
    except InvalidValue as error:
        raise InvalidInput({next(iter(in_query), "house_rules"): [error.reason]}) from None


def read_categories(rules: RuleSet, field: str, names: Iterable[str]) -> list[str]:
    try:
        return [read_category(rules, name) for name in names]
    except InvalidValue as error:
        raise InvalidInput({field: [error.reason]}) from None
