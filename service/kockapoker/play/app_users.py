"""Finding an app's players by the app's own ids, and registering them when they first appear."""

from kockapoker.play import tokens
from kockapoker.play.errors import ONLY_FOR_APPS
from kockapoker.play.service import now
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.text import _
from kockapoker.store import players
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database, Write
from kockapoker.store.players import Player


class AppUsers:
    """The users that one request names. Save `writes` in the request's transaction to register new ones."""

    def __init__(self, db: Database, app: AppRecord | None) -> None:
        self._db, self._app = db, app
        self._new: dict[str, Player] = {}

    def find_or_add(self, external_id: str, name: str | None, field_prefix: str = "") -> Player:
        if self._app is None:
            raise InvalidInput(f"{field_prefix}external_id", ONLY_FOR_APPS)
        known = self._new.get(external_id) or players.find_by_external_id(self._db, self._app.id, external_id)
        if known:
            return known
        if name is None:
            reason = _("This user is not registered yet. Give their name too.")
            raise InvalidInput(f"{field_prefix}name", reason)
        # Nobody is shown this token. The app can ask for a new one.
        hashed = tokens.token_hash(tokens.new_token())
        self._new[external_id] = Player(tokens.new_id(), name, hashed, self._app.id, external_id)
        return self._new[external_id]

    def writes(self) -> list[Write]:
        # Rows are always locked in the same order, or two requests with the same new users could deadlock.
        return [write for key in sorted(self._new) for write in players.add_writes(self._new[key], now())]
