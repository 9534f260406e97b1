"""Registered players: registration, renaming, token replacement and erasure."""

from typing import NamedTuple

from kockapoker.play import access, callers, idempotency, queries, tokens
from kockapoker.play.callers import Caller
from kockapoker.play.commit import commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.idempotency import Retry
from kockapoker.play.service import Service, now
from kockapoker.play.tokens import token_hash
from kockapoker.rules import erasure
from kockapoker.rules.errors import ApiError, Code, InvalidInput, NotAllowed, Unavailable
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
    is_new: bool  # A replay of the first response counts as new.
    replayed: bool = False


@retry_on_conflict
def register(
    service: Service,
    caller: Caller,
    retry: Retry,
    name: str,
    public: bool,
    token: str | None = None,
    external_id: str | None = None,
) -> Registered:
    """Register a player. With an app's key, return the player who has this `external_id` if there is one."""
    callers.recheck_key(caller)
    idempotency.check_no_token(caller, token)
    app_id = caller.app.id if caller.app else None
    _check_may_be_public(app_id, public)
    if app_id and not external_id:
        reason = _("This is required with an app's key. Give your own id for this user.")
        raise InvalidInput("external_id", reason)
    # A session's usual `key_owner` is no secret, and the new token is derived from this one.
    owner = caller.token.text if retry.key and caller.token and caller.is_known else None
    request = idempotency.identify_request(retry, owner, token)
    # This is read before the record, or a concurrent duplicate could be saved between the two.
    known = players.find_by_external_id(service.db, app_id, external_id) if app_id and external_id else None
    if record := idempotency.find_record(service, request):
        player = find(service.db, str(record.player_id))
        player = player._replace(name=name, public=public) if retry.key else player
        shown = token or idempotency.new_token(request, "player", record.nonce)
        return Registered(player, shown, is_new=bool(retry.key), replayed=bool(retry.key))
    if known:
        return Registered(known, None, is_new=False)
    nonce = tokens.new_token()
    token = token or idempotency.new_token(request, "player", nonce)
    player = Player(tokens.new_id(), name, token_hash(token), app_id, external_id, public=int(public))
    record_writes = [request.build_insert(nonce, player_id=player.id)] if request else []
    service.db.write(players.add_writes(player, now()) + record_writes)
    return Registered(player, token, is_new=True)


def _check_may_be_public(app_id: str | None, public: bool | None) -> None:
    if app_id and public:
        raise InvalidInput("public", _("An app's players cannot be public. Leave this out."))


def find(db: Database, player_id: str) -> Player:
    player = players.find(db, player_id) if tokens.is_id(player_id) else None
    if player is None:
        raise ApiError(Code.NOT_FOUND, _NO_SUCH_PLAYER)
    return player


def find_authorized(service: Service, caller: Caller, player_id: str, allow_session: bool = False) -> Player:
    """Return the player, if the caller has their token or their app's key."""
    player = find(service.db, player_id)
    if not (caller.token and caller.token.hash == player.token_hash):
        caller.check_known()
        access.check_may_act_for(caller, player)
        if not allow_session:
            access.check_not_a_session(caller)
    return player


def find_visible(service: Service, caller: Caller, player_id: str) -> Player:
    player = find(service.db, player_id)
    access.check_may_see(caller, player)
    return player


def find_own(caller: Caller) -> Player:
    caller.check_known()
    if caller.player is None:
        raise NotAllowed(_("An app's key does not belong to a player. Send a player's token or a session."))
    return caller.player


def find_for_seat(service: Service, caller: Caller, player_id: str, field: str) -> Player:
    """Return the player that a request names in `field`, if the caller may seat them."""
    player = players.find(service.db, player_id)
    if player is None:
        raise InvalidInput(field, _NO_SUCH_PLAYER)
    access.check_may_act_for(caller, player)
    return player


@retry_on_conflict
def change(
    service: Service, caller: Caller, player_id: str, name: str | None = None, public: bool | None = None
) -> Player:
    player = find_authorized(service, caller, player_id)
    _check_may_be_public(player.app_id, public)
    players.change(service.db, player, name, public)
    return player._replace(name=name or player.name, public=player.public if public is None else public)


@retry_on_conflict
def change_as_operator(
    db: Database, player_id: str, name: str | None = None, public: bool | None = None
) -> None:
    players.change(db, find(db, player_id), name, public)


@retry_on_conflict
def replace_token(service: Service, caller: Caller, player_id: str, wanted: str | None) -> tuple[Player, str]:
    player = find_authorized(service, caller, player_id)
    new = wanted or tokens.new_token()
    if token_hash(new) != player.token_hash and callers.is_taken(service, new):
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
    erased, rewritten = erasure.erase(Change(stored.game, now()), player_id, history)
    if not rewritten:  # A concurrent duplicate request has already done it.
        return
    extra_writes = erasure_writes(game_id, player_id, rewritten)
    commit(service, stored.game, erased, stored.hashes, extra_writes=extra_writes)
