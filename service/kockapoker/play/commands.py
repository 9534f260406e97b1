"""Executing a command: read the game, check the token, idempotency key and version, apply the rules, save."""

from collections.abc import Callable, Container
from typing import NamedTuple

from kockapoker.play import callers, queries
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.text import _
from kockapoker.store.games import StoredGame
from kockapoker.store.saving import IdempotencyHashes


class Command(NamedTuple):
    """The parts that every request to change a game has."""

    game_id: str
    token: str
    idempotency: IdempotencyHashes | None = None
    versions: Container[str] | None = None  # These are the versions that If-Match allows.
    is_dry_run: bool = False


PermissionCheck = Callable[[Game, Caller], None]
Move = Callable[[Change, Caller], Change]


@retry_on_conflict
def execute(service: Service, command: Command, permit: PermissionCheck, move: Move) -> Outcome:
    stored = read(service, command)
    if stored.earlier_request and is_replay(service, command, stored):
        return Outcome(
            queries.game_at_version(service.db, stored.game, stored.earlier_request.version), replayed=True
        )
    caller = check_preconditions(service, command, stored, permit)
    change = move(Change(stored.game, now()), caller)
    if command.is_dry_run:
        return Outcome(change.game)
    return commit(service, stored.game, change, stored.hashes, command.idempotency)


def key_reused() -> ApiError:
    detail = _(
        "This Idempotency-Key was already used for a different request. Use a new key for each request."
    )
    return ApiError(Code.IDEMPOTENCY_KEY_REUSED, detail)


def read(service: Service, command: Command) -> StoredGame:
    return queries.for_change(
        service.db, command.game_id, command.idempotency.key if command.idempotency else None
    )


def is_replay(service: Service, command: Command, stored: StoredGame) -> bool:
    """Return whether the same request has already been executed."""
    if not (
        command.idempotency
        and stored.earlier_request
        and stored.earlier_request.request == command.idempotency.request
    ):
        return False
    if callers.identify(service, command.token, stored):
        return True
    # Leaving revokes a seat's token, but a client whose response was lost must still be able to retry.
    [last] = queries.events(service.db, stored.game, stored.earlier_request.version - 1, 1)
    return bool(last["type"] == "left")


def check_preconditions(
    service: Service, command: Command, stored: StoredGame, permit: PermissionCheck
) -> Caller:
    """Run the checks that precede the rules, in the order in which their errors are reported."""
    caller = callers.authenticate(service, command.token, stored)
    permit(stored.game, caller)
    if stored.earlier_request:
        raise key_reused()
    if command.versions is not None and str(stored.game.version) not in command.versions:
        detail = _(
            "The game has changed, and is now at version {version}. Fetch it again before you make a move.",
            version=stored.game.version,
        )
        raise ApiError(Code.STALE_VERSION, detail)
    return caller
