"""The events, exactly as they are stored and as clients see them. Keys may be added, but never changed.

To add an event type, put it into `Event`. mypy then reports every place that has to handle it.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NotRequired, TypedDict

from kockapoker.rules.json_types import Bonuses, Faces, Held, OptionsJson, SeatJson, Timestamp

ResignReason = Literal["asked", "timed_out", "erased", "declined"]
AbandonReason = Literal["host", "no_humans", "declined", "history_full"]
SeatNumber = Annotated[int, "The seat's number."]


class BaseEvent(TypedDict):
    """The fields that `Change.then` adds to every event."""

    seq: NotRequired[Annotated[int, "The event's number, from 1 without gaps."]]
    at: NotRequired[Annotated[Timestamp, "The time, in UTC."]]


class _BaseTurnEvent(BaseEvent):
    turn: Annotated[int, "The turn's number."]
    seat: SeatNumber


# This part has a type of its own, so that mypy checks its keys where the event is built.
class CreatedWithoutOptions(BaseEvent):
    type: Literal["created"]
    open_seats: Annotated[int, "The number of seats that are still free."]
    players: Annotated[Sequence[SeatJson], "The seats that it was created with."]
    commitment: Annotated[str | None, "The hash of the seed. Null with physical dice."]
    clock_waits: NotRequired[Annotated[bool, "Only in old games: whether round 1 has no deadlines."]]
    grace_seconds: NotRequired[Annotated[int, "The extra seconds for each seat's first turn."]]
    wait_seconds: NotRequired[Annotated[int | None, "How long matchmaking's first caller waits."]]
    fill_with: NotRequired[Annotated[str | None, "The bot that fills open seats after that wait."]]


class Created(OptionsJson, CreatedWithoutOptions):
    """The game was created. Games from earlier releases lack some optional fields."""


class Joined(BaseEvent):
    """Somebody took an open seat, or was added as a latecomer."""

    type: Literal["joined"]
    seat: SeatNumber
    name: Annotated[str, "The player's name."]
    player_id: Annotated[str | None, "The player's id, or null for a guest."]
    bot: NotRequired[Annotated[str, "The kind of bot, if one filled the seat after matchmaking's wait."]]
    wait_until: NotRequired[Annotated[Timestamp, "When this caller stops waiting for a match."]]


class Left(BaseEvent):
    """A seat was freed before the start. A placeholder replaces its name in earlier events."""

    type: Literal["left"]
    seat: SeatNumber
    by_host: NotRequired[Annotated[bool, "Whether the host freed it."]]
    timed_out: NotRequired[Annotated[bool, "True if the caller's wait for a match was over."]]


class Started(BaseEvent):
    """The game started."""

    type: Literal["started"]
    seats: Annotated[Sequence[int], "The seats in playing order, starting with the first to play."]


class Rolled(_BaseTurnEvent):
    """The dice were thrown."""

    type: Literal["rolled"]
    dice: Annotated[Faces, "The dice after the throw."]
    hold: Held
    salt: Annotated[str, "The salt that the player sent, or an empty string."]
    forced: NotRequired[Annotated[bool, "True if the caller chose the dice, in a test game."]]


class Scored(_BaseTurnEvent):
    """A turn was written."""

    type: Literal["scored"]
    dice: Annotated[Faces | None, "The dice, or null if only points were written."]
    category: Annotated[str, "The box."]
    points: Annotated[int, "The points written into the box."]
    bonuses: Bonuses


class TimedOut(_BaseTurnEvent):
    """The turn's time ran out. The moves that the server made for the player follow."""

    type: Literal["timed_out"]


class Resigned(BaseEvent):
    """A seat resigned."""

    type: Literal["resigned"]
    seat: SeatNumber
    reason: Annotated[ResignReason, "The cause."]


class Undone(_BaseTurnEvent):
    """A written turn was undone, and starts again."""

    type: Literal["undone"]
    category: Annotated[str, "The box that is empty again."]
    bonuses: Bonuses


class Finished(BaseEvent):
    """The last turn was played, or the game was won by forfeit."""

    type: Literal["finished"]
    winners: Annotated[Sequence[int], "The seats ranked first."]
    forfeited: NotRequired[Annotated[bool, "True if every other seat has resigned."]]


class Abandoned(BaseEvent):
    """The game ended early."""

    type: Literal["abandoned"]
    reason: Annotated[AbandonReason, "The cause. `no_humans` also covers matchmaking that found nobody."]


class Rematched(BaseEvent):
    """A rematch began."""

    type: Literal["rematched"]
    rematch_id: Annotated[str, "The new game's id."]


class Erased(BaseEvent):
    """A registered player was erased. Delete any copy of their name."""

    type: Literal["erased"]
    seat: Annotated[int | None, "The player's seat, or null if they had left before the start."]
    name: Annotated[str, "The placeholder that replaces the name."]


class PreviousEntryJson(TypedDict):
    dice: Annotated[Faces | None, "The dice, or null if only points were written."]
    category: Annotated[str, "The box."]
    points: Annotated[int, "The points."]


class Corrected(_BaseTurnEvent):
    """A written turn was corrected."""

    type: Literal["corrected"]
    dice: Annotated[Faces | None, "The corrected dice, or null with points only."]
    category: Annotated[str, "The corrected box."]
    points: Annotated[int, "The points in that box now."]
    sheet: Annotated[
        Mapping[str, int], "All the seat's filled boxes, since a later joker may now score differently."
    ]
    bonuses: Bonuses
    winners: Annotated[Sequence[int], "The seats ranked first now, if the game is finished."]
    previous: NotRequired[Annotated[PreviousEntryJson, "The entry before."]]


class ClockChanged(BaseEvent):
    """The host changed the clock. The current turn gets the full new time."""

    type: Literal["clock_changed"]
    turn_seconds: Annotated[int | None, "The seconds allowed for a turn, or null if the clock was stopped."]


class Renamed(BaseEvent):
    """A guest was renamed, also in the earlier events. Delete any copy of the old name."""

    type: Literal["renamed"]
    seat: SeatNumber
    name: Annotated[str, "The new name."]


class SeatRecovered(BaseEvent):
    """Somebody got a new token for a guest's seat."""

    type: Literal["seat_recovered"]
    seat: SeatNumber
    by_seat: Annotated[int | None, "The seat that asked, or null for the host."]
    by_host: Annotated[bool, "Whether the host asked."]


class Updated(BaseEvent):
    """The game's app changed its `external_id` or `metadata`."""

    type: Literal["updated"]


Event = (
    Created | Joined | Left | Started | Rolled | Scored | TimedOut | Resigned | Undone | Finished | Abandoned
    | Rematched | Erased | Corrected | ClockChanged | Renamed | SeatRecovered | Updated
)  # fmt: skip
