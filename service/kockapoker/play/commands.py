"""Executing a command: read the game, check the token, idempotency key and version, apply the rules, save."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from kockapoker.play import access, queries
from kockapoker.play.access import Rights
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.errors import RequestCode
from kockapoker.play.service import Service, now
from kockapoker.rules.errors import ApiError
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.text import _
from kockapoker.store.db.database import Write
from kockapoker.store.games import StoredGame
from kockapoker.store.saving import IdempotencyHashes


class Command(NamedTuple):
    """The parts that every request to change a game has."""

    game_id: str
    caller: Caller
    idempotency: IdempotencyHashes | None = None
    versions: Container[str] | None = None  # These are the versions that If-Match allows.
    is_dry_run: bool = False


PermissionCheck = Callable[[Game, Rights], None]
Move = Callable[[Change, Rights], Change]


@retry_on_conflict
def execute(
    service: Service,
    command: Command,
    permit: PermissionCheck,
    move: Move,
    extra_writes: Sequence[Write] = (),
) -> Outcome:
    stored = read(service, command)
    if outcome := replayed_outcome(service, command, stored):
        return outcome
    rights = check_preconditions(command, stored, permit)
    change = move(Change(stored.game, now()), rights)
    if command.is_dry_run:
        return Outcome(change.game)
    return commit(service, stored.game, change, stored.hashes, command.idempotency, extra_writes=extra_writes)


def key_reused() -> ApiError:
    detail = _(
        "This Idempotency-Key was already used for a different request. Use a new key for each request."
    )
    return ApiError(RequestCode.IDEMPOTENCY_KEY_REUSED, detail)


def read(service: Service, command: Command) -> StoredGame:
    return queries.for_change(
        service.db, command.game_id, command.idempotency.key if command.idempotency else None
    )


def replayed_outcome(service: Service, command: Command, stored: StoredGame) -> Outcome | None:
    """Return the first outcome, if the same request has already been executed."""
    earlier = stored.earlier_request
    if not (command.idempotency and earlier and earlier.request == command.idempotency.request):
        return None
    if not access.find_rights(stored, command.caller):
        # Leaving revokes a seat's token, but a client whose response was lost must still be able to retry.
        last_events = queries.events(service.db, stored.game, max(earlier.version - 2, 0), 2)
        kinds = [event["type"] for event in last_events]
        if kinds[-1] != "left" and kinds != ["left", "abandoned"]:  # The second is a match's last seat.
            return None
    return Outcome(queries.game_at_version(service.db, stored.game, earlier.version), replayed=True)


def check_preconditions(command: Command, stored: StoredGame, permit: PermissionCheck) -> Rights:
    """Run the checks that precede the rules, in the order in which their errors are reported."""
    rights = access.rights_in(stored, command.caller)
    permit(stored.game, rights)
    if stored.earlier_request:
        raise key_reused()
    if command.versions is not None and str(stored.game.version) not in command.versions:
        detail = _(
            "The game has changed, and is now at version {version}. Fetch it again before you make a move.",
            version=stored.game.version,
        )
        raise ApiError(RequestCode.STALE_VERSION, detail)
    return rights
