"""The changes that a token can make to a game: who may, and which rule applies."""

from kockapoker.play import access, queries
from kockapoker.play.access import Caller
from kockapoker.play.orders import Order, Outcome, carry_out
from kockapoker.play.service import Service
from kockapoker.rules import moves, seating
from kockapoker.rules.dice import Dice
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Status
from kockapoker.rules.moves import Throw
from kockapoker.rules.refusals import Code, Refusal
from kockapoker.rules.words import _


def _seated(game: Game, caller: Caller) -> None:
    access.check_seated(caller)


def _host(game: Game, caller: Caller) -> None:
    access.check_host(caller)


def _not_your_seat(seat: int) -> Refusal:
    return Refusal(Code.NOT_ALLOWED, _("Seat {seat} is not yours. Use that seat's token.", seat=seat))


def roll(service: Service, order: Order, throw: Throw) -> Outcome:
    return carry_out(service, order, _seated, lambda change, caller: moves.roll(change, caller.seats, throw))


def write(service: Service, order: Order, category: str, dice: Dice | None) -> Outcome:
    def move(change: Change, caller: Caller) -> Change:
        return moves.write(change, caller.seats, category, dice)

    return carry_out(service, order, _seated, move)


def undo(service: Service, order: Order, number: int) -> Outcome:
    def permit(game: Game, caller: Caller) -> None:
        access.check_seated(caller)
        for turn in () if caller.is_host else queries.turns(service.db, game):
            if turn.number == number and turn.category and turn.seat not in caller.seats:
                raise _not_your_seat(turn.seat)

    def move(change: Change, caller: Caller) -> Change:
        return moves.undo(change, number, queries.turns(service.db, change.game))

    return carry_out(service, order, permit, move)


def start(service: Service, order: Order) -> Outcome:
    return carry_out(service, order, _host, lambda change, caller: seating.start(change))


def abandon(service: Service, order: Order) -> Outcome:
    return carry_out(service, order, _host, lambda change, caller: seating.abandon(change))


def leave(service: Service, order: Order, seat: int) -> Outcome:
    def permit(game: Game, caller: Caller) -> None:
        game.seat(seat)
        if not (seat in caller.seats or (caller.is_host and game.status == Status.WAITING)):
            raise _not_your_seat(seat)

    return carry_out(service, order, permit, lambda change, caller: seating.leave(change, seat))
