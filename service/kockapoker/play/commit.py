"""Saving a change to a game, whether it comes from a request, the turn clock or an erasure."""

from collections.abc import Sequence
from typing import NamedTuple

from kockapoker.play import queries, storage_usage, webhooks
from kockapoker.play.access import restrict_to_seats
from kockapoker.play.bot_turns import with_bot_moves
from kockapoker.play.service import Service
from kockapoker.play.statistics import statistics_writes
from kockapoker.rules import erasure
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.store.db.database import Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.saving import IdempotencyHashes, game_writes, rewriting_writes


class Outcome(NamedTuple):
    """The result of a command: the game after it, and whether an earlier request had made the change."""

    game: Game
    replayed: bool = False


def commit(
    service: Service,
    before: Game | None,
    change: Change,
    hashes: TokenHashes,
    idempotency: IdempotencyHashes | None = None,
    first_writes: Sequence[Write] = (),
    extra_writes: Sequence[Write] = (),
) -> Outcome:
    """Play any bots' turns that follow a change, and save it with its statistics and its webhook message.

    The same transaction runs `first_writes`, such as a new player whom the game refers to, and
    `extra_writes`, which may refer to the game. This raises Conflict if `before` is stale. In a group commit
    it suspends the caller, so no lock may be held across it.
    """
    change = with_bot_moves(service, change)
    db, game = service.db, change.game
    # A rematch leaves out the seats that resigned.
    if any(event["type"] in ("left", "created") for event in change.events):
        hashes = restrict_to_seats(hashes, [seat.number for seat in game.seats])
    writes = [*first_writes, *game_writes(db, before, change, hashes, idempotency)]
    if before and (names := erasure.replaced_names(change)):
        writes += rewriting_writes(game.id, erasure.with_names(queries.history(db, before), names))
    writes += extra_writes
    writes += statistics_writes(db, before, change, hashes)
    message = webhooks.message_writes(hashes.app, before, change) if hashes.app else []
    db.write(writes + message)
    storage_usage.charge(before, change, queues_message=bool(message))
    return Outcome(game)
