"""Taking a name out of a game's events, while keeping the game valid."""

from collections.abc import Sequence
from copy import deepcopy
from typing import assert_never

from kockapoker.rules import endings, seating
from kockapoker.rules.event_types import Erased, Event, Joined, Renamed
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Status
from kockapoker.rules.json_types import SeatJson
from kockapoker.rules.names import numbered_name


def erase(change: Change, player_id: str, events: Sequence[Event]) -> tuple[Change, list[Event]]:
    """Return the change that erases a player, and the earlier events as they are without the player."""
    game = change.game
    seat = next((seat for seat in game.seats if seat.player_id == player_id), None)
    name = _placeholder(game, seat.number if seat else 1)
    if seat and game.status == Status.WAITING:
        change, seat = seating.leave(change, seat.number), None
    elif seat and game.status == Status.PLAYING and not (seat.resigned or game.is_full(seat)):
        change = endings.resign(change, seat.number, "erased")
    rewritten = [deepcopy(event) for event in events if _parts_naming(event, player_id)]
    for event in rewritten:
        for part in _parts_naming(event, player_id):
            part["name"], part["player_id"] = name, None
    return change.then(Erased(type="erased", seat=seat.number if seat else None, name=name)), rewritten


def replaced_names(change: Change) -> dict[int, str]:
    """Return the new name, by seat, of each person whom this change renames or lets leave."""
    left = {e["seat"]: _placeholder(change.game, e["seat"]) for e in change.events if e["type"] == "left"}
    return left | {e["seat"]: e["name"] for e in change.events if e["type"] == "renamed"}


def with_names(events: Sequence[Event], names: dict[int, str]) -> list[Event]:
    """Return the events that name the last occupants of these seats, with their names replaced."""
    names = dict(names)
    rewritten: list[Event] = []
    for event in reversed(events):
        if event["type"] == "left":  # Before this, the seat was somebody else's.
            names.pop(event["seat"], None)
        elif any(part["seat"] in names for part in named_parts(event)):
            rewritten.append(deepcopy(event))
            for part in named_parts(rewritten[-1]):
                part["name"] = names.get(part["seat"], part["name"])
    return rewritten


def named_parts(event: Event) -> Sequence[SeatJson | Joined | Renamed]:
    """Return the parts of an event that contain a name that somebody chose."""
    match event["type"]:
        case "created":
            return event["players"]
        case "joined" | "renamed":
            return [event]
        case "rolled" | "scored" | "timed_out" | "undone" | "left" | "started" | "resigned":
            return []
        case "finished" | "abandoned" | "rematched" | "erased" | "corrected" | "clock_changed":
            return []
        case "seat_recovered" | "updated":
            return []
        case _:
            assert_never(event)


def _parts_naming(event: Event, player_id: str) -> Sequence[SeatJson | Joined]:
    parts = event["players"] if event["type"] == "created" else [event] if event["type"] == "joined" else []
    return [part for part in parts if part["player_id"] == player_id]


def _placeholder(game: Game, number: int) -> str:
    return numbered_name("Player", (seat.name for seat in game.seats), number)
