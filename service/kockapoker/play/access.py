"""Who is calling, and what they may do. Every right is decided here."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play.service import Service
from kockapoker.play.tokens import is_app_key, token_hash
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.game import Game, Status
from kockapoker.rules.text import _
from kockapoker.store import players
from kockapoker.store.apps import AppRecord
from kockapoker.store.documents import TokenHashes
from kockapoker.store.games import StoredGame
from kockapoker.store.players import Player


class Caller(NamedTuple):
    """`seats` and `is_host` are the caller's rights in one game."""

    seats: Collection[int] = ()
    is_host: bool = False
    player: Player | None = None
    app: AppRecord | None = None
    excluded_seats: Collection[int] = ()  # for a host token: the seats of an app's players


def missing_token() -> ApiError:
    return ApiError(Code.TOKEN_REQUIRED, _("Send your token in the header Authorization: Bearer TOKEN."))


def unknown_token() -> ApiError:
    return ApiError(
        Code.TOKEN_INVALID,
        _("This token opens nothing here. Use the one that you got on creating, joining or registering."),
    )


def token_in_use() -> ApiError:
    return InvalidInput({"token": [_("This token is in use. Make a new random one.")]})


def identify(service: Service, token: str, stored: StoredGame | None = None) -> Caller | None:
    """Without a game, only a player's token and an app's key are known."""
    hashed = token_hash(token)
    if stored and hashed == stored.hashes.host:
        return Caller(stored.hashes.hosted, is_host=True, excluded_seats=stored.hashes.app_seats)
    if stored and hashed in stored.hashes.seats:
        return Caller([stored.hashes.seats[hashed]])
    if app := service.app_keys.find(token):
        if stored and stored.hashes.app == app.id:
            return Caller([*stored.hashes.hosted, *stored.hashes.app_seats], is_host=True, app=app)
        return Caller(app=app)
    if player := players.find_by_token(service.db, hashed):
        seats = stored.game.seats if stored else ()
        return Caller([seat.number for seat in seats if seat.player_id == player.id], player=player)
    return None


def authenticate(service: Service, token: str | None, stored: StoredGame | None = None) -> Caller:
    if token is None:
        raise missing_token()
    if caller := identify(service, token, stored):
        return caller
    if token.lower().startswith("bearer "):
        raise ApiError(Code.TOKEN_INVALID, _("The word Bearer came twice. In /docs, paste the token alone."))
    if is_app_key(token):
        detail = _("No app has this key. It was replaced or removed, or made for another database.")
        raise ApiError(Code.TOKEN_INVALID, detail)
    raise unknown_token()


def app_of(service: Service, token: str) -> AppRecord:
    if app := authenticate(service, token).app:
        return app
    raise ApiError(Code.NOT_ALLOWED, _("This is for apps. Send an app's key as the token."))


def app_for_creation(service: Service, token: str | None) -> AppRecord | None:
    """The database is asked anew: an app that has just been removed must leave nothing behind."""
    app = service.app_keys.find(token, fresh=True)
    if app is None and is_app_key(token):
        authenticate(service, token)  # unless it is a token that a player chose
    return app


def check_may_act_for(caller: Caller, player: Player) -> None:
    if caller.app and caller.app.id != player.app_id:
        raise ApiError(Code.NOT_ALLOWED, _("This player is not your app's. Register your own with your key."))
    if not (caller.app or (caller.player and caller.player.id == player.id)):
        raise ApiError(Code.NOT_ALLOWED, _("This token is another player's. Use this player's own."))


def check_may_take_seat(player: Player, app_id: str | None) -> None:
    """`app_id` is the game's."""
    if player.app_id not in (None, app_id):
        raise ApiError(Code.NOT_ALLOWED, _("An app's player sits only in games that the app has created."))


def check_app_owns_game(caller: Caller) -> None:
    if caller.app and not caller.is_host:
        raise ApiError(Code.NOT_ALLOWED, _("This game is not your app's. Create your own with your key."))


def check_seated(game: Game, caller: Caller) -> None:
    check_app_owns_game(caller)
    if not (caller.seats or caller.is_host):
        raise ApiError(Code.NOT_ALLOWED, _("You hold no seat in this game. Join it first."))


def check_host(game: Game, caller: Caller) -> None:
    check_app_owns_game(caller)
    if not caller.is_host:
        raise ApiError(Code.NOT_ALLOWED, _("Only the host may do this. Use the host token."))


def check_may_move(seat: int | None, game: Game, caller: Caller) -> None:
    """An app has to name the seat, or one user's click could play another's turn."""
    check_seated(game, caller)
    if caller.app and seat is None:
        raise InvalidInput({"seat": [_("With an app's key, name the seat that this move is for.")]})


def movable_seats(caller: Caller, seat: int | None) -> Collection[int]:
    return caller.seats if seat is None else {seat}.intersection(caller.seats)


def check_holds_seat(caller: Caller, seat: int) -> None:
    if seat not in caller.seats:
        raise ApiError(Code.NOT_ALLOWED, _("Seat {seat} is not yours. Use that seat's token.", seat=seat))


def check_may_revise(caller: Caller, seat: int) -> None:
    """A host token outlives its app's key, so it has no say over that app's players."""
    if not caller.is_host or seat in caller.excluded_seats:
        check_holds_seat(caller, seat)


def check_may_vacate(seat: int, game: Game, caller: Caller) -> None:
    game.seat(seat)
    if not (caller.is_host and game.status == Status.WAITING):
        check_holds_seat(caller, seat)


def check_may_rematch(game: Game, caller: Caller) -> None:
    check_seated(game, caller)
    if not caller.is_host and all(game.seat(seat).resigned for seat in caller.seats):
        raise ApiError(
            Code.NOT_ALLOWED, _("A seat that resigned has no place in a rematch. Create a new game.")
        )


def restrict_to_seats(hashes: TokenHashes, seats: Collection[int]) -> TokenHashes:
    """A seat that was given up takes its token, and the host's and the app's rights to it, extra_writes."""
    return replace(
        hashes,
        seats={hashed: seat for hashed, seat in hashes.seats.items() if seat in seats},
        hosted=[seat for seat in hashes.hosted if seat in seats],
        app_seats=[seat for seat in hashes.app_seats if seat in seats],
    )
