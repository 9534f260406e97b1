"""The events, exactly as they are stored and as clients see them. Keys may be added, but never changed.

To add an event type, put it into `Event`. mypy then reports every place that has to handle it.
"""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

ResignReason = Literal["asked", "timed_out", "erased", "declined"]
AbandonReason = Literal["host", "no_humans", "declined", "history_full"]


class _BaseEvent(TypedDict):
    """The fields that `Change.then` adds to every event."""

    seq: NotRequired[int]
    at: NotRequired[str]


class _BaseTurnEvent(_BaseEvent):
    turn: int
    seat: int


class SeatOccupant(TypedDict):
    seat: int
    name: str
    player_id: str | None


class InitialSeat(SeatOccupant):
    bot: str | None


class Created(_BaseEvent):
    type: Literal["created"]
    ruleset: str
    house_rules: dict[str, Any] | None
    dice_source: str
    turn_seconds: int | None
    visibility: str
    open_seats: int
    players: list[InitialSeat]
    commitment: str | None
    adjustable_clock: NotRequired[bool]  # Earlier releases did not write the optional fields.
    first_seat: NotRequired[int | str | None]
    clock_waits: NotRequired[bool]
    test: NotRequired[bool]
    rated: NotRequired[bool]
    seat_recovery: NotRequired[bool]
    allow_rematch: NotRequired[bool]
    win_by_forfeit: NotRequired[bool]
    grace_seconds: NotRequired[int]
    rematch_of: NotRequired[str | None]
    wait_seconds: NotRequired[int | None]
    fill_with: NotRequired[str | None]


class Joined(_BaseEvent, SeatOccupant):
    type: Literal["joined"]
    bot: NotRequired[str]
    wait_until: NotRequired[str]


class Left(_BaseEvent):
    type: Literal["left"]
    seat: int
    by_host: NotRequired[bool]
    timed_out: NotRequired[bool]


class Started(_BaseEvent):
    type: Literal["started"]
    seats: list[int]


class Rolled(_BaseTurnEvent):
    type: Literal["rolled"]
    dice: Sequence[int]
    hold: Sequence[bool]
    salt: str
    forced: NotRequired[bool]


class Scored(_BaseTurnEvent):
    type: Literal["scored"]
    dice: Sequence[int] | None
    category: str
    points: int
    bonuses: dict[str, int]


class TimedOut(_BaseTurnEvent):
    type: Literal["timed_out"]


class Resigned(_BaseEvent):
    type: Literal["resigned"]
    seat: int
    reason: ResignReason


class Undone(_BaseTurnEvent):
    type: Literal["undone"]
    category: str
    bonuses: dict[str, int]


class PreviousEntry(TypedDict):
    dice: Sequence[int] | None
    category: str
    points: int


class Corrected(_BaseTurnEvent):
    type: Literal["corrected"]
    dice: Sequence[int] | None
    category: str
    points: int
    sheet: dict[str, int]
    bonuses: dict[str, int]
    winners: list[int]
    previous: NotRequired[PreviousEntry]


class ClockChanged(_BaseEvent):
    type: Literal["clock_changed"]
    turn_seconds: int | None


class Finished(_BaseEvent):
    type: Literal["finished"]
    winners: list[int]
    forfeited: NotRequired[bool]


class Abandoned(_BaseEvent):
    type: Literal["abandoned"]
    reason: AbandonReason


class Rematched(_BaseEvent):
    type: Literal["rematched"]
    rematch_id: str


class Erased(_BaseEvent):
    type: Literal["erased"]
    seat: int | None  # This is None for a player who left before the start.
    name: str


class Renamed(_BaseEvent):
    type: Literal["renamed"]
    seat: int
    name: str


class SeatRecovered(_BaseEvent):
    type: Literal["seat_recovered"]
    seat: int
    by_seat: int | None
    by_host: bool


class Updated(_BaseEvent):
    type: Literal["updated"]


_SeatEvent = SeatRecovered | Renamed | Joined | Left | Resigned | Erased
_TurnEvent = Rolled | Scored | TimedOut | Undone | Corrected
Event = (
    _SeatEvent | _TurnEvent | Created | Started | Finished | Abandoned | Rematched | ClockChanged | Updated
)
EventType = Literal[
    "created",
    "joined",
    "left",
    "started",
    "rolled",
    "scored",
    "timed_out",
    "resigned",
    "undone",
    "finished",
    "abandoned",
    "rematched",
    "erased",
    "corrected",
    "clock_changed",
    "renamed",
    "seat_recovered",
    "updated",
]
