"""Saving a change to a game, whether it comes from a request, the turn clock or an erasure."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from kockapoker.play import webhooks
from kockapoker.play.access import restrict_to_seats
from kockapoker.play.service import Service
from kockapoker.rules import moves
from kockapoker.rules.events import Change
from kockapoker.rules.game import SERVER, Game, Status
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.rulesets import RULESETS
from kockapoker.solver import bots
from kockapoker.store.db.database import Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.saving import IdempotencyHashes, game_writes
from kockapoker.store.standings import Result, result_writes, unfinished_writes

_random = random.SystemRandom()


class Outcome(NamedTuple):
    """The result of a command: the game after it, and an estimate of how much it added to the database."""

    game: Game
    stored_bytes: int = 0
    replayed: bool = False


def commit(
    service: Service,
    before: Game | None,
    change: Change,
    hashes: TokenHashes,
    idempotency: IdempotencyHashes | None = None,
    extra_writes: Sequence[Write] = (),
) -> Outcome:
    """Play any bots' turns that follow the change, then save everything."""
    return save(service, before, with_bot_moves(service, change), hashes, idempotency, extra_writes)


def save(
    service: Service,
    before: Game | None,
    change: Change,
    hashes: TokenHashes,
    idempotency: IdempotencyHashes | None = None,
    extra_writes: Sequence[Write] = (),
) -> Outcome:
    """Save a change in one transaction, with its statistics, its webhook and `extra_writes`.

    This raises Conflict if `before` is stale. In a group commit it suspends the caller, so no lock may be
    held across it.
    """
    db, game = service.db, change.game
    kinds = {event["type"] for event in change.events}
    if kinds & {"left", "created"}:  # A rematch leaves out the seats that resigned.
        hashes = restrict_to_seats(hashes, [seat.number for seat in game.seats])
    writes = [*game_writes(db, before, change, hashes, idempotency), *extra_writes]
    if "finished" in kinds and _counts_for_statistics(game):
        writes += result_writes(db, _results(game, hashes))
    if (
        kinds & {"finished", "abandoned"}
        and _counts_for_statistics(game)
        and before
        and before.status == Status.PLAYING
    ):
        writes += unfinished_writes([s.player_id for s in game.seats if s.player_id and not game.is_full(s)])
    if hashes.app:
        writes += webhooks.message_writes(service, hashes.app, before, change)
    db.write(writes)
    return Outcome(game, sum(write.stored_bytes for write in writes))


def with_bot_moves(service: Service, change: Change) -> Change:
    while (turn := change.game.turn) and (seat := change.game.seat(turn.seat)).bot:
        if turn.dice is None:
            change = moves.roll(change, [seat.number], RollSpec())
            continue
        rules = change.game.rules
        table = service.value_tables.get(rules) if seat.bot == "optimal" else None
        rolls_left = rules.rolls_per_turn - turn.rolls
        move = bots.choose(seat.bot, rules, seat.sheet, turn.dice, rolls_left, table, _random)
        if move["action"] == "keep":
            change = moves.roll(change, [seat.number], RollSpec(keep=tuple(move["keep"])))
        else:
            change = moves.score(change, [seat.number], move["category"])
    return change


def _counts_for_statistics(game: Game) -> bool:
    """Return whether the game counts for statistics, which needs the server's dice and no house rules."""
    return game.setup.dice_source == SERVER and game.rules is RULESETS[game.rules.id]


def _results(game: Game, hashes: TokenHashes) -> list[Result]:
    winners = game.winners() if len(game.seats) > 1 else []
    return [
        Result(
            seat.player_id,
            game.rules.id,
            game.total(seat),
            int(seat.number in winners),
            game.updated_at,
            hashes.app if seat.number in hashes.app_seats else None,
        )
        for seat in game.seats
        if seat.player_id and not seat.resigned
    ]
