"""The JSON types that events and responses share.

A text in `Annotated` is the field's description, and a tuple lists its values. The OpenAPI document is
generated from these types.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Annotated, TypedDict, cast

from kockapoker.rules.game import BOTS, PHYSICAL, PUBLIC, RANDOM, SERVER, UNLISTED, Setup
from kockapoker.rules.rulesets import RuleSet


class Format(Enum):
    TIMESTAMP = auto()
    FACE = auto()
    FIVE_ITEMS = auto()
    RULESET_ID = auto()


Timestamp = Annotated[str, Format.TIMESTAMP]
Faces = Annotated[Sequence[Annotated[int, Format.FACE]], Format.FIVE_ITEMS]
RulesetId = Annotated[str, Format.RULESET_ID]
BotKind = Annotated[str, BOTS]
Held = Annotated[
    Sequence[bool],
    Format.FIVE_ITEMS,
    "Which dice were kept. All are false on a first throw, and with physical dice.",
]
Bonuses = Annotated[Mapping[str, int], "The points earned from each bonus of the rule set."]


class HouseRulesJson(TypedDict):
    rolls_per_turn: Annotated[int, "The number of throws in a turn."]
    four_as_two_pairs: Annotated[bool, "Whether four equal dice also count as two pairs."]
    five_as_full_house: Annotated[bool, "Whether five equal dice also count as a full house."]


class RulesJson(TypedDict):
    ruleset: Annotated[RulesetId, "The rule set."]
    house_rules: Annotated[HouseRulesJson | None, "The house rules, or null if the rule set takes none."]


class OptionsJson(RulesJson):
    """The fields of `Setup` that a game and its `created` event show, and that `verify` compares."""

    dice_source: Annotated[
        str, (SERVER, PHYSICAL), "Whether the server throws the dice, or the players throw physical ones."
    ]
    turn_seconds: Annotated[int | None, "The seconds allowed for a turn, or null without a clock."]
    visibility: Annotated[str, (UNLISTED, PUBLIC), "Public games are listed, and need no invite code."]
    adjustable_clock: Annotated[bool, "Whether the host may start, change and stop the clock."]
    first_seat: Annotated[
        int | Annotated[str, (RANDOM,)] | None,
        "The first seat as it was requested, or null for the lowest seat.",
    ]
    test: Annotated[bool, "Whether this is a test game, whose dice are predictable."]
    rated: Annotated[bool, "Whether the game counts for statistics and leaderboards."]
    allow_rematch: Annotated[bool, "If false, only the host may ask for a rematch."]
    win_by_forfeit: Annotated[bool, "Whether the game ends at once when one person is left."]
    seat_recovery: Annotated[bool, "Whether anybody in the game may get a new token for a guest's seat."]
    rematch_of: Annotated[str | None, "The id of the game that this is a rematch of."]


class SeatJson(TypedDict):
    seat: Annotated[int, "The seat's number, from 1. It never changes."]
    name: Annotated[str, "The player's name."]
    player_id: Annotated[str | None, "The id of the registered player in this seat, or null."]
    bot: Annotated[BotKind | None, "The kind of bot, or null for a person."]


_OPTIONS = [name for name in OptionsJson.__annotations__ if name not in RulesJson.__annotations__]


def serialize_rules(rules: RuleSet) -> RulesJson:
    return {
        "ruleset": rules.id,
        "house_rules": cast(HouseRulesJson, rules.house_rules and vars(rules.house_rules)),
    }


def serialize_options(setup: Setup) -> OptionsJson:
    values = vars(setup)
    return cast(OptionsJson, {**serialize_rules(setup.rules), **{name: values[name] for name in _OPTIONS}})
