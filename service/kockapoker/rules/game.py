"""The immutable state of a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Any

from kockapoker.rules import sheet
from kockapoker.rules.dice import Dice
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import Sheet
from kockapoker.rules.text import _
from kockapoker.rules.times import add_seconds

MAX_SEATS = 20
SERVER, PHYSICAL = "server", "physical"
UNLISTED, PUBLIC = "unlisted", "public"
RANDOM = "random"  # This is a value of `first_seat`.
BOTS = ("random", "greedy", "optimal")


class Status(StrEnum):
    WAITING = auto()
    PLAYING = auto()
    FINISHED = auto()
    ABANDONED = auto()


@dataclass(frozen=True)
class Setup:
    """The options chosen at creation. `options.py` validates them, and says what a rematch inherits."""

    rules: RuleSet
    dice_source: str = SERVER
    turn_seconds: int | None = None
    visibility: str = UNLISTED
    adjustable_clock: bool = False
    first_seat: int | str | None = None
    test: bool = False  # In a test game, the caller chose the seed and may force the dice.
    rated: bool = False
    allow_rematch: bool = True  # If false, only the host may ask for one.
    win_by_forfeit: bool = False
    seat_recovery: bool = False
    grace_seconds: int = 0  # This is added to each seat's first turn.
    rematch_of: str | None = None
    wait_seconds: int | None = None  # Only a game from matchmaking has this and `fill_with`.
    fill_with: str | None = None
    clock_waits: bool = False  # Only in stored games, where it means that round 1 has no deadlines

    @classmethod
    def from_stored(cls, rules: RuleSet, options: Mapping[str, Any]) -> "Setup":
        """Return a stored game's set-up. An option that an earlier release did not store has its default."""
        setup = cls(rules, **options)
        return setup if "rated" in options else replace(setup, rated=setup.is_standard and not setup.test)

    @property
    def is_standard(self) -> bool:
        """Whether its totals can be compared with those of other games."""
        return self.dice_source == SERVER and self.rules.is_standard

    @property
    def is_among_strangers(self) -> bool:
        """Whether anybody may join, so that the players cannot trust the host."""
        return self.visibility == PUBLIC and self.dice_source == SERVER

    @property
    def is_matched(self) -> bool:
        return self.wait_seconds is not None


# A request and the `created` event use the same names.
SETUP_OPTIONS = frozenset(option.name for option in fields(Setup)) - {"rules"}


@dataclass(frozen=True)
class Seat:
    number: int
    name: str
    player_id: str | None = None
    bot: str | None = None
    sheet: Sheet = field(default_factory=dict)
    joker_points: int = 0
    timeouts: int = 0  # This counts consecutive timeouts.
    resigned: bool = False
    erased: bool = False
    wait_until: str | None = None  # When this caller stops waiting for a match
    is_latecomer: bool = False

    @property
    def is_guest(self) -> bool:
        return not (self.bot or self.player_id or self.erased)

    @property
    def has_played(self) -> bool:
        """Whether the player has written a box themselves, and not only through the clock."""
        return len(self.sheet) > self.timeouts


@dataclass(frozen=True)
class Turn:
    number: int
    round: int
    seat: int
    deadline: str | None = None
    dice: Dice | None = None
    rolls: int = 0
    timed_out: bool = False


@dataclass(frozen=True)
class WrittenTurn:
    number: int
    seat: int
    dice: Dice | None
    category: str
    points: int
    timed_out: bool


