"""Authentication: finding out whom a token belongs to."""

from collections.abc import Collection
from typing import NamedTuple

from kockapoker.play.service import Service, now
from kockapoker.play.tokens import is_app_key, is_session_token, token_hash
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.text import _
from kockapoker.store import players, sessions
from kockapoker.store.apps import AppRecord
from kockapoker.store.games import StoredGame
from kockapoker.store.players import Player
from kockapoker.store.sessions import Session


class Caller(NamedTuple):
    """An authenticated caller. `seats` and `is_host` are the caller's rights in one game."""

    seats: Collection[int] = ()
    is_host: bool = False
    player: Player | None = None
    app: AppRecord | None = None
    excluded_seats: Collection[int] = ()  # A host token may not change the seats of an app's players.
    is_in_app_game: bool = False
    session_id: str | None = None  # A session acts as its `player`, but may only play.

    @property
    def app_id(self) -> str | None:
        """The id of the app whose key this is, or whose player this is."""
        return self.app.id if self.app else self.player.app_id if self.player else None


def missing_token() -> ApiError:
    return ApiError(Code.TOKEN_REQUIRED, _("Send your token in the header Authorization: Bearer TOKEN."))


def unknown_token() -> ApiError:
    return ApiError(
        Code.TOKEN_INVALID,
        _("This token is not valid here. Use the one that you got on creating, joining or registering."),
    )


def token_in_use() -> ApiError:
    return InvalidInput({"token": [_("This token is already in use. Generate a new random one.")]})


def identify(service: Service, token: str, stored: StoredGame | None = None) -> Caller | None:
    """Return the token's owner, or None. Without a game, a game's own tokens are not recognised."""
    hashed = token_hash(token)
    if stored and hashed == stored.hashes.host:
        return Caller(stored.hashes.hosted, is_host=True, excluded_seats=stored.hashes.app_seats)
    if stored and hashed in stored.hashes.seats:
        return Caller([stored.hashes.seats[hashed]])
    if app := service.app_keys.find(token):
        if stored and stored.hashes.app == app.id:
            return Caller([*stored.hashes.hosted, *stored.hashes.app_seats], is_host=True, app=app)
        return Caller(app=app)
    session = live_session(service, token) if is_session_token(token) else None
    if player := session.player if session else players.find_by_token(service.db, hashed):
        seats = [seat.number for seat in stored.game.seats if seat.player_id == player.id] if stored else []
        return Caller(seats, player=player, session_id=session.id if session else None)
    return None


def live_session(service: Service, token: str) -> Session:
    """Return the session of a token that has a session's format. Refuse it if it is revoked or expired."""
    session = sessions.find_by_token(service.db, token_hash(token))
    if session is None:
        raise ApiError(Code.TOKEN_INVALID, _("This session was revoked, or expired long ago. Get a new one."))
    if session.expires_at <= now():
        raise ApiError(Code.TOKEN_EXPIRED, _("This session has expired. Get a new one, and try again."))
    return session


def authenticate(service: Service, token: str | None, stored: StoredGame | None = None) -> Caller:
    if token is None:
        raise missing_token()
    if caller := identify(service, token, stored):
        return caller._replace(is_in_app_game=True) if stored and stored.hashes.app else caller
    if token.lower().startswith("bearer "):
        raise ApiError(
            Code.TOKEN_INVALID,
            _("The Authorization header contains Bearer twice. In /docs, paste only the token."),
        )
    if is_app_key(token):
        detail = _(
            "No app has this key. It was replaced or removed, or belongs to another database. Use the "
            "app's current key."
        )
        raise ApiError(Code.TOKEN_INVALID, detail)
    raise unknown_token()


def app_of(service: Service, token: str) -> AppRecord:
    if app := authenticate(service, token).app:
        return app
    raise ApiError(Code.NOT_ALLOWED, _("Only an app may do this. Send an app's key as the token."))


def app_for_creation(service: Service, token: str | None) -> AppRecord | None:
    """Return the app that owns the token, or None.

    This bypasses the cache, so that an app that has just been removed cannot create anything.
    """
    app = service.app_keys.find(token, fresh=True)
    if app is None and is_app_key(token):
        authenticate(service, token)  # This raises, unless a player chose a token that looks like a key.
    return app
