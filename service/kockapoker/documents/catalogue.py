"""Rule sets, and the points that dice score under them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NotRequired, TypedDict

from kockapoker.language import translate
from kockapoker.rules import descriptions, sheet
from kockapoker.rules.dice import Dice
from kockapoker.rules.json_types import Faces, RulesetId
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.scoring import counted, points, working


class LabelledJson(TypedDict):
    id: Annotated[str, "The id, which is the same in every language."]
    label: Annotated[str, "The name to display, in the request's language."]
    description: Annotated[str, "A short hint."]


class CategoryJson(LabelledJson):
    aliases: Annotated[Sequence[str], "Other names that are accepted for this box."]
    example: Annotated[Faces, "Dice that score in this box."]
    if_zero: Annotated[str, "Why dice that don't match score 0, in words for a child."]


class BonusJson(LabelledJson):
    points: Annotated[int, "The bonus's points."]
    target: Annotated[
        int | None, "The sum of ones to sixes that earns the upper bonus, or null for another bonus."
    ]


class RulesetJson(TypedDict):
    id: Annotated[RulesetId, "The id to send as `ruleset`."]
    name: Annotated[str, "The name to display."]
    description: Annotated[str, "How it differs from the others, in one line."]
    rolls_per_turn: Annotated[int, "The number of throws in a turn."]
    bonuses: Annotated[Sequence[BonusJson], "The bonuses. Kockapóker has none."]
    categories: Annotated[Sequence[CategoryJson], "The boxes, in sheet order."]
    definition: Annotated[Mapping[str, Any], "The content of its file, without any house rules."]


class RulesetListJson(TypedDict):
    rulesets: Annotated[Sequence[RulesetJson], "The rule sets, with the default first."]


class ScoredThrowJson(TypedDict):
    dice: Annotated[Faces, "The dice, in the order given."]
    points: Annotated[Mapping[str, int], "Each box's points, in sheet order."]


class ScoreJson(ScoredThrowJson):
    ruleset: Annotated[RulesetId, "The rule set."]
    working: NotRequired[Annotated[Mapping[str, str], "With `explain`: the calculation for each box."]]
    counted: NotRequired[Annotated[Mapping[str, Sequence[int]], "With `explain`: the dice that count."]]


class BatchScoresJson(TypedDict):
    results: Annotated[Sequence[ScoredThrowJson], "The results, in the order of `throws`."]


def serialize_ruleset(rules: RuleSet, language: str) -> RulesetJson:
    def labelled(key: str, label: str, hint: str) -> LabelledJson:
        return {"id": key, "label": translate(label, language), "description": translate(hint, language)}

    labels = (translate(category.label, language) for category in rules.categories)
    bonus_points = {sheet.UPPER_BONUS: rules.upper_bonus, sheet.JOKER_BONUS: rules.joker_bonus}
    return {
        "id": rules.id,
        "name": translate(rules.name, language),
        "description": translate(rules.description, language) if rules.description else ", ".join(labels),
        "rolls_per_turn": rules.rolls_per_turn,
        "bonuses": [
            {
                **labelled(bonus, label, hint),
                "points": bonus_points[bonus],
                "target": rules.upper_target if bonus == sheet.UPPER_BONUS else None,
            }
            for bonus, (label, hint) in descriptions.bonus_texts(rules).items()
        ],
        "categories": [
            {
                **labelled(category.id, category.label, descriptions.description(category)),
                "aliases": rules.aliases(category),
                "example": descriptions.example(category),
                "if_zero": translate(descriptions.if_zero(category), language),
            }
            for category in rules.categories
        ],
        "definition": rules.definition,
    }


def serialize_score(
    rules: RuleSet, dice: Dice, category: str | None = None, explain: bool = False
) -> ScoreJson:
    shown, value = [category] if category else rules.category_ids, points(rules, dice)
    score: ScoreJson = {"ruleset": rules.id, "dice": dice, "points": {name: value[name] for name in shown}}
    if explain:
        score["working"] = {name: text for name, text in working(rules, dice).items() if name in shown}
        score["counted"] = {name: faces for name, faces in counted(rules, dice).items() if name in shown}
    return score


def serialize_batch(rules: RuleSet, rolls: list[Dice]) -> BatchScoresJson:
    return {"results": [{"dice": dice, "points": dict(points(rules, dice))} for dice in rolls]}
