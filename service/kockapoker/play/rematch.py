"""A rematch, which is a new game for the same players."""

from dataclasses import replace

from kockapoker.play import access, commands, creating, queries
from kockapoker.play.commands import Command
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.service import Service, now
from kockapoker.rules import history, options, seating
from kockapoker.rules.event_types import Rematched
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC, Game, Seat, Status
from kockapoker.rules.names import name_key
from kockapoker.store import apps, games, players
from kockapoker.store.db.database import Database
from kockapoker.store.saving import game_writes


@retry_on_conflict
def rematch(
    service: Service, command: Command, grace_seconds: int, first_seat: int | str | None = None
) -> tuple[Outcome, bool]:
    """Return the rematch, and whether this request created it."""
    db = service.db
    stored = commands.read(service, command)
    old = stored.game
    old_record = command.idempotency
    if earlier := commands.replayed_outcome(service, command, stored):
        # The second is the one that a retry created after the first was removed.
        if first_response := _as_first_returned(db, command, earlier.game.rematch_id, old.rematch_id):
            return Outcome(first_response, replayed=True), True
        # The rematch was removed or purged, so this is a new request. The old game already has its record.
        stored, old_record = stored._replace(earlier_request=None), None
    commands.check_preconditions(command, stored, access.check_may_rematch)
    if old.rematch_id:
        # This applies even if a turn has been undone since.
        existing = games.find(db, old.rematch_id)
        if existing and existing.status != Status.ABANDONED:
            return Outcome(existing), False
        history.check_may_revise(old)
    seats = seating.rematch_seats(old)
    setup = options.rematch_setup(old, first_seat, grace_seconds)
    # Elsewhere, a player may have chosen another name to keep their own from strangers.
    if stored.hashes.app and setup.visibility != PUBLIC:
        seats = _with_current_names(db, seats)
    change = creating.begin(service, setup, seats, 0, bytes.fromhex(old.seed or ""))
    old_change = Change(old, now()).then(Rematched(type="rematched", rematch_id=change.game.id))
    extra_writes = game_writes(db, old, old_change, stored.hashes, old_record)
    if (app_id := stored.hashes.app) and (app_fields := apps.app_fields_of(db, app_id, [old.id])):
        extra_writes.append(apps.app_fields_write(app_id, change.game, app_fields[old.id]))
    hashes = replace(stored.hashes, invite=None)
    return commit(service, None, change, hashes, command.idempotency, extra_writes=extra_writes), True


def _as_first_returned(db: Database, command: Command, *rematch_ids: str | None) -> Game | None:
    """Return the rematch that an earlier request created, at the version of its response."""
    assert command.idempotency
    for game_id in filter(None, rematch_ids):
        new = games.find_for_change(db, game_id, command.idempotency.key)
        if new and new.earlier_request:
            return queries.game_at_version(db, new.game, new.earlier_request.version)
    return None


def _with_current_names(db: Database, seats: list[Seat]) -> list[Seat]:
    """Give each registered player their current name, unless somebody else in the game has it."""
    for index, seat in enumerate(seats):
        player = players.find(db, seat.player_id) if seat.player_id else None
        taken = {name_key(other.name) for other in seats if other is not seat}
        if player and name_key(player.name) not in taken:
            seats[index] = replace(seat, name=player.name)
    return seats
