"""The seats of a game: taking and leaving them, and starting the game."""

from collections.abc import Sequence
from typing import NamedTuple

from kockapoker.rules import endings, fair
from kockapoker.rules.errors import ApiError, Code, InvalidInput, NotAllowed
from kockapoker.rules.event_types import (
    ClockChanged,
    Created,
    CreatedWithoutOptions,
    Joined,
    Left,
    Renamed,
    SeatRecovered,
    Started,
)
from kockapoker.rules.events import Change, initial_state
from kockapoker.rules.game import MAX_SEATS, PHYSICAL, PUBLIC, RANDOM, Game, Seat, Setup, Status
from kockapoker.rules.json_types import serialize_options
from kockapoker.rules.names import check_names_differ, free_name, name_key, numbered_name
from kockapoker.rules.text import _
from kockapoker.rules.times import add_seconds


class SeatSpec(NamedTuple):
    """A seat in a create request: a name, a kind of bot, or a registered player."""

    name: str | None = None
    bot: str | None = None
    player_id: str | None = None
    external_id: str | None = None  # An app may name its player by this instead.

    @property
    def is_guest(self) -> bool:
        return not (self.bot or self.player_id or self.external_id)


def initial_seats(setup: Setup, specs: Sequence[SeatSpec], open_seats: int) -> list[Seat]:
    """Validate the requested seats against the set-up, and return them."""
    if not 1 <= len(specs) + open_seats <= MAX_SEATS:
        reason = _(
            "A game must have 1 to {maximum} seats, counting both players and open_seats.", maximum=MAX_SEATS
        )
        raise InvalidInput("players", reason)
    for index, spec in enumerate(specs):
        if spec.player_id and any(other.player_id == spec.player_id for other in specs[:index]):
            field = f"players.{index}.{'external_id' if spec.external_id else 'player_id'}"
            raise InvalidInput(field, _("This player is listed twice. Give each player one seat only."))
    # An app cannot choose its users' names, so theirs are numbered instead of refused.
    fixed_names = [None if spec.external_id else spec.name for spec in specs]
    check_names_differ(fixed_names)
    names, seats = list(filter(None, fixed_names)), []
    for index, spec in enumerate(specs):
        if spec.bot and setup.dice_source == PHYSICAL:
            raise InvalidInput(f"players.{index}.bot", _("A bot cannot throw real dice. Leave it out."))
        name = free_name(spec.name, names) if spec.name and spec.external_id else spec.name
        names.append(name or numbered_name("Robot", names))  # "Robot" is the same in both languages.
        seats.append(Seat(index + 1, names[-1], spec.player_id, spec.bot))
    if isinstance(setup.first_seat, int) and setup.first_seat > len(specs) + open_seats:
        reason = _('Give a seat from 1 to {maximum}, or "random".', maximum=len(specs) + open_seats)
        raise InvalidInput("first_seat", reason)
    return seats


def create(
    game_id: str, seed: str | None, setup: Setup, seats: Sequence[Seat], open_seats: int, at: str
) -> Change:
    """Create a game, and start it if it has no open seats. `seed` is None for real dice."""
    own: CreatedWithoutOptions = {
        "seq": 1,
        "type": "created",
        "at": at,
        "grace_seconds": setup.grace_seconds,
        "wait_seconds": setup.wait_seconds,
        "fill_with": setup.fill_with,
        "open_seats": open_seats,
        "players": [
            {"seat": s.number, "name": s.name, "player_id": s.player_id, "bot": s.bot} for s in seats
        ],
        "commitment": seed and fair.commitment(seed),
    }
    created: Created = {**own, **serialize_options(setup)}
    change = Change(initial_state(game_id, seed, created, setup.rules), at, (created,))
    return change if open_seats else start(change)


def join(change: Change, name: str, player_id: str | None, wait_seconds: int | None = None) -> Change:
    """Seat a player in the lowest open seat, and start the game if it was the last one."""
    game = change.game
    game.check_not_over()
    if not game.open_seats:
        raise ApiError(Code.GAME_FULL, _("This game has no open seat. Watch it, or create your own."))
    _check_name_is_free(name, game.seats)
    joined = Joined(type="joined", seat=game.open_seats[0], name=name, player_id=player_id)
    if wait_seconds:
        joined["wait_until"] = add_seconds(change.at, wait_seconds)
    change = change.then(joined)
    return change if change.game.open_seats else start(change)


def takes_latecomers(game: Game) -> bool:
    return game.status == Status.PLAYING and game.setup.visibility != PUBLIC and not game.setup.is_matched


def join_late(change: Change, name: str) -> Change:
    """Add a guest's seat during play. It has its turns in order, and plays its missed rounds at the end."""
    joined = latecomer(change.game, name)
    _check_name_is_free(name, change.game.seats)
    return change.then(joined)


