"""Joining a game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play import access, callers, players, queries, tokens
from kockapoker.play.app_users import AppUsers
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules import history, seating
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC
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
    player: Player | None = None
    token: str | None = None
    may_number_name: bool = False  # If true, a name that is taken becomes "Anna (2)" instead of an error.
    registration: Sequence[Write] = ()  # This registers an app's new user.


class Joined(NamedTuple):
    outcome: Outcome
    seat: int
    token: str | None
    is_new: bool


@retry_on_conflict
def join(
    service: Service,
    game_id: str,
    bearer: str | None,
    spec: JoinSpec,
    invite_code: str | None,
) -> Joined:
    """Seat a player or a guest. A caller who already has a seat needs no invite code."""
    stored = queries.for_change(service.db, game_id)
    game = stored.game
    caller = callers.authenticate(service, bearer, stored) if bearer or spec.player_id else Caller()
    access.check_app_owns_game(caller)
    access.check_not_matched(game)
    joiner = identify_joiner(service, caller, spec)
    if joiner.player:
        access.check_may_take_seat(joiner.player, stored.hashes.app)
    if held := seat_of(joiner, stored):
        return Joined(Outcome(game), held, joiner.token, is_new=False)
    if joiner.token and callers.identify(service, joiner.token, stored):
        raise callers.token_in_use()
    _name_of(joiner)  # A missing name is reported before a wrong invite code.
    if not (caller.app and joiner.player):
        _check_invite(stored, invite_code)
    change, hashes = take_seat(Change(game, now()), stored.hashes, joiner)
    outcome = commit(service, game, change, hashes, first_writes=joiner.registration)
    return Joined(outcome, game.open_seats[0], joiner.token, is_new=True)


def identify_joiner(service: Service, caller: Caller, spec: JoinSpec) -> Joiner:
    """Return the player whom the request names or who sent it, or else a guest."""
    users, player = AppUsers(service.db, caller.app), caller.player
    if spec.player_id and spec.external_id:
        raise InvalidInput({"external_id": [players.ONE_ID_ONLY]})
    if spec.player_id:
        player = players.find_for_seat(service, caller, spec.player_id, "player_id")
    elif spec.external_id:
        player = users.find_or_add(spec.external_id, spec.name)
    if player is None:
        return Joiner(spec.name, token=spec.token or tokens.new_token())
    # A session cannot choose its name, or an app's users could pose as each other.
    name = player.name if caller.session_id else spec.name or player.name
    return Joiner(name, player, None, bool(spec.external_id or caller.session_id), users.writes())


def seat_of(joiner: Joiner, stored: StoredGame) -> int | None:
    if joiner.player:
        return next((seat.number for seat in stored.game.seats if seat.player_id == joiner.player.id), None)
    return stored.hashes.seats.get(token_hash(joiner.token or ""))


def take_seat(
    change: Change, hashes: TokenHashes, joiner: Joiner, wait_seconds: int | None = None
) -> tuple[Change, TokenHashes]:
    """Return the game with the joiner in its lowest open seat, and the hashes that let them move."""
    game, name, player = change.game, _name_of(joiner), joiner.player
    history.check_may_join(game)
    if joiner.may_number_name:
        name = free_name(name, (seat.name for seat in game.seats))
    change = seating.join(change, name, player.id if player else None, wait_seconds)
    if joiner.token:
        hashes = replace(hashes, seats=hashes.seats | {token_hash(joiner.token): game.open_seats[0]})
    elif player and player.app_id:
        hashes = replace(hashes, app_seats=[*hashes.app_seats, game.open_seats[0]])
    return change, hashes


def _name_of(joiner: Joiner) -> str:
    if joiner.name is None:
        raise InvalidInput({"name": [_("A guest needs a name. Send one, or send a player token.")]})
    return joiner.name


def _check_invite(stored: StoredGame, code: str | None) -> None:
    game, invite = stored.game, stored.hashes.invite
    # A game that never had an open seat has no code. The rules then report that it is full.
    if game.setup.visibility == PUBLIC or invite is None:
        return
    if code is None or tokens.invite_hash(game.id, code) != invite:
        raise ApiError(Code.WRONG_INVITE_CODE, _("The invite code is missing or wrong. Ask the host for it."))
