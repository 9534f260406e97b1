"""Registered players: from registering to erasure."""

from kockapoker.play import access, queries, tokens
from kockapoker.play.commit import commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules import erasure
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.events import Change
from kockapoker.rules.text import _
from kockapoker.store import games, players
from kockapoker.store.database import Database
from kockapoker.store.players import Player
from kockapoker.store.saving import erasure_writes


def register(db: Database, name: str) -> tuple[Player, str]:
    token = tokens.new_token()
    player = Player(tokens.new_id(), name, token_hash(token))
    players.add(db, player, now())
    return player, token


def find(db: Database, player_id: str) -> Player:
    player = players.find(db, player_id) if tokens.is_id(player_id) else None
    if player is None:
        raise ApiError(Code.NOT_FOUND, _("No player has this id. Use the id that you got on registering."))
    return player


def own(db: Database, player_id: str, token: str) -> Player:
    """The player, for the holder of their token alone."""
    player = find(db, player_id)
    hashed = token_hash(token)
    if hashed == player.token_hash:
        return player
    if players.find_by_token(db, hashed):
        raise ApiError(Code.NOT_ALLOWED, _("This token is another player's. Use this player's own."))
    raise access.unknown_token()


@retry_on_conflict
def rename(db: Database, player_id: str, token: str, name: str) -> None:
    players.change(db, own(db, player_id, token), name=name)


@retry_on_conflict
def replace_token(db: Database, player_id: str, token: str, wanted: str | None) -> tuple[Player, str]:
    player = own(db, player_id, token)
    new = wanted or tokens.new_token()
    if players.find_by_token(db, token_hash(new)) not in (None, player):
        raise access.token_in_use()
    players.change(db, player, token_hash=token_hash(new))
    return player, new


@retry_on_conflict
def erase(service: Service, player_id: str, token: str) -> None:
    """Game by game, and the player last: if it is cut short, the same request finishes it."""
    own(service.db, player_id, token)
    for game_id in games.naming(service.db, player_id):
        _erase_from(service, game_id, player_id)
    players.remove(service.db, player_id)


@retry_on_conflict
def _erase_from(service: Service, game_id: str, player_id: str) -> None:
    stored = games.find_for_change(service.db, game_id, None)
    if stored is None:  # purged meanwhile
        return
    history = queries.history(service.db, stored.game)
    change, rewritten = erasure.erase(Change(stored.game, now()), player_id, history)
    if not rewritten:  # a twin of this request was quicker
        return
    along = erasure_writes(game_id, player_id, rewritten)
    commit(service, stored.game, change, stored.hashes, along=along)
