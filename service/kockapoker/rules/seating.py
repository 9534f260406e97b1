"""Who sits in a game, and how a game begins and ends."""

from collections.abc import Sequence
from dataclasses import asdict

from kockapoker.rules import fair
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.events import Change, Event, begin
from kockapoker.rules.game import Game, Seat, Setup, Status
from kockapoker.rules.names import name_key
from kockapoker.rules.text import _


def create(
    game_id: str, seed: str | None, setup: Setup, seats: Sequence[Seat], open_seats: int, at: str
) -> Change:
    """`seed` is None for physical dice. Without open seats, the game starts at once."""
    rules = setup.rules
    created: Event = {
        "seq": 1,
        "type": "created",
        "at": at,
        "ruleset": rules.id,
        "house_rules": rules.house_rules and asdict(rules.house_rules),
        "dice_source": setup.dice_source,
        "turn_seconds": setup.turn_seconds,
        "visibility": setup.visibility,
        "open_seats": open_seats,
        "players": [
            {"seat": s.number, "name": s.name, "player_id": s.player_id, "bot": s.bot} for s in seats
        ],
        "commitment": seed and fair.commitment(seed),
    }
    change = Change(begin(game_id, seed, created), at, (created,))
    return change if open_seats else start(change)


def join(change: Change, name: str, player_id: str | None) -> Change:
    """Takes the lowest free seat. The game starts when its last seat fills."""
    game = change.game
    game.check_not_over()
    if not game.open_seats:
        raise ApiError(Code.GAME_FULL, _("This game has no open seat. Watch it, or create your own."))
    if name_key(name) in {name_key(seat.name) for seat in game.seats}:
        raise ApiError(Code.NAME_TAKEN, _("Somebody in this game has that name. Choose another."))
    change = change.then("joined", seat=game.open_seats[0], name=name, player_id=player_id)
    return change if change.game.open_seats else start(change)


def start(change: Change) -> Change:
    game = change.game
    game.check_not_over()
    if game.status != Status.WAITING:
        raise ApiError(Code.GAME_ALREADY_STARTED, _("This game has started already. Play on."))
    if not game.seats:
        raise ApiError(Code.NO_PLAYERS, _("Every seat is empty. Somebody has to join before a game starts."))
    return change.then("started", seats=[seat.number for seat in game.seats])


def leave(change: Change, number: int) -> Change:
    """Frees the seat before the start, and resigns it afterwards."""
    game = change.game
    game.check_not_over()
    seat = game.seat(number)
    if game.status == Status.WAITING:
        return change.then("left", seat=number)
    if seat.resigned:
        raise ApiError(Code.CANNOT_RESIGN, _("This seat has resigned already. There is nothing more to do."))
    if game.is_full(seat):
        raise ApiError(Code.CANNOT_RESIGN, _("This seat's sheet is full. Wait for the others to finish."))
    return resign(change, number, "asked")


def resign(change: Change, number: int, reason: str) -> Change:
    change = change.then("resigned", seat=number, reason=reason)
    if all(seat.bot or seat.resigned for seat in change.game.seats):
        return change.then("abandoned", reason="no_humans")
    return finish_if_done(change)


def abandon(change: Change) -> Change:
    change.game.check_not_over()
    return change.then("abandoned", reason="host")


def finish_if_done(change: Change) -> Change:
    return change if change.game.turn else change.then("finished", winners=change.game.leaders())


def rematch_seats(game: Game) -> list[Seat]:
    """Seats keep their numbers, so that every token keeps its rights."""
    game.check_finished()
    return [Seat(s.number, s.name, s.player_id, s.bot) for s in game.seats if not (s.resigned or s.erased)]
