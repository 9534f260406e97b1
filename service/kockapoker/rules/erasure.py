"""Removing a registered player's name from a game, while keeping the game valid."""

from collections.abc import Sequence
from copy import deepcopy
from typing import assert_never

from kockapoker.rules import endings, seating
from kockapoker.rules.event_types import Erased, Event, SeatOccupant
from kockapoker.rules.events import Change
from kockapoker.rules.game import Status
from kockapoker.rules.names import numbered_name


def erase(change: Change, player_id: str, events: Sequence[Event]) -> tuple[Change, list[Event]]:
    """Return the change to the game, and the earlier events that were rewritten without the name."""
    game = change.game
    seat = next((seat for seat in game.seats if seat.player_id == player_id), None)
    name = numbered_name("Player", (other.name for other in game.seats), seat.number if seat else 1)
    if seat and game.status == Status.WAITING:
        change, seat = seating.leave(change, seat.number), None
    elif seat and game.status == Status.PLAYING and not (seat.resigned or game.is_full(seat)):
        change = endings.resign(change, seat.number, "erased")
    rewritten = [deepcopy(event) for event in events if _parts_naming(event, player_id)]
    for event in rewritten:
        for part in _parts_naming(event, player_id):
            part["name"], part["player_id"] = name, None
    return change.then(Erased(type="erased", seat=seat.number if seat else None, name=name)), rewritten


def _parts_naming(event: Event, player_id: str) -> Sequence[SeatOccupant]:
    """Return the parts of an event that contain this player's name."""
    match event["type"]:
        case "created":
            return [seat for seat in event["players"] if seat["player_id"] == player_id]
        case "joined":
            return [event] if event["player_id"] == player_id else []
        case "rolled" | "scored" | "timed_out" | "undone" | "left" | "started" | "resigned":
            return []
        case "finished" | "abandoned" | "rematched" | "erased" | "corrected" | "clock_changed":
            return []
        case _:
            assert_never(event)
