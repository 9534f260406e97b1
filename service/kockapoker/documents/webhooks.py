"""Webhook messages."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypedDict

from kockapoker.documents.games import GameSummaryJson, LastTurnJson
from kockapoker.rules.json_types import Timestamp
from kockapoker.rules.turns import TurnRecord

DEFAULT_TYPES = ("game.turn", "game.finished", "game.abandoned")
SEATS_CHANGED = "game.seats_changed"
TYPES = (*DEFAULT_TYPES, SEATS_CHANGED)
PING = "ping"


class WrittenTurnJson(LastTurnJson):
    round: Annotated[int, "The round."]


class WebhookDataJson(TypedDict):
    game: Annotated[GameSummaryJson, "The game at that version, with the app's `external_id` and `metadata`."]
    turns: Annotated[Sequence[WrittenTurnJson], "The turns written since the game's previous message."]
    revised: Annotated[
        bool,
        "True after an undo, a correction or a resend. `turns` then has every turn, and replaces the earlier "
        "lists.",
    ]


class WebhookJson(TypedDict):
    type: Annotated[
        str, TYPES, "What happened. Ignore types that you don't know, since later releases may add some."
    ]
    timestamp: Annotated[Timestamp, "When it happened."]
    data: Annotated[WebhookDataJson, "The message's payload."]


class PingJson(TypedDict):
    type: Annotated[str, "It is always `ping`."]
    timestamp: Annotated[Timestamp, "When it was sent."]
    data: Annotated[Mapping[str, Any], "It is empty."]


def serialize_written(turns: Sequence[TurnRecord]) -> list[WrittenTurnJson]:
    return [
        {
            "number": turn.number,
            "round": turn.round,
            "seat": turn.seat,
            "dice": turn.dice,
            "category": turn.category,
            "points": turn.points or 0,
            "timed_out": turn.timed_out,
        }
        for turn in turns
        if turn.category
    ]
