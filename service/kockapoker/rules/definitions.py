"""Building a rule set from its definition, which is the content of its file as a mapping."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from kockapoker.rules.categories import FIVE_OF_A_KIND, LABELS, UPPER, USUAL_RUNS, hungarian_label
from kockapoker.rules.dice import DICE, Dice
from kockapoker.rules.names import MAX_NAME_LENGTH, read_name
from kockapoker.rules.patterns import Category
from kockapoker.rules.rulesets import FORCED, FREE, HouseRules, RuleSet, own_names
from kockapoker.rules.spelling import normalize
from kockapoker.rules.text import LANGUAGES, InvalidValue, Label, Text, quoted

ID = re.compile("[a-z0-9_]{1,40}")

_KEYS = (
    "name",
    "description",
    "rolls_per_turn",
    "house_rules",
    "categories",
    "upper_bonus",
    "joker",
    "in_order",
    "total_aliases",
)
_MAX_ALIASES, _MAX_DESCRIPTION_LENGTH, _MAX_BONUS = 20, 120, 1000
_MIN_RUN_LENGTH = 3

Table = Mapping[str, Any]


class DefinitionError(ValueError):
    """A definition has a mistake. The message names its key, and says what is allowed there."""

    def __init__(self, key: str, advice: str) -> None:
        super().__init__(f"{key}: {advice}")


def build(ruleset_id: str, definition: Table, is_shipped: bool = False) -> RuleSet:
    _check_table(definition, "", _KEYS)
    name = _label(definition.get("name"), "name")
    rolls = _number(definition.get("rolls_per_turn"), "rolls_per_turn", 1, 3)
    categories = _categories(definition.get("categories"))
    owners = _owners_of_names(categories)
    ids = [category.id for category in categories]
    target, upper_bonus = (
        _upper_bonus(definition["upper_bonus"], ids) if "upper_bonus" in definition else (0, 0)
    )
    joker, joker_bonus = _joker(definition["joker"], ids) if "joker" in definition else (None, 0)
    takes_house_rules = _boolean(definition.get("house_rules", False), "house_rules")
    if takes_house_rules and (upper_bonus or joker):
        raise DefinitionError("house_rules", "give false, since this rule set has an upper_bonus or a joker")
    in_order = _boolean(definition.get("in_order", False), "in_order")
    if in_order and joker:
        raise DefinitionError("in_order", "give false, since this rule set has a joker")
    about = definition.get("description")
    description = None if about is None else _label(about, "description", maximum=_MAX_DESCRIPTION_LENGTH)
    house_rules = HouseRules(rolls) if takes_house_rules else None
    return RuleSet(
        ruleset_id,
        name,
        description,
        definition,
        is_shipped,
        rolls,
        categories,
        upper_bonus,
        target,
        joker,
        joker_bonus,
        house_rules,
        in_order=in_order,
        total_names=_total_names(definition.get("total_aliases", []), owners),
    )


def _categories(listed: object) -> tuple[Category, ...]:
    if not (isinstance(listed, list) and 1 <= len(listed) <= len(LABELS)):
        raise DefinitionError(
            "categories", f'give a list of 1 to {len(LABELS)} tables, such as [{{id = "ones"}}]'
        )
    categories: dict[str, Category] = {}
    for number, table in enumerate(listed, 1):
        category_id = table.get("id") if isinstance(table, dict) else None
        if not (isinstance(category_id, str) and category_id in LABELS):
            advice = f'give a table such as {{id = "ones"}}. The ids are {", ".join(LABELS)}'
            raise DefinitionError(f"the id of item {number} in categories", advice)
        if category_id in categories:
            raise DefinitionError(f"categories.{category_id}", "give each category only once")
        categories[category_id] = _category(table, f"categories.{category_id}")
    if {"full_house", "three_of_a_kind"} <= categories.keys():
        triple_label = categories["three_of_a_kind"].label
        categories["full_house"] = replace(categories["full_house"], triple_label=triple_label)
    return tuple(categories.values())


def _category(table: Table, key: str) -> Category:
    category_id, points = table["id"], table.get("points", "matched")
    keys = ["id", "points", "label", "aliases", *(() if category_id in UPPER else ["plus"])]
    keys += ["runs"] if category_id in USUAL_RUNS else []
    keys += ["same_face"] if category_id in ("two_pairs", "full_house") else []
    _check_table(table, key, keys)
    if category_id in UPPER and points != "matched":
        raise DefinitionError(f"{key}.points", 'give "matched", as always for ones to sixes')
    if points not in ("matched", "all") and not (type(points) is int and 1 <= points <= 200):
        raise DefinitionError(f"{key}.points", 'give "matched", "all", or a whole number from 1 to 200')
    usual_label = LABELS[category_id]
    return Category(
        category_id,
        _label(table["label"], f"{key}.label", usual_label) if "label" in table else usual_label,
        _aliases(table.get("aliases", []), f"{key}.aliases", example="Kåk"),
        fixed_points=points if isinstance(points, int) else None,
        counts_all=points == "all",
        plus=_number(table.get("plus", 0), f"{key}.plus", 0, 100),
        runs=_runs(table["runs"], f"{key}.runs") if "runs" in table else USUAL_RUNS.get(category_id, ()),
        same_face=_boolean(table.get("same_face", False), f"{key}.same_face"),
    )


def _aliases(listed: object, key: str, example: str) -> tuple[str, ...]:
    if not (isinstance(listed, list) and len(listed) <= _MAX_ALIASES):
        raise DefinitionError(key, f'give a list of up to {_MAX_ALIASES} texts, such as ["{example}"]')
    return tuple(_text(alias, key) for alias in listed)


def _runs(listed: object, key: str) -> tuple[Dice, ...]:
    texts = [str(run) for run in listed] if isinstance(listed, list) else []
    if not (texts and all(map(_is_run, texts))):
        advice = (
            f'give a list of runs of {_MIN_RUN_LENGTH} to {DICE} different faces, such as ["1234", "13456"]'
        )
        raise DefinitionError(key, advice)
    runs = {tuple(sorted(map(int, run))) for run in texts}
    return tuple(sorted(runs, key=lambda run: (sum(run), run), reverse=True))


def _is_run(text: str) -> bool:
    return _MIN_RUN_LENGTH <= len(text) <= DICE and len(set(text) & set("123456")) == len(text)


def _owners_of_names(categories: Collection[Category]) -> dict[str, str]:
    """Return the category of each name that one shows or is given, and refuse a name that two of them have.

    The usual aliases are left out, so a file may take them over.
    """
    owners = {normalize(category.id): category.id for category in categories}
    for category in categories:
        given = category.label.by_language if isinstance(category.label, Label) else {}
        usual = {"en": LABELS[category.id], "hu": hungarian_label(category.id)}
        owners |= {
            normalize(label): category.id for language, label in usual.items() if language not in given
        }
    for category in categories:
        for name in own_names(category):
            key = f"categories.{category.id}.{'aliases' if name in category.aliases else 'label'}"
            _claim_name(owners, name, category.id, key)
    return owners


def _total_names(listed: object, owners: dict[str, str]) -> frozenset[str]:
    aliases = _aliases(listed, "total_aliases", example="Gesamt")
    for alias in aliases:
        _claim_name(owners, alias, "the total", "total_aliases")
    return frozenset(map(normalize, aliases))


def _claim_name(owners: dict[str, str], name: str, claimant: str, key: str) -> None:
    if not normalize(name):
        raise DefinitionError(key, f"give a name with a letter or a digit in it, not {quoted(name)}")
    if (owner := owners.setdefault(normalize(name), claimant)) != claimant:
        raise DefinitionError(key, f"give another name, since {quoted(name)} also names {owner}")


def _upper_bonus(table: object, category_ids: Collection[str]) -> tuple[int, int]:
    bonus = _check_table(table, "upper_bonus", ("target", "points"))
    reachable = sum(DICE * face for face, category in enumerate(UPPER, 1) if category in category_ids)
    if not reachable:
        raise DefinitionError("upper_bonus", "add some of ones to sixes to the categories, or leave this out")
    target = _number(bonus.get("target"), "upper_bonus.target", 1, reachable)
    return target, _number(bonus.get("points"), "upper_bonus.points", 1, _MAX_BONUS)


def _joker(table: object, category_ids: Collection[str]) -> tuple[str, int]:
    joker = _check_table(table, "joker", ("mode", "bonus"))
    if missing := [category for category in (*UPPER, FIVE_OF_A_KIND) if category not in category_ids]:
        raise DefinitionError("joker", f"add {', '.join(missing)} to the categories, or leave this out")
    if joker.get("mode") not in (FORCED, FREE):
        raise DefinitionError("joker.mode", f'give "{FORCED}" or "{FREE}"')
    return joker["mode"], _number(joker.get("bonus"), "joker.bonus", 0, _MAX_BONUS)


def _check_table(value: object, key: str, allowed: Collection[str]) -> Table:
    listed = ", ".join(allowed)
    if not isinstance(value, Mapping):
        raise DefinitionError(key, f"give a table with the keys {listed}")
    for unknown in (name for name in value if name not in allowed):
        hint = "".join(f" Did you mean {meant}?" for meant in get_close_matches(unknown, allowed, n=1))
        raise DefinitionError(
            f"{key}.{unknown}".lstrip("."), f"this key is not allowed here.{hint} Use {listed}"
        )
    return value


def _number(value: object, key: str, minimum: int, maximum: int) -> int:
    if type(value) is not int or not minimum <= value <= maximum:
        raise DefinitionError(key, f"give a whole number from {minimum} to {maximum}, without quotes")
    return value


def _boolean(value: object, key: str) -> bool:
    if not isinstance(value, bool):
        raise DefinitionError(key, "give true or false, without quotes")
    return value


def _label(value: object, key: str, fallback: Text | None = None, maximum: int = MAX_NAME_LENGTH) -> Label:
    if not (isinstance(value, Mapping) and value):
        return Label(dict.fromkeys(LANGUAGES, _text(value, key, maximum)))
    by_language = _check_table(value, key, LANGUAGES)
    return Label(
        {name: _text(text, f"{key}.{name}", maximum) for name, text in by_language.items()}, fallback
    )


def _text(value: object, key: str, maximum: int = MAX_NAME_LENGTH) -> str:
    try:
        return read_name(value, maximum)
    except InvalidValue:
        raise DefinitionError(
            key, f"give a text of 1 to {maximum} characters, in quotes and on one line"
        ) from None
