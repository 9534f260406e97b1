"""Creating a game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kockapoker.play import access, callers, idempotency, players, queries, tokens
from kockapoker.play.app_users import AppUsers
from kockapoker.play.bot_turns import with_bot_moves
from kockapoker.play.callers import Caller
from kockapoker.play.commit import Outcome, commit
from kockapoker.play.conflicts import retry_on_conflict
from kockapoker.play.idempotency import IdempotentRequest, Retry
from kockapoker.play.service import Service, now
from kockapoker.play.tokens import token_hash
from kockapoker.rules import fair, seating
from kockapoker.rules.events import Change
from kockapoker.rules.game import SERVER, Seat, Setup
from kockapoker.rules.seating import SeatSpec
from kockapoker.store import apps, invites
from kockapoker.store.apps import AppFields
from kockapoker.store.documents import TokenHashes


class GameSpec(NamedTuple):
    setup: Setup
    seats: Sequence[SeatSpec]
    open_seats: int
    app_fields: AppFields  # These are only stored for an app's game.
    seed_text: str | None = None  # This is set for a test game.
    own_token: str | None = None


class Secrets(NamedTuple):
    host: str
    seats: list[str | None]  # A guest has a token, while a bot or a registered player has none.
    invite_code: str | None


class Created(NamedTuple):
    outcome: Outcome
    secrets: Secrets
    is_new: bool  # A replay of the first response counts as new.


def begin(
    service: Service, setup: Setup, seats: Sequence[Seat], open_seats: int, seed_source: bytes = b""
) -> Change:
    """Create a game, and play the bots' turns until a person is to move. Only a test game uses the source."""
    if any(seat.bot == "optimal" for seat in seats):
        service.value_tables.get(setup.rules)  # Waiting for the table now is better than in mid-game.
    # Unlike the tokens, the seed is never derived from the caller's secret, or the caller would know it.
    seed = tokens.new_seed() if setup.dice_source == SERVER else None
    if setup.test:
        seed = fair.seed_from(seed_source)
    return with_bot_moves(service, seating.create(tokens.new_id(), seed, setup, seats, open_seats, now()))


@retry_on_conflict
def create(service: Service, caller: Caller, spec: GameSpec, retry: Retry) -> Created:
    callers.recheck_key(caller)
    access.check_not_a_session(caller)
    idempotency.check_no_token(caller, spec.own_token)
    owner = idempotency.key_owner(caller) if retry.key and caller.is_known else None
    request = idempotency.identify_request(retry, owner, spec.own_token)
    if record := idempotency.find_record(service, request):
        game = queries.game(service.db, str(record.game_id))
        if retry.key:
            game = queries.game_at_version(service.db, game, record.version or game.version)
        return Created(Outcome(game, bool(retry.key)), _secrets(spec, request, record.nonce), bool(retry.key))

    rules, recording = service.catalogue.for_new_game(spec.setup.rules)
    setup, app = replace(spec.setup, rules=rules), caller.app
    users = AppUsers(service.db, app)
    specs = [_resolve_player(service, caller, seat, index, users) for index, seat in enumerate(spec.seats)]
    seats = seating.initial_seats(setup, specs, spec.open_seats)
    change = begin(service, setup, seats, spec.open_seats, (spec.seed_text or "").encode())
    game, nonce = change.game, tokens.new_token()
    secrets = _secrets(spec, request, nonce)
    guests = {token_hash(token): number for number, token in enumerate(secrets.seats, 1) if token}
    invite = secrets.invite_code and tokens.invite_hash(game.id, secrets.invite_code)
    app_seats = [seat.number for seat in seats if app and seat.player_id]
    hashes = TokenHashes(
        token_hash(secrets.host), guests, [*guests.values()], invite, app.id if app else None, app_seats
    )
    extra_writes = [request.build_insert(nonce, game_id=game.id, version=game.version)] if request else []
    if secrets.invite_code:
        extra_writes.append(invites.add_write(tokens.invite_hash("", secrets.invite_code), game.id))
    extra_writes += [apps.app_fields_write(app.id, game, spec.app_fields)] if app else []
    outcome = commit(
        service, None, change, hashes, first_writes=recording + users.writes(), extra_writes=extra_writes
    )
    return Created(outcome, secrets, is_new=True)


def _secrets(spec: GameSpec, request: IdempotentRequest | None, nonce: str) -> Secrets:
    new_token = partial(idempotency.new_token, request, nonce=nonce)
    return Secrets(
        spec.own_token or new_token("host"),
        [new_token(f"seat {n}") if seat.is_guest else None for n, seat in enumerate(spec.seats, 1)],
        tokens.as_invite_code(new_token("invite")) if spec.open_seats else None,
    )


def _resolve_player(
    service: Service, caller: Caller, seat: SeatSpec, index: int, users: AppUsers
) -> SeatSpec:
    """Resolve a registered player's seat, checking permission. The name defaults to the player's own."""
    if seat.external_id:
        player = users.find_or_add(seat.external_id, seat.name, f"players.{index}.")
    elif seat.player_id:
        caller.check_known()
        player = players.find_for_seat(service, caller, seat.player_id, f"players.{index}.player_id")
        access.check_may_take_seat(player, caller.app.id if caller.app else None)
    else:
        return seat
    return seat._replace(name=seat.name or player.name, player_id=player.id)
