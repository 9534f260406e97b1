"""The events, exactly as they are stored and as clients see them. Keys may be added, never changed.

To add a type, put it into `Event`. mypy then names every place that has to handle it.
"""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict


class _Stamped(TypedDict):
    """`Change.then` adds these."""

    seq: NotRequired[int]
    at: NotRequired[str]


class _OfTurn(_Stamped):
    turn: int
    seat: int


class SeatOccupant(TypedDict):
    seat: int
    name: str
    player_id: str | None


class InitialSeat(SeatOccupant):
    bot: str | None


class Created(_Stamped):
    type: Literal["created"]
    ruleset: str
    house_rules: dict[str, Any] | None
    dice_source: str
    turn_seconds: int | None
    visibility: str
    open_seats: int
    players: list[InitialSeat]
    commitment: str | None
    adjustable_clock: NotRequired[bool]  # version 1.0.0 wrote none of these
    first_seat: NotRequired[int | str | None]
    clock_waits: NotRequired[bool]


class Joined(_Stamped, SeatOccupant):
    type: Literal["joined"]


class Left(_Stamped):
    type: Literal["left"]
    seat: int


class Started(_Stamped):
    type: Literal["started"]
    seats: list[int]


class Rolled(_OfTurn):
    type: Literal["rolled"]
    dice: Sequence[int]
    hold: Sequence[bool]
    salt: str


class Scored(_OfTurn):
    type: Literal["scored"]
    dice: Sequence[int]
    category: str
    points: int
    bonuses: dict[str, int]


class TimedOut(_OfTurn):
    type: Literal["timed_out"]


class Resigned(_Stamped):
    type: Literal["resigned"]
    seat: int
    reason: str


class Undone(_OfTurn):
    type: Literal["undone"]
    category: str
    bonuses: dict[str, int]


class Corrected(_OfTurn):
    type: Literal["corrected"]
    dice: Sequence[int]
    category: str
    points: int
    sheet: dict[str, int]
    bonuses: dict[str, int]
    winners: list[int]


class ClockChanged(_Stamped):
    type: Literal["clock_changed"]
    turn_seconds: int | None


class Finished(_Stamped):
    type: Literal["finished"]
    winners: list[int]


class Abandoned(_Stamped):
    type: Literal["abandoned"]
    reason: str


class Rematched(_Stamped):
    type: Literal["rematched"]
    rematch_id: str


class Erased(_Stamped):
    type: Literal["erased"]
    seat: int | None  # None for a player who left before the start
    name: str


_SeatEvent = Joined | Left | Resigned | Erased
_TurnEvent = Rolled | Scored | TimedOut | Undone | Corrected
Event = _SeatEvent | _TurnEvent | Created | Started | Finished | Abandoned | Rematched | ClockChanged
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
]
