"""Creating a game, and joining one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play import access, queries, tokens
from kockapoker.play.commit import commit
from kockapoker.play.service import Service, now, retry_on_conflict
from kockapoker.play.tokens import token_hash
from kockapoker.rules import seating
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.events import Change
from kockapoker.rules.game import PUBLIC, SERVER, Game, Seat, Setup
from kockapoker.rules.seating import SeatSpec
from kockapoker.rules.text import _
from kockapoker.store.documents import TokenHashes
from kockapoker.store.games import Stored


class Created(NamedTuple):
    game: Game
    host_token: str
    seat_tokens: list[str | None]
    invite_code: str | None


class Joined(NamedTuple):
    game: Game
    seat: int
    token: str | None
    is_new: bool


def begin(service: Service, setup: Setup, seats: Sequence[Seat], open_seats: int) -> Change:
    if any(seat.bot == "optimal" for seat in seats):
        service.value_tables.get(setup.rules)  # better to wait now than in mid-game
    seed = tokens.new_seed() if setup.dice_source == SERVER else None
    return seating.create(tokens.new_id(), seed, setup, seats, open_seats, now())


@retry_on_conflict
def create(service: Service, setup: Setup, specs: Sequence[SeatSpec], open_seats: int) -> Created:
    seats = seating.first_seats(setup, specs, open_seats)
    change = begin(service, setup, seats, open_seats)
    host_token = tokens.new_token()
    seat_tokens = [None if seat.bot else tokens.new_token() for seat in seats]
    seat_hashes = {token_hash(token): number for number, token in enumerate(seat_tokens, 1) if token}
    invite_code = tokens.new_invite_code() if open_seats else None
    invite = invite_code and tokens.invite_hash(change.game.id, invite_code)
    hashes = TokenHashes(token_hash(host_token), seat_hashes, list(seat_hashes.values()), invite)
    return Created(commit(service, None, change, hashes), host_token, seat_tokens, invite_code)


@retry_on_conflict
def join(
    service: Service,
    game_id: str,
    bearer: str | None,
    invite_code: str | None = None,
    name: str | None = None,
    token: str | None = None,
) -> Joined:
    """As a registered player if `bearer` is a player's token, else as a guest, who may bring `token`."""
    stored = queries.for_change(service.db, game_id)
    game, hashes = stored.game, stored.hashes
    caller = access.identify(service.db, stored, bearer) if bearer else None
    if bearer and caller is None:
        raise access.unknown_token()
    player = caller.player if caller else None
    if caller and player:
        token, name, held = None, name or player.name, next(iter(caller.seats), None)
    else:
        token = token or tokens.new_token()
        held = hashes.seats.get(token_hash(token))
        if held is None and access.identify(service.db, stored, token):
            raise access.token_in_use()
    if held is not None:
        return Joined(game, held, token, is_new=False)
    if name is None:
        raise InvalidInput({"name": [_("A guest needs a name. Send one, or send a player token.")]})
    _check_invite(stored, invite_code)
    change = seating.join(Change(game, now()), name, player.id if player else None)
    seat = game.open_seats[0]
    if token:
        hashes = replace(hashes, seats=hashes.seats | {token_hash(token): seat})
    return Joined(commit(service, game, change, hashes), seat, token, is_new=True)


def _check_invite(stored: Stored, code: str | None) -> None:
    game, invite = stored.game, stored.hashes.invite
    # A game that never had an open seat has no code, and the rules say that it is full.
    if game.setup.visibility == PUBLIC or invite is None:
        return
    if code is None or tokens.invite_hash(game.id, code) != invite:
        raise ApiError(Code.WRONG_INVITE_CODE, _("The invite code is missing or wrong. Ask the host for it."))
