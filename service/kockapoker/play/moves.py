"""The changes that a token can make to a game: who may, and which rule applies."""

from functools import partial

from kockapoker.play import access, queries
from kockapoker.play.access import Caller
from kockapoker.play.commands import Command, Outcome, execute
from kockapoker.play.service import Service
from kockapoker.rules import history, moves, seating
from kockapoker.rules.dice import Dice
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.moves import RollSpec


def roll(service: Service, command: Command, spec: RollSpec, seat: int | None = None) -> Outcome:
    """With `seat`, the move is made only if it is that seat's turn."""

    def move(change: Change, caller: Caller) -> Change:
        return moves.roll(change, access.moving_for(caller, seat), spec)

    return execute(service, command, partial(access.check_may_move, seat), move)


def score(
    service: Service, command: Command, category: str, dice: Dice | None = None, seat: int | None = None
) -> Outcome:
    def move(change: Change, caller: Caller) -> Change:
        return moves.score(change, access.moving_for(caller, seat), category, dice)

    return execute(service, command, partial(access.check_may_move, seat), move)


def undo(service: Service, command: Command, number: int) -> Outcome:
    def permit(game: Game, caller: Caller) -> None:
        access.check_seated(game, caller)
        for turn in () if caller.is_host else queries.turns(service.db, game):
            if turn.number == number and turn.category:
                access.check_holds(caller, turn.seat)

    def move(change: Change, caller: Caller) -> Change:
        history.check_may_revise(change.game)
        return moves.undo(change, number, queries.turns(service.db, change.game))

    return execute(service, command, permit, move)


def start(service: Service, command: Command) -> Outcome:
    return execute(service, command, access.check_host, lambda change, caller: seating.start(change))


def abandon(service: Service, command: Command) -> Outcome:
    return execute(service, command, access.check_host, lambda change, caller: seating.abandon(change))


def leave(service: Service, command: Command, seat: int) -> Outcome:
    def move(change: Change, caller: Caller) -> Change:
        history.check_may_leave(change.game)
        return seating.leave(change, seat)

    return execute(service, command, partial(access.check_may_free, seat), move)
