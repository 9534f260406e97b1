"""Score sheets: a game's, and one from paper."""

from collections.abc import Sequence
from typing import Annotated, NotRequired, cast

from kockapoker.documents.games import (
    GameJson,
    GamePlayerJson,
    Resigned,
    SeatExternalId,
    SheetJson,
    StandingJson,
)
from kockapoker.rules.json_types import RulesJson


class ColumnJson(StandingJson):
    seat: Annotated[int, "The seat's number."]
    name: Annotated[str, "The player's name."]
    resigned: Resigned
    sheet: SheetJson
    external_id: NotRequired[SeatExternalId]


class ScoresJson(RulesJson):
    players: Annotated[Sequence[ColumnJson], "The players, in seat order."]
    winners: Annotated[Sequence[int], "The seats ranked first, once the game is finished."]


class AddedColumnJson(StandingJson):
    name: Annotated[str, "The player's name."]
    resigned: Resigned
    sheet: SheetJson
    written_total: Annotated[int | None, "The total on the paper, or null if none was written."]
    total_is_right: Annotated[
        bool | None, "Whether the written total equals `total`, or null if none was written."
    ]


class AddedSheetJson(RulesJson):
    players: Annotated[Sequence[AddedColumnJson], "The players, in the order given."]
    winners: Annotated[Sequence[int], "The columns ranked first, counted from 1, once every box is filled."]


def serialize_scores(game: GameJson) -> ScoresJson:
    rules: RulesJson = {"ruleset": game["ruleset"], "house_rules": game["house_rules"]}
    return {**rules, "players": list(map(_column, game["players"])), "winners": game["winners"]}


def _column(player: GamePlayerJson) -> ColumnJson:
    return cast(
        ColumnJson, {name: value for name, value in player.items() if name in ColumnJson.__annotations__}
    )
