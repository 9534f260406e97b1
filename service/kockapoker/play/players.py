"""Registered players: registration, renaming, token replacement and erasure."""

from typing import NamedTuple

from kockapoker.play import access, callers, idempotency, queries, tokens
from kockapoker.play.callers import Caller
from kockapoker.play.commit import commit
from kockapoker.play.idempotency import IdempotentRequest
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules import erasure
from kockapoker.rules.errors import ApiError, Code, InvalidInput, Unavailable
from kockapoker.rules.events import Change
from kockapoker.rules.text import _
from kockapoker.store import games, players
from kockapoker.store.db.cpu_usage import is_time_up
from kockapoker.store.db.database import Database
from kockapoker.store.players import Player
from kockapoker.store.saving import erasure_writes

ONE_ID_ONLY = _("Give either 'player_id' or 'external_id', not both.")
_NO_SUCH_PLAYER = _("No player has this id. Use the id that you got on registering.")


class Registered(NamedTuple):
    player: Player
    token: str | None  # This is None if an app's player was already registered.
    is_new: bool


@retry_on_conflict
def register(service: Service, name: str, idempotent_request: IdempotentRequest | None) -> Registered:
    """Register a player. The secret of an idempotent request becomes the player's token."""
    if idempotent_request and (record := idempotency.find_record(service, idempotent_request)):
        return Registered(find(service.db, str(record.player_id)), idempotent_request.secret, is_new=False)
    token = idempotent_request.secret if idempotent_request else tokens.new_token()
    player = Player(tokens.new_id(), name, token_hash(token))
    extra_writes = (
        [idempotent_request.build_insert(tokens.new_token(), player_id=player.id)]
        if idempotent_request
        else []
    )
    service.db.write(players.add_writes(player, now()) + extra_writes)
    return Registered(player, token, is_new=True)


@retry_on_conflict
def register_for_app(service: Service, key: str, name: str, external_id: str) -> Registered:
    app = callers.app_for_creation(service, key)
    if app is None:
        raise callers.unknown_token()
    if known := players.find_by_external_id(service.db, app.id, external_id):
        return Registered(known, None, is_new=False)
    token = tokens.new_token()
    player = Player(tokens.new_id(), name, token_hash(token), app.id, external_id)
    service.db.write(players.add_writes(player, now()))
    return Registered(player, token, is_new=True)


def find(db: Database, player_id: str) -> Player:
    player = players.find(db, player_id) if tokens.is_id(player_id) else None
    if player is None:
        raise ApiError(Code.NOT_FOUND, _NO_SUCH_PLAYER)
    return player


def find_authorized(service: Service, player_id: str, token: str, allow_session: bool = False) -> Player:
    """Return the player, if `token` is their own token or their app's key."""
    player = find(service.db, player_id)
    if token_hash(token) != player.token_hash:
        caller = callers.authenticate(service, token)
        access.check_may_act_for(caller, player)
        if not allow_session:
            access.check_not_a_session(caller)
    return player


def find_for_seat(service: Service, caller: Caller, player_id: str, field: str) -> Player:
    """Return the player that a request names in `field`, if the caller may seat them."""
    player = players.find(service.db, player_id)
    if player is None:
        raise InvalidInput({field: [_NO_SUCH_PLAYER]})
    access.check_may_act_for(caller, player)
    return player


@retry_on_conflict
def rename(service: Service, player_id: str, token: str, name: str) -> Player:
    player = find_authorized(service, player_id, token)
    players.rename(service.db, player, name)
    return player._replace(name=name)


@retry_on_conflict
def rename_as_operator(db: Database, player_id: str, name: str) -> None:
    players.rename(db, find(db, player_id), name)


@retry_on_conflict
def replace_token(service: Service, player_id: str, token: str, wanted: str | None) -> tuple[Player, str]:
    player = find_authorized(service, player_id, token)
    new = wanted or tokens.new_token()
    if token_hash(new) != player.token_hash and callers.identify(service, new):
        raise callers.token_in_use()
    players.replace_token(service.db, player, token_hash(new))
    return player, new


@retry_on_conflict
def erase(service: Service, player_id: str) -> None:
    """Erase a player from each of their games, then delete them.

    The player is deleted last, so the same request can finish an erasure that was interrupted.
    """
    for game_id in games.ids_with_player(service.db, player_id):
        _erase_from(service, game_id, player_id)
        if is_time_up():
            raise Unavailable(
                _(
                    "This player has too many games to erase in one request. Send the same request again "
                    "to continue."
                )
            )
    players.remove(service.db, player_id)


@retry_on_conflict
def _erase_from(service: Service, game_id: str, player_id: str) -> None:
    stored = games.find_for_change(service.db, game_id, None)
    if stored is None:  # The game was purged in the meantime.
        return
    history = queries.history(service.db, stored.game)
    change, rewritten = erasure.erase(Change(stored.game, now()), player_id, history)
    if not rewritten:  # A concurrent duplicate request has already done it.
        return
    extra_writes = erasure_writes(game_id, player_id, rewritten)
    commit(service, stored.game, change, stored.hashes, extra_writes=extra_writes)