def latecomer(game: Game, name: str) -> Joined:
    number = game.seats[-1].number + 1
    if number > MAX_SEATS:
        raise ApiError(Code.GAME_FULL, _("A game has no seats beyond {maximum}.", maximum=MAX_SEATS))
    return Joined(type="joined", seat=number, name=name, player_id=None)


def recover(change: Change, number: int, by_seat: int | None, by_host: bool) -> Change:
    if not change.game.setup.seat_recovery:
        detail = _("This game was created without seat_recovery, so a seat's token cannot be replaced.")
        raise NotAllowed(detail)
    _check_guest(change.game.seat(number))
    return change.then(SeatRecovered(type="seat_recovered", seat=number, by_seat=by_seat, by_host=by_host))


def rename(change: Change, number: int, name: str) -> Change:
    game = change.game
    _check_guest(game.seat(number))
    _check_name_is_free(name, [seat for seat in game.seats if seat.number != number])
    return change.then(Renamed(type="renamed", seat=number, name=name))


def _check_guest(seat: Seat) -> None:
    if not seat.is_guest:
        raise NotAllowed(_("This only works for a guest's seat."))


def _check_name_is_free(name: str, seats: Sequence[Seat]) -> None:
    if name_key(name) in {name_key(seat.name) for seat in seats}:
        raise ApiError(Code.NAME_TAKEN, _("Somebody in this game has that name. Choose another."))


def start(change: Change) -> Change:
    game = change.game
    game.check_not_over()
    if game.status != Status.WAITING:
        raise ApiError(
            Code.GAME_ALREADY_STARTED, _("This game has already started. Continue with the current turn.")
        )
    if not game.seats:
        raise ApiError(Code.NO_PLAYERS, _("Every seat is empty. Somebody has to join before a game starts."))
    numbers, first = [seat.number for seat in game.seats], _first_seat_index(change)
    return change.then(Started(type="started", seats=numbers[first:] + numbers[:first]))


def _first_seat_index(change: Change) -> int:
    game, wanted = change.game, change.game.setup.first_seat
    if wanted == RANDOM:
        # A game with real dice has no seed. Its id is random, and nobody can choose the microsecond of the
        # start.
        key = bytes.fromhex(game.seed) if game.seed else f"{game.id} {change.at}".encode()
        return fair.first_seat_index(key, len(game.seats))
    return next((index for index, seat in enumerate(game.seats) if seat.number >= int(wanted or 0)), 0)


def change_clock(change: Change, seconds: int | None) -> Change:
    if not change.game.setup.adjustable_clock:
        detail = _("This game's clock is fixed. Create a game with adjustable_clock to change it in play.")
        raise NotAllowed(detail)
    change.game.check_not_over()
    return change.then(ClockChanged(type="clock_changed", turn_seconds=seconds))


def leave(change: Change, number: int, by_host: bool = False) -> Change:
    """Free the seat if the game has not started, and otherwise resign it."""
    game = change.game
    game.check_not_over()
    seat = game.seat(number)
    if game.status == Status.WAITING:
        return _abandon_if_empty_match(change.then(Left(type="left", seat=number, by_host=by_host)))
    if seat.resigned:
        raise ApiError(Code.CANNOT_RESIGN, _("This seat has resigned already. There is nothing more to do."))
    if game.is_full(seat):
        raise ApiError(Code.CANNOT_RESIGN, _("This seat's sheet is full. Wait for the others to finish."))
    return endings.resign(change, number, "asked")


def end_wait(change: Change) -> Change:
    """End a wait for a match. Bots take the open seats, or else those whose wait is over leave."""
    game = change.game
    if not (bot := game.setup.fill_with):
        for seat in game.seats:
            if game.end_of_wait(seat) <= change.at:
                change = change.then(Left(type="left", seat=seat.number, by_host=False, timed_out=True))
        return _abandon_if_empty_match(change)
    for number in game.open_seats:
        name = numbered_name("Robot", (seat.name for seat in change.game.seats))
        change = change.then(Joined(type="joined", seat=number, name=name, player_id=None, bot=bot))
    return start(change)


def _abandon_if_empty_match(change: Change) -> Change:
    is_empty = change.game.setup.is_matched and not change.game.seats
    return endings.abandon(change, "no_humans") if is_empty else change


def rematch_seats(game: Game) -> list[Seat]:
    """Return the seats of a rematch. They keep their numbers, so that every token keeps its rights."""
    game.check_finished()
    seats = [seat for seat in game.seats if not seat.erased]
    stayed = [seat for seat in seats if not seat.resigned]
    if sum(not seat.bot for seat in stayed) >= 2:
        seats = stayed
    if len(seats) == 1 < len(game.seats):
        raise ApiError(Code.NO_PLAYERS, _("Nobody is left to play against. Create a new game."))
    return [Seat(seat.number, seat.name, seat.player_id, seat.bot) for seat in seats]
