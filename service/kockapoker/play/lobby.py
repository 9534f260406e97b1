"""Joining a game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play import access, callers, idempotency, invites, players, queries, tokens
from kockapoker.play.access import Rights
from kockapoker.play.app_users import AppUsers
from kockapoker.play.bot_turns import with_bot_moves
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.idempotency import IdempotentRequest, Retry
from kockapoker.play.service import Service, now
from kockapoker.play.tokens import token_hash
from kockapoker.rules import history, seating
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game
from kockapoker.rules.names import free_name
from kockapoker.rules.text import _
from kockapoker.store.db.database import Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.games import StoredGame
from kockapoker.store.players import Player


class JoinSpec(NamedTuple):
    """The fields by which a request says who is joining."""

    name: str | None = None
    token: str | None = None
    player_id: str | None = None
    external_id: str | None = None


class Joiner(NamedTuple):
    """A registered player, or a guest with their seat token."""

    name: str | None
    request: IdempotentRequest | None
    nonce: str
    player: Player | None = None
    token: str | None = None
    may_number_name: bool = False  # If true, a name that is taken becomes "Anna (2)" instead of an error.
    registration: Sequence[Write] = ()  # This registers an app's new user.
    is_latecomer: bool = False

    def record_writes(self, game: Game, seat: int, took_seat: bool) -> list[Write]:
        response = {"game_id": game.id, "version": game.version, "seat": seat, "took_seat": int(took_seat)}
        return [self.request.build_insert(self.nonce, **response)] if self.request else []


class Joined(NamedTuple):
    outcome: Outcome
    seat: int
    token: str | None
    is_new: bool


@retry_on_conflict
def join(
    service: Service, caller: Caller, game_id: str, spec: JoinSpec, invite_code: str | None, retry: Retry
) -> Joined:
    """Seat a player or a guest. A caller who already has a seat needs no invite code."""
    # A guest may bring one token to several games, so here it takes a key to identify the request.
    request = idempotency.identify_request(retry, idempotency.key_owner(caller) or spec.token, None)
    stored = queries.for_change(service.db, game_id)
    game = stored.game
    rights = access.rights_in(stored, caller) if caller.token or spec.player_id else Rights([])
    access.check_app_owns_game(rights)
    if replayed := replay(service, caller, spec, request):
        return replayed
    access.check_not_matched(game)
    joiner = identify_joiner(service, caller, spec, request)
    if joiner.player:
        access.check_may_take_seat(joiner.player, stored.hashes.app)
    if held := seat_of(joiner, stored):
        return keep_seat(service, game, held, joiner)
    if spec.token and joiner.token and _is_taken(service, stored, spec.token):
        raise callers.token_in_use()
    _name_of(joiner)  # A missing name is reported before a wrong invite code.
    if joiner.token and seating.takes_latecomers(game) and access.may_seat_latecomer(game, rights):
        joiner = joiner._replace(is_latecomer=True)
    elif not (caller.app and joiner.player):
        invites.check_invite(stored, invite_code)
    return take_seat(service, game, Change(game, now()), stored.hashes, joiner)


def replay(
    service: Service, caller: Caller, spec: JoinSpec, request: IdempotentRequest | None
) -> Joined | None:
    """Return the first response for an Idempotency-Key, or a guest's seat in the game as it is now."""
    if not (request and (record := idempotency.find_record(service, request))):
        return None
    assert record.game_id
    assert record.seat
    stored = queries.for_change(service.db, record.game_id)
    token = _guest_token(spec, request, record.nonce) if _is_guest(caller, spec) else None
    if request.retry.key:
        game = queries.game_at_version(service.db, stored.game, record.version or stored.game.version)
        return Joined(Outcome(game, replayed=True), record.seat, token, bool(record.took_seat))
    if stored.hashes.seats.get(token_hash(request.secret)) != record.seat:  # The guest has left.
        raise callers.token_in_use()
    return Joined(Outcome(stored.game), record.seat, token, is_new=False)


def identify_joiner(
    service: Service, caller: Caller, spec: JoinSpec, request: IdempotentRequest | None
) -> Joiner:
    """Return the player whom the request names or who sent it, or else a guest."""
    users, player = AppUsers(service.db, caller.app), caller.player
    if spec.player_id and spec.external_id:
        raise InvalidInput("external_id", players.ONE_ID_ONLY)
    if spec.player_id:
        player = players.find_for_seat(service, caller, spec.player_id, "player_id")
    elif spec.external_id:
        player = users.find_or_add(spec.external_id, spec.name)
    if player is None:
        nonce = tokens.new_token()
        return Joiner(spec.name, request, nonce, token=_guest_token(spec, request, nonce))
    # An app's session cannot choose its name, or the app's users could pose as each other.
    name = player.name if caller.is_session and player.app_id else spec.name or player.name
    return Joiner(
        name, request, "", player, None, bool(spec.external_id or caller.is_session), users.writes()
    )


def _is_guest(caller: Caller, spec: JoinSpec) -> bool:
    return not (caller.player or spec.player_id or spec.external_id)


def _guest_token(spec: JoinSpec, request: IdempotentRequest | None, nonce: str) -> str:
    return spec.token or idempotency.new_token(request, "seat", nonce)


def _is_taken(service: Service, stored: StoredGame, token: str) -> bool:
    return token_hash(token) == stored.hashes.host or callers.is_taken(service, token)


def seat_of(joiner: Joiner, stored: StoredGame) -> int | None:
    if joiner.player:
        return next((seat.number for seat in stored.game.seats if seat.player_id == joiner.player.id), None)
    return stored.hashes.seat_of(token_hash(joiner.token or ""))


def keep_seat(service: Service, game: Game, seat: int, joiner: Joiner) -> Joined:
    """Return the seat that the joiner has already. A retry gets it too, even after the game has moved on."""
    if joiner.request:
        service.db.write(joiner.record_writes(game, seat, took_seat=False))
    return Joined(Outcome(game), seat, joiner.token, is_new=False)


def take_seat(
    service: Service,
    before: Game | None,
    change: Change,
    hashes: TokenHashes,
    joiner: Joiner,
    wait_seconds: int | None = None,
    extra_writes: Sequence[Write] = (),
) -> Joined:
    """Save the joiner in the lowest open seat. A latecomer gets a new seat, which the host moves for."""
    game, name, player = change.game, _name_of(joiner), joiner.player
    history.check_may_join(game)
    if joiner.may_number_name:
        name = free_name(name, (seat.name for seat in game.seats))
    if joiner.is_latecomer:
        change = seating.join_late(change, name)
        seat = change.game.seats[-1].number
        hashes = replace(hashes, hosted=[*hashes.hosted, seat])
    else:
        change = seating.join(change, name, player.id if player else None, wait_seconds)
        seat = game.open_seats[0]
    if joiner.token:
        hashes = replace(hashes, seats=hashes.seats | {token_hash(joiner.token): seat})
    elif player and player.app_id:
        hashes = replace(hashes, app_seats=[*hashes.app_seats, seat])
    change = with_bot_moves(service, change)  # The record needs the version of the response.
    writes = [*extra_writes, *joiner.record_writes(change.game, seat, took_seat=True)]
    outcome = commit(service, before, change, hashes, first_writes=joiner.registration, extra_writes=writes)
    return Joined(outcome, seat, joiner.token, is_new=True)


def _name_of(joiner: Joiner) -> str:
    if joiner.name is None:
        raise InvalidInput("name", _("A guest needs a name. Send one, or send a player token."))
    return joiner.name
