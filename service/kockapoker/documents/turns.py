"""A game's turns and events."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from kockapoker.documents.games import NextCursor, OfferJson, serialize_offer
from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game
from kockapoker.rules.json_types import Faces, Held
from kockapoker.rules.turns import TurnRecord


class RollJson(TypedDict):
    dice: Annotated[Faces, "The dice after this throw."]
    hold: Held
    salt: Annotated[str, "The salt that the player sent, or an empty string."]


class TurnJson(OfferJson):
    number: Annotated[int, "The turn's number, counted from 1 across all seats."]
    round: Annotated[int, "The round, counted from 1."]
    seat: Annotated[int, "The seat that plays this turn."]
    rolls: Annotated[Sequence[RollJson], "The throws, oldest first."]
    dice: Annotated[Faces | None, "The written or the current dice. Null without any."]
    category: Annotated[str | None, "The box, or null until the turn is written."]
    points: Annotated[int | None, "The points, or null until the turn is written."]
    timed_out: Annotated[bool, "Whether the clock finished this turn."]


class TurnListJson(TypedDict):
    turns: Annotated[Sequence[TurnJson], "The turns in order, including the current one."]
    next_cursor: NextCursor


class EventListJson(TypedDict):
    events: Annotated[Sequence[Event], "The events, in order."]
    version: Annotated[
        int, "The game's version. If it is higher than the last `seq` here, there are more events to fetch."
    ]


_NO_OFFER: OfferJson = {"rolls_left": 0, "options": {}, "option_bonuses": {}, "joker": False}


def serialize_turn(game: Game, turn: TurnRecord) -> TurnJson:
    current = game.turn if game.turn and game.turn.number == turn.number else None
    return {
        "number": turn.number,
        "round": turn.round,
        "seat": turn.seat,
        "rolls": [{"dice": roll.dice, "hold": roll.hold, "salt": roll.salt} for roll in turn.rolls],
        "dice": current.dice if current else turn.dice,
        "category": turn.category,
        "points": turn.points,
        "timed_out": turn.timed_out,
        **(serialize_offer(game, current) if current else _NO_OFFER),
    }
