"""The changes that a token can make to a game: who may, and which rule applies."""

from kockapoker.play import queries
from kockapoker.play.access import Caller, check_host, check_seated
from kockapoker.play.commands import Command, Outcome, execute
from kockapoker.play.service import Service
from kockapoker.rules import moves, seating
from kockapoker.rules.dice import Dice
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Status
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.text import _


def _not_your_seat(seat: int) -> ApiError:
    return ApiError(Code.NOT_ALLOWED, _("Seat {seat} is not yours. Use that seat's token.", seat=seat))


def roll(service: Service, command: Command, spec: RollSpec) -> Outcome:
    return execute(
        service, command, check_seated, lambda change, caller: moves.roll(change, caller.seats, spec)
    )


def score(service: Service, command: Command, category: str, dice: Dice | None) -> Outcome:
    def move(change: Change, caller: Caller) -> Change:
        return moves.score(change, caller.seats, category, dice)

    return execute(service, command, check_seated, move)


def undo(service: Service, command: Command, number: int) -> Outcome:
    def permit(game: Game, caller: Caller) -> None:
        check_seated(game, caller)
        for turn in () if caller.is_host else queries.turns(service.db, game):
            if turn.number == number and turn.category and turn.seat not in caller.seats:
                raise _not_your_seat(turn.seat)

    def move(change: Change, caller: Caller) -> Change:
        return moves.undo(change, number, queries.turns(service.db, change.game))

    return execute(service, command, permit, move)


def start(service: Service, command: Command) -> Outcome:
    return execute(service, command, check_host, lambda change, caller: seating.start(change))


def abandon(service: Service, command: Command) -> Outcome:
    return execute(service, command, check_host, lambda change, caller: seating.abandon(change))


def leave(service: Service, command: Command, seat: int) -> Outcome:
    def permit(game: Game, caller: Caller) -> None:
        game.seat(seat)
        if not (seat in caller.seats or (caller.is_host and game.status == Status.WAITING)):
            raise _not_your_seat(seat)

    return execute(service, command, permit, lambda change, caller: seating.leave(change, seat))
