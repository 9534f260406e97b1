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
from kockapoker.store.games import Stored
from kockapoker.store.saving import Retry


class Command(NamedTuple):
    """What comes with any request to change a game."""

    game_id: str
    token: str
    retry: Retry | None = None  # from Idempotency-Key
    versions: Container[str] | None = None  # If-Match


Permit = Callable[[Game, Caller], None]
Move = Callable[[Change, Caller], Change]


@retry_on_conflict
def execute(service: Service, command: Command, permit: Permit, move: Move) -> Outcome:
    stored = read(service, command)
    if stored.retry and is_repeat(service, command, stored):
        return Outcome(queries.as_it_was(service.db, stored.game, stored.retry.version), replayed=True)
    caller = admit(service, command, stored, permit)
    change = move(Change(stored.game, now()), caller)
    return commit(service, stored.game, change, stored.hashes, command.retry)


def key_reused() -> ApiError:
    detail = _("This Idempotency-Key came with another request before. Use a new key for each move.")
    return ApiError(Code.IDEMPOTENCY_KEY_REUSED, detail)


def read(service: Service, command: Command) -> Stored:
    return queries.for_change(service.db, command.game_id, command.retry.key if command.retry else None)


def is_repeat(service: Service, command: Command, stored: Stored) -> bool:
    """Whether this very request was carried out before."""
    if not (command.retry and stored.retry and stored.retry.request == command.retry.request):
        return False
    if access.identify(service, command.token, stored):
        return True
    # Leaving ends a seat's token, and its response can get lost like any other.
    [last] = queries.events(service.db, stored.game, stored.retry.version - 1, 1)
    return bool(last["type"] == "left")


def admit(service: Service, command: Command, stored: Stored, permit: Permit) -> Caller:
    """The checks that come before the rules, in the order in which their errors are reported."""
    caller = access.authenticate(service, command.token, stored)
    permit(stored.game, caller)
    if stored.retry:
        raise key_reused()
    if command.versions is not None and str(stored.game.version) not in command.versions:
        detail = _(
            "The game is at version {version} now. Read it, and decide again.", version=stored.game.version
        )
        raise ApiError(Code.STALE_VERSION, detail)
    return caller
