"""Joining a game."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play import access, players, queries, tokens
from kockapoker.play.access import Caller
from kockapoker.play.app_users import AppUsers
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules import history, seating
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC
from kockapoker.rules.names import free_name
from kockapoker.rules.text import _
from kockapoker.store.games import StoredGame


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
    before_guess: Callable[[], None],
    invite_code: str | None = None,
    name: str | None = None,
    token: str | None = None,
    player_id: str | None = None,
    external_id: str | None = None,
) -> Joined:
    """Seat the player named by `player_id`, `external_id` or `bearer`, or else a guest with their `token`.

    `before_guess` is called before an invite code is checked, and may raise to limit guessing. A caller who
    already has a seat needs no invite code.
    """
    stored = queries.for_change(service.db, game_id)
    game, hashes = stored.game, stored.hashes
    caller = access.authenticate(service, bearer, stored) if bearer or player_id else Caller()
    access.check_app_owns_game(caller)
    users, player = AppUsers(service.db, caller.app), caller.player
    if player_id and external_id:
        raise InvalidInput({"external_id": [players.ONE_ID_ONLY]})
    if player_id:
        player = players.find_for_seat(service, caller, player_id, "player_id")
    elif external_id:
        player = users.find_or_add(external_id, name)
    if player:
        access.check_may_take_seat(player, hashes.app)
        token, name = None, name or player.name
        held = next((seat.number for seat in game.seats if seat.player_id == player.id), None)
    else:
        token = token or tokens.new_token()
        held = hashes.seats.get(token_hash(token))
        if held is None and access.identify(service, token, stored):
            raise access.token_in_use()
    if held is not None:
        return Joined(Outcome(game), held, token, is_new=False)
    if name is None:
        raise InvalidInput({"name": [_("A guest needs a name. Send one, or send a player token.")]})
    if not (caller.app and player):
        _check_invite(stored, invite_code, before_guess)
    history.check_may_join(game)
    if external_id:
        name = free_name(name, (seat.name for seat in game.seats))
    change = seating.join(Change(game, now()), name, player.id if player else None)
    seat = game.open_seats[0]
    if token:
        hashes = replace(hashes, seats=hashes.seats | {token_hash(token): seat})
    elif player and player.app_id:
        hashes = replace(hashes, app_seats=[*hashes.app_seats, seat])
    return Joined(
        commit(service, game, change, hashes, first_writes=users.writes()), seat, token, is_new=True
    )


def _check_invite(stored: StoredGame, code: str | None, before_guess: Callable[[], None]) -> None:
    game, invite = stored.game, stored.hashes.invite
    # A game that never had an open seat has no code. The rules then report that it is full.
    if game.setup.visibility == PUBLIC or invite is None:
        return
    if code is not None:
        before_guess()
    if code is None or tokens.invite_hash(game.id, code) != invite:
        raise ApiError(Code.WRONG_INVITE_CODE, _("The invite code is missing or wrong. Ask the host for it."))
