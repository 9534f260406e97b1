"""Authentication: whom a request's token belongs to."""

from kockapoker.play.errors import ONLY_FOR_APPS, RequestCode
from kockapoker.play.service import Service, now
from kockapoker.play.tokens import Token, is_app_key, is_session_token
from kockapoker.rules.errors import ApiError, InvalidInput, NotAllowed
from kockapoker.rules.text import _
from kockapoker.store import players, sessions
from kockapoker.store.apps import AppRecord
from kockapoker.store.players import Player


class Caller:
    """The sender of one request: an app, a player, a holder of a game's token, or nobody.

    The player is read on first use, since a move with a game's own token needs none. `access.rights_in` says
    what the caller may do in a game.
    """

    def __init__(self, service: Service, token: Token | None) -> None:
        self._service = service
        self.token = token
        self.app: AppRecord | None = None
        self.is_session = token is not None and is_session_token(token.text)
        self.session_id: str | None = None  # Known once `player` has been read
        self._player: Player | None = None
        self._is_player_read = token is None

    def identify_app(self, fresh: bool = False) -> None:
        self.app = self._service.app_keys.find(self.token, fresh)

    def recheck(self) -> None:
        """Look the token up again, because time has passed in which it may have been revoked."""
        self._is_player_read = self.token is None
        self.identify_app(fresh=True)

    @property
    def player(self) -> Player | None:
        """The player whose token or session this is. A session that has ended is refused."""
        if self.token and not (self._is_player_read or self.app):
            self._player = self._read_player(self.token)
            self._is_player_read = True
        return self._player

    @property
    def app_id(self) -> str | None:
        """The id of the app whose key this is, or whose player this is."""
        return self.app.id if self.app else self.player.app_id if self.player else None

    @property
    def known_app_id(self) -> str | None:
        """The same as `app_id`, as far as it is known without a query."""
        return self.app.id if self.app else self._player.app_id if self._player else None

    @property
    def is_known(self) -> bool:
        """Whether this is an app or a player."""
        return bool(self.app or self.player)

    @property
    def has_unknown_key(self) -> bool:
        return self.app is None and self.token is not None and is_app_key(self.token.text)

    def check_session(self) -> None:
        """Refuse a session that has expired or was revoked."""
        if self.is_session:
            self.check_known()

    def check_known(self) -> None:
        if not self.is_known:
            raise self.refusal()

    def required_app(self) -> AppRecord:
        self.check_known()
        if self.app is None:
            raise NotAllowed(ONLY_FOR_APPS)
        return self.app

    def refusal(self) -> ApiError:
        """Return the error for a caller whose token is missing or not valid."""
        if self.token is None:
            detail = _("Send your token in the header Authorization: Bearer TOKEN.")
            return ApiError(RequestCode.TOKEN_REQUIRED, detail)
        if self.token.text.lower().startswith("bearer "):
            detail = _("The Authorization header contains Bearer twice. In /docs, paste only the token.")
        elif self.has_unknown_key:
            detail = _(
                "No app has this key. It was replaced or removed, or belongs to another database. Use the "
                "app's current key."
            )
        else:
            detail = _(
                "This token is not valid here. A host or seat token works only in its own game. Send the "
                "right token, or none to act as a guest."
            )
        return ApiError(RequestCode.TOKEN_INVALID, detail)

    def _read_player(self, token: Token) -> Player | None:
        if not self.is_session:
            return players.find_by_token(self._service.db, token.hash)
        session = sessions.find_by_token(self._service.db, token.hash)
        if session is None:
            detail = _("This session was revoked, or expired long ago. Get a new one.")
            raise ApiError(RequestCode.TOKEN_INVALID, detail)
        if session.expires_at <= now():
            raise ApiError(
                RequestCode.TOKEN_EXPIRED, _("This session has expired. Get a new one, and try again.")
            )
        self.session_id = session.id
        return session.player


def recheck_key(caller: Caller) -> None:
    """Refuse an app's key that was revoked a moment ago and is still cached, so that it creates nothing."""
    if caller.app:
        caller.recheck()
        caller.check_known()


def is_taken(service: Service, token: str) -> bool:
    """Return whether a token that somebody has chosen already belongs to a player or an app."""
    owner = Caller(service, Token.of(token))
    owner.identify_app()
    return owner.is_known


def token_in_use() -> ApiError:
    return InvalidInput("token", _("This token is already in use. Generate a new random one."))
