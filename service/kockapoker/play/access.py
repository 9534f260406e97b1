"""Who is calling, and for which seats."""

from collections.abc import Collection
from typing import NamedTuple

from kockapoker.play.tokens import token_hash
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.game import Game
from kockapoker.rules.text import _
from kockapoker.store import players
from kockapoker.store.database import Database
from kockapoker.store.documents import TokenHashes
from kockapoker.store.games import Stored
from kockapoker.store.players import Player


class Caller(NamedTuple):
    seats: Collection[int]
    is_host: bool = False
    player: Player | None = None


def unknown_token() -> ApiError:
    return ApiError(
        Code.TOKEN_INVALID,
        _("This token opens nothing here. Use the one that you got on creating, joining or registering."),
    )


def token_in_use() -> ApiError:
    return InvalidInput({"token": [_("This token is in use. Make a new random one.")]})


def identify(db: Database, stored: Stored, token: str) -> Caller | None:
    hashed, hashes = token_hash(token), stored.hashes
    if hashed == hashes.host:
        return Caller(hashes.hosted, is_host=True)
    if hashed in hashes.seats:
        return Caller([hashes.seats[hashed]])
    if player := players.find_by_token(db, hashed):
        return Caller(
            [seat.number for seat in stored.game.seats if seat.player_id == player.id], player=player
        )
    return None


def check_seated(game: Game, caller: Caller) -> None:
    if not (caller.seats or caller.is_host):
        raise ApiError(Code.NOT_ALLOWED, _("You hold no seat in this game. Join it first."))


def check_host(game: Game, caller: Caller) -> None:
    if not caller.is_host:
        raise ApiError(Code.NOT_ALLOWED, _("Only the host may do this. Use the host token."))


def only_for(hashes: TokenHashes, seats: Collection[int]) -> TokenHashes:
    """A seat that was given up takes its token, and the host's right to it, along."""
    tokens = {hashed: seat for hashed, seat in hashes.seats.items() if seat in seats}
    return TokenHashes(hashes.host, tokens, [seat for seat in hashes.hosted if seat in seats], hashes.invite)
