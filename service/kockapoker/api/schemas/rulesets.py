"""Choosing a rule set and its house rules, in a body or in a query."""

from collections.abc import Iterable, Mapping
from typing import Any

from marshmallow import Schema

from kockapoker.api.schemas import fields
from kockapoker.api.schemas.fields import Body, Query
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import KOCKAPOKER, RULESETS, HouseRules, RuleSet, read_category, rules_for
from kockapoker.rules.text import InvalidValue

RULESET = fields.choice(RULESETS, "The rule set.", load_default=KOCKAPOKER.id)


class _Switches(Schema):
    rolls_per_turn = fields.integer(1, 3, "Throws in a turn; 2 unless given. For `kockapoker` only.")
    four_as_two_pairs = fields.boolean("Four equal dice are also two pairs. For `kockapoker` only.")
    five_as_full_house = fields.boolean("Five equal dice are also a full house. For `kockapoker` only.")


class HouseRulesInput(Body, _Switches):
    pass


class HouseRulesQuery(Query, _Switches):
    pass


class RulesQuery(HouseRulesQuery):
    ruleset = RULESET


class RulesInput(Body):
    ruleset = RULESET
    house_rules = fields.nested(HouseRulesInput, "For `kockapoker` only.")


def chosen_rules(given: Mapping[str, Any]) -> RuleSet:
    """From a loaded `RulesInput` or `RulesQuery`."""
    in_query = {name: given[name] for name in vars(HouseRules()) if name in given}
    switches = in_query | given.get("house_rules", {})
    try:
        return rules_for(given["ruleset"], HouseRules(**switches) if switches else None)
    except InvalidValue as error:
        raise InvalidInput({next(iter(in_query), "house_rules"): [error.reason]}) from None


def read_categories(rules: RuleSet, field: str, names: Iterable[str]) -> list[str]:
    try:
        return [read_category(rules, name) for name in names]
    except InvalidValue as error:
        raise InvalidInput({field: [error.reason]}) from None
