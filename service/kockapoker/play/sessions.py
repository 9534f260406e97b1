"""Sessions: short-lived tokens with which a browser or a phone can play as a registered player."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from kockapoker.play import callers, players, tokens
from kockapoker.play.app_users import AppUsers
from kockapoker.play.callers import Caller
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.service import Service, now
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.text import _
from kockapoker.rules.times import add_seconds
from kockapoker.store import sessions
from kockapoker.store.db.database import Write
from kockapoker.store.players import Player
from kockapoker.store.sessions import Session


@retry_on_conflict
def create(service: Service, caller: Caller, player_id: str, expires_in: int) -> tuple[Session, str]:
    """Return a new session and its token."""
    return _create(service, players.find_authorized(service, caller, player_id), expires_in)


@retry_on_conflict
def create_for_app(
    service: Service, caller: Caller, external_id: str, expires_in: int, name: str | None = None
) -> tuple[Session, str]:
    """Return a new session and its token, registering the app's user if necessary."""
    callers.recheck_key(caller)
    users = AppUsers(service.db, caller.required_app())
    player = users.find_or_add(external_id, name)
    return _create(service, player, expires_in, users.writes())


def _create(
    service: Service, player: Player, expires_in: int, first_writes: Sequence[Write] = ()
) -> tuple[Session, str]:
    token, created_at = tokens.new_session_token(), now()
    session = Session(tokens.new_id(), add_seconds(created_at, expires_in), player)
    sessions.add(service.db, session, tokens.token_hash(token), created_at, first_writes)
    return session, token


def list_live(service: Service, caller: Caller, player_id: str) -> Sequence[Row[Any]]:
    return sessions.live(service.db, players.find_authorized(service, caller, player_id).id, now())


@retry_on_conflict
def revoke(service: Service, caller: Caller, player_id: str, session_id: str) -> None:
    """Revoke one session. A session may revoke itself, and no other."""
    is_own = bool(caller.player) and caller.session_id == session_id
    player = players.find_authorized(service, caller, player_id, allow_session=is_own)
    if not (tokens.is_id(session_id) and sessions.revoke(service.db, player.id, session_id)):
        raise ApiError(
            Code.NOT_FOUND, _("This player has no session with this id. It may be revoked already.")
        )


@retry_on_conflict
def revoke_all(service: Service, caller: Caller, player_id: str) -> None:
    sessions.revoke(service.db, players.find_authorized(service, caller, player_id).id)
