"""The commands that change a game. Each combines a permission check with a rule."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kockapoker.play import access, queries
from kockapoker.play.access import Mover, Rights
from kockapoker.play.bot_turns import with_people_played
from kockapoker.play.commands import Command, execute
from kockapoker.play.commit import Outcome
from kockapoker.play.service import Service
from kockapoker.rules import corrections, endings, history, moves, seating
from kockapoker.rules.entries import Entry
from kockapoker.rules.event_types import Updated
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.turns import TurnRecord
from kockapoker.store import apps


def roll(service: Service, command: Command, spec: RollSpec, mover: Mover) -> Outcome:
    def permit(game: Game, rights: Rights) -> None:
        access.check_may_move(mover, game, rights)
        if spec.dice:
            access.check_may_choose_dice(game, rights)

    def move(change: Change, rights: Rights) -> Change:
        return moves.roll(change, access.movable_seats(service, mover, change.game, rights), spec)

    return execute(service, command, permit, move)


def score(service: Service, command: Command, entry: Entry, mover: Mover) -> Outcome:
    is_guarded = mover != Mover() or command.idempotency or command.versions is not None

    def move(change: Change, rights: Rights) -> Change:
        seats = access.movable_seats(service, mover, change.game, rights)
        scored = moves.score(change, seats, *entry)
        # A score that takes the dice from the table cannot be repeated by accident.
        if not is_guarded and (entry.dice or not change.game.current_turn().dice):
            moves.check_not_repeated(change.game, seats, scored.game.last_turn)
        return scored

    return execute(service, command, partial(access.check_may_move, mover), move)


def autoplay(service: Service, command: Command, turns: int | None) -> Outcome:
    def move(change: Change, rights: Rights) -> Change:
        return with_people_played(service, change, turns)

    return execute(service, command, access.check_may_autoplay, move)


def undo(service: Service, command: Command, number: int) -> Outcome:
    return _revise(service, command, number, lambda change, turns: corrections.undo(change, number, turns))


def correct(service: Service, command: Command, number: int, entry: Entry) -> Outcome:
    return _revise(
        service, command, number, lambda change, turns: corrections.correct(change, number, entry, turns)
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


def update(service: Service, command: Command, turn_seconds: int | None = None, **app_fields: Any) -> Outcome:
    """Set the clock, which 0 stops, and replace an app's `external_id` or `metadata`."""

    def move(change: Change, rights: Rights) -> Change:
        game = change.game
        if turn_seconds is not None:
            change = seating.change_clock(change, turn_seconds or None)
        history.check_may_revise(game)
        return change.then(Updated(type="updated")) if app_fields else change

    if not app_fields:
        return execute(service, command, access.check_host, move)
    writes = [apps.app_fields_update(command.game_id, **app_fields)]
    return execute(service, command, access.check_is_own_app, move, writes)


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
