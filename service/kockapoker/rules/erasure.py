"""Taking a registered player's name out of a game, which stays whole."""

from collections.abc import Sequence

from kockapoker.rules import seating
from kockapoker.rules.events import Change, Event
from kockapoker.rules.game import Status
from kockapoker.rules.names import numbered_name


def erase(change: Change, player_id: str, events: Sequence[Event]) -> tuple[Change, list[Event]]:
    """The change to the game, and its earlier events that have to be rewritten."""
    game = change.game
    seat = next((seat for seat in game.seats if seat.player_id == player_id), None)
    name = numbered_name("Player", (other.name for other in game.seats), seat.number if seat else 1)
    if seat and game.status == Status.WAITING:
        change, seat = change.then("left", seat=seat.number), None
    elif seat and game.status == Status.PLAYING and not (seat.resigned or game.is_full(seat)):
        change = seating.resign(change, seat.number, "erased")

    def wiped(entry: Event) -> Event:
        return {**entry, "name": name, "player_id": None} if entry.get("player_id") == player_id else entry

    rewritten = []
    for event in events:
        new = {**event, "players": list(map(wiped, event["players"]))} if "players" in event else wiped(event)
        if new != event:
            rewritten.append(new)
    return change.then("erased", seat=seat and seat.number, name=name), rewritten