@dataclass(frozen=True)
class Game:
    id: str
    setup: Setup
    seed: str | None = field(repr=False)  # The seed is hexadecimal, and secret until the game is over.
    seats: tuple[Seat, ...]
    open_seats: tuple[int, ...]
    created_at: str
    updated_at: str
    version: int
    status: Status = Status.WAITING
    turn: Turn | None = None
    rematch_id: str | None = None
    forfeited: bool = False
    # It is not compared, since a replay finds one where an earlier release stored none.
    last_turn: WrittenTurn | None = field(default=None, compare=False)

    @property
    def rules(self) -> RuleSet:
        return self.setup.rules

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.ABANDONED)

    @property
    def wait_until(self) -> str | None:
        """The time at which the first of the seated callers' waits is over, if matchmaking is waiting."""
        if not (self.setup.is_matched and self.status == Status.WAITING):
            return None
        return min(map(self.end_of_wait, self.seats), default=None)

    @property
    def is_pending_rematch(self) -> bool:
        """Whether this rematch is still only an offer. It is accepted once two people have played."""
        people = [seat for seat in self.seats if not seat.bot] if self.setup.rematch_of else []
        is_offer = sum(not seat.is_latecomer for seat in people) > 1
        return is_offer and sum(seat.has_played for seat in people) < 2

    @property
    def deadline(self) -> str | None:
        """The time at which the turn clock has to act on this game."""
        return self.turn.deadline if self.turn else self.wait_until

    def seat(self, number: int) -> Seat:
        for seat in self.seats:
            if seat.number == number:
                return seat
        raise ApiError(
            Code.NOT_FOUND,
            _("Nobody sits in seat {seat}. Use a seat from the game's list of players.", seat=number),
        )

    def end_of_wait(self, seat: Seat) -> str:
        # Earlier releases stored one wait for the whole game.
        return seat.wait_until or add_seconds(self.created_at, self.setup.wait_seconds or 0)

    def is_full(self, seat: Seat) -> bool:
        return len(seat.sheet) == len(self.rules.categories)

    def total(self, seat: Seat) -> int:
        return sheet.total(self.rules, seat.sheet, seat.joker_points)

    def ranks(self) -> list[int | None]:
        """Return each seat's rank, in seat order."""
        return sheet.ranks([None if seat.resigned else self.total(seat) for seat in self.seats])

    def leaders(self) -> list[int]:
        return [seat.number for seat, rank in zip(self.seats, self.ranks(), strict=True) if rank == 1]

    def winners(self) -> list[int]:
        return self.leaders() if self.status == Status.FINISHED else []

    def options(self) -> dict[str, int]:
        """Return the categories that may be scored now, with their points."""
        if self.turn is None or self.turn.dice is None:
            return {}
        return sheet.options(self.rules, self.seat(self.turn.seat).sheet, self.turn.dice)

    def option_bonuses(self) -> dict[str, int]:
        """Return the bonus that each option would earn on top of its points, for options that earn one."""
        if not ((self.rules.upper_bonus or self.rules.joker_bonus) and self.turn and self.turn.dice):
            return {}
        return sheet.option_bonuses(self.rules, self.seat(self.turn.seat).sheet, self.turn.dice)

    def has_joker(self) -> bool:
        turn = self.turn
        return bool(turn and turn.dice and sheet.is_joker(self.rules, self.seat(turn.seat).sheet, turn.dice))

    def open_categories(self) -> list[str]:
        """Return the categories in which the current turn may be scored, given its dice if it has any."""
        filled = self.seat(self.turn.seat).sheet if self.turn else {}
        return list(self.options()) or sheet.open_categories(self.rules, filled)

    def check_not_over(self) -> None:
        if self.is_over:
            raise ApiError(Code.GAME_OVER, _("This game is over. Create a new game to play again."))

    def check_real_dice(self) -> None:
        if self.setup.dice_source != PHYSICAL:
            raise ApiError(
                Code.WRONG_DICE_SOURCE,
                _("This only works in a game with real dice. In this game, the server throws the dice."),
            )

    def check_finished(self) -> None:
        if self.status != Status.FINISHED:
            raise ApiError(
                Code.GAME_NOT_FINISHED, _("This game has not been played to the end. Use a finished game.")
            )

    def check_playing_or_finished(self) -> None:
        if self.status != Status.FINISHED:
            self.current_turn()

    def current_turn(self) -> Turn:
        self.check_not_over()
        if self.turn is None:
            raise ApiError(
                Code.GAME_NOT_STARTED,
                _("This game still has open seats. Wait for them to fill, or have the host start it."),
            )
        return self.turn
