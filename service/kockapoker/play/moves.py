"""The commands that change a game. Each combines a permission check with a rule."""

from collections.abc import Callable
from functools import partial

from kockapoker.play import access, queries
from kockapoker.play.access import Mover, Rights
from kockapoker.play.bot_turns import with_people_played
from kockapoker.play.commands import Command, execute
from kockapoker.play.commit import Outcome
from kockapoker.play.service import Service
from kockapoker.rules import corrections, endings, history, moves, seating
from kockapoker.rules.dice import Dice
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.turns import TurnRecord


def roll(service: Service, command: Command, spec: RollSpec, mover: Mover) -> Outcome:
    def permit(game: Game, rights: Rights) -> None:
        access.check_may_move(mover, game, rights)
        if spec.dice:
            access.check_may_choose_dice(game, rights)

    def move(change: Change, rights: Rights) -> Change:
        return moves.roll(change, access.movable_seats(service, mover, change.game, rights), spec)

    return execute(service, command, permit, move)


def score(service: Service, command: Command, category: str, dice: Dice | None, mover: Mover) -> Outcome:
    may_be_repeat = dice and mover == Mover() and not command.idempotency and command.versions is None

    def move(change: Change, rights: Rights) -> Change:
        seats = access.movable_seats(service, mover, change.game, rights)
        scored = moves.score(change, seats, category, dice)
        if may_be_repeat:
            moves.check_not_repeated(change.game, seats, scored.game.last_turn)
        return scored

    return execute(service, command, partial(access.check_may_move, mover), move)


def autoplay(service: Service, command: Command, turns: int | None) -> Outcome:
    def move(change: Change, rights: Rights) -> Change:
        return with_people_played(service, change, turns)

    return execute(service, command, access.check_may_autoplay, move)


def undo(service: Service, command: Command, number: int) -> Outcome:
    return _revise(service, command, number, lambda change, turns: corrections.undo(change, number, turns))


def correct(service: Service, command: Command, number: int, dice: Dice, category: str) -> Outcome:
    return _revise(
        service,
        command,
        number,
        lambda change, turns: corrections.correct(change, number, dice, category, turns),
    )


def _revise(
    service: Service, command: Command, number: int, revise: Callable[[Change, list[TurnRecord]], Change]
) -> Outcome:
    """Undo or correct a turn. Only the host and the seat that played the turn may do so."""

    def permit(game: Game, rights: Rights) -> None:
        access.check_seated(game, rights)
        for turn in () if rights.is_host and not rights.excluded_seats else queries.turns(service.db, game):
            if turn.number == number and turn.category:
                access.check_may_revise(rights, turn.seat)

    def move(change: Change, rights: Rights) -> Change:
        history.check_may_revise(change.game)
        return revise(change, queries.turns(service.db, change.game))

    return execute(service, command, permit, move)


def change_clock(service: Service, command: Command, seconds: int | None) -> Outcome:
    def move(change: Change, rights: Rights) -> Change:
        changed = seating.change_clock(change, seconds)
        history.check_may_revise(change.game)
        return changed

    return execute(service, command, access.check_host, move)


def start(service: Service, command: Command) -> Outcome:
    return execute(service, command, access.check_may_start, lambda change, rights: seating.start(change))


def abandon(service: Service, command: Command) -> Outcome:
    return execute(
        service, command, access.check_may_abandon, lambda change, rights: endings.end_early(change)
    )


def leave(service: Service, command: Command, seat: int) -> Outcome:
    def move(change: Change, rights: Rights) -> Change:
        history.check_may_leave(change.game)
        return seating.leave(change, seat, rights.is_host)

    return execute(service, command, partial(access.check_may_vacate, seat), move)


def rename(service: Service, command: Command, seat: int, name: str) -> Outcome:
    def move(change: Change, rights: Rights) -> Change:
        renamed = seating.rename(change, seat, name)
        history.check_may_revise(change.game)
        return renamed

    return execute(service, command, partial(access.check_may_rename, seat), move)
