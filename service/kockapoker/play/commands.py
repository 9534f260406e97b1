"""How a command is executed: read, token, retry record, version, rules, save."""

from collections.abc import Callable, Container
from typing import NamedTuple

from kockapoker.play import access, queries
from kockapoker.play.access import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.text import _
from kockapoker.store.games import StoredGame
from kockapoker.store.saving import IdempotencyHashes


class Command(NamedTuple):
    """What comes with any request to change a game."""

    game_id: str
    token: str
    idempotency: IdempotencyHashes | None = None  # from Idempotency-Key
    versions: Container[str] | None = None  # If-Match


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
    return commit(service, stored.game, change, stored.hashes, command.idempotency)


def key_reused() -> ApiError:
    detail = _("This Idempotency-Key came with another request before. Use a new key for each move.")
    return ApiError(Code.IDEMPOTENCY_KEY_REUSED, detail)


def read(service: Service, command: Command) -> StoredGame:
    return queries.for_change(
        service.db, command.game_id, command.idempotency.key if command.idempotency else None
    )


def is_replay(service: Service, command: Command, stored: StoredGame) -> bool:
    """Whether this very request was carried out before."""
    if not (
        command.idempotency
        and stored.earlier_request
        and stored.earlier_request.request == command.idempotency.request
    ):
        return False
    if access.identify(service, command.token, stored):
        return True
    # Leaving ends a seat's token, and its response can get lost like any other.
    [last] = queries.events(service.db, stored.game, stored.earlier_request.version - 1, 1)
    return bool(last["type"] == "left")


def check_preconditions(
    service: Service, command: Command, stored: StoredGame, permit: PermissionCheck
) -> Caller:
    """The checks that come before the rules, in the order in which their errors are reported."""
    caller = access.authenticate(service, command.token, stored)
    permit(stored.game, caller)
    if stored.earlier_request:
        raise key_reused()
    if command.versions is not None and str(stored.game.version) not in command.versions:
        detail = _(
            "The game is at version {version} now. Read it, and decide again.", version=stored.game.version
        )
        raise ApiError(Code.STALE_VERSION, detail)
    return caller
