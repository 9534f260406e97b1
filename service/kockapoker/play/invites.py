"""Invite codes: checking a game's own, and finding the game that has one."""

from kockapoker.play import tokens
from kockapoker.play.errors import RequestCode
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.game import PUBLIC, Status
from kockapoker.rules.text import _
from kockapoker.store import games, invites
from kockapoker.store.db.database import Database
from kockapoker.store.games import StoredGame


def check_invite(stored: StoredGame, code: str | None) -> None:
    # A game that never had an open seat has no code. The rules then report that it is full.
    if stored.game.setup.visibility != PUBLIC and stored.hashes.invite and not _is_code_of(stored, code):
        raise ApiError(
            RequestCode.WRONG_INVITE_CODE, _("The invite code is missing or wrong. Ask the host for it.")
        )


def find_game_id(db: Database, code: str) -> str:
    game_id = invites.find_game_id(db, tokens.invite_hash("", code))
    stored = games.find_for_change(db, game_id, None) if game_id else None
    # The game's own hash is checked too, since the code may have been revoked.
    if not (stored and stored.game.status == Status.WAITING and _is_code_of(stored, code)):
        raise ApiError(Code.NOT_FOUND, _("No waiting game has this invite code. Ask the host for it."))
    return stored.game.id


def _is_code_of(stored: StoredGame, code: str | None) -> bool:
    return code is not None and tokens.invite_hash(stored.game.id, code) == stored.hashes.invite
