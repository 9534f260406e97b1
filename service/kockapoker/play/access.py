"""Authorisation: the permission checks for games, seats and players."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play.callers import Caller
from kockapoker.play.service import Service
from kockapoker.rules.errors import ApiError, Code, InvalidInput
from kockapoker.rules.game import Game, Status
from kockapoker.rules.text import _
from kockapoker.store import players
from kockapoker.store.documents import TokenHashes
from kockapoker.store.players import Player


class Mover(NamedTuple):
    """The player whom a roll or a score is for, if the request names one."""

    seat: int | None = None
    external_id: str | None = None


def check_not_a_session(caller: Caller) -> None:
    if caller.session_id:
        detail = _("A session may only play. Use the player's own token, or their app's key.")
        raise ApiError(Code.NOT_ALLOWED, detail)


def check_not_matched(game: Game) -> None:
    if game.setup.is_matched:
        raise ApiError(Code.NOT_ALLOWED, _("This game comes from matchmaking. Ask matchmaking for a game."))


def check_may_act_for(caller: Caller, player: Player) -> None:
    if caller.app and caller.app.id != player.app_id:
        raise ApiError(
            Code.NOT_ALLOWED,
            _("This player does not belong to your app. Register your own players with your key."),
        )
    if not (caller.app or (caller.player and caller.player.id == player.id)):
        raise ApiError(Code.NOT_ALLOWED, _("This token belongs to another player. Use this player's token."))


def check_may_take_seat(player: Player, app_id: str | None) -> None:
    """Refuse to seat an app's player outside that app. `app_id` is the app that owns the game."""
    if player.app_id not in (None, app_id):
        raise ApiError(
            Code.NOT_ALLOWED,
            _("An app's player can only play in that app's games. Choose a game that the app created."),
        )


def check_app_owns_game(caller: Caller) -> None:
    if caller.app and not caller.is_host:
        raise ApiError(
            Code.NOT_ALLOWED, _("This game does not belong to your app. Create your own game with your key.")
        )


def check_seated(game: Game, caller: Caller) -> None:
    check_app_owns_game(caller)
    if not (caller.seats or caller.is_host):
        raise ApiError(Code.NOT_ALLOWED, _("You have no seat in this game. Join it first."))


def check_host(game: Game, caller: Caller) -> None:
    check_app_owns_game(caller)
    if not caller.is_host:
        raise ApiError(Code.NOT_ALLOWED, _("Only the host may do this. Use the host token."))


def check_may_abandon(game: Game, caller: Caller) -> None:
    check_host(game, caller)
    if game.setup.is_among_strangers and game.status == Status.PLAYING and not caller.app:
        raise ApiError(Code.NOT_ALLOWED, _("A public game cannot be abandoned during play. Resign instead."))


def check_may_start(game: Game, caller: Caller) -> None:
    check_not_matched(game)
    check_host(game, caller)


def check_may_move(mover: Mover, game: Game, caller: Caller) -> None:
    """Require a seat in the game.

    An app must name the seat, or one user's click could play another's turn.
    """
    check_seated(game, caller)
    if caller.app and mover == Mover():
        reason = _("With an app's key, send the 'seat' or the 'player_external_id' that this move is for.")
        raise InvalidInput({"seat": [reason]})


def movable_seats(service: Service, mover: Mover, game: Game, caller: Caller) -> Collection[int]:
    """Return the caller's seats, narrowed to the one that the request names."""
    if mover.external_id is None:
        return caller.seats if mover.seat is None else {mover.seat}.intersection(caller.seats)
    player = caller.app and players.find_by_external_id(service.db, caller.app.id, mover.external_id)
    if seats := [seat.number for seat in game.seats if player and seat.player_id == player.id]:
        return seats
    raise ApiError(Code.NOT_ALLOWED, _("This user has no seat in this game. Let them join it first."))


def check_may_choose_dice(game: Game, caller: Caller) -> None:
    """Keep an app's users from choosing their dice, since its test games may count for its standings."""
    if game.setup.test and caller.is_in_app_game and not caller.app:
        raise ApiError(Code.NOT_ALLOWED, _("In an app's test game, only the app may do this. Use its key."))


def check_may_autoplay(game: Game, caller: Caller) -> None:
    check_host(game, caller)
    if not game.setup.test:
        raise ApiError(Code.NOT_ALLOWED, _("This only works in a test game. Create a game with a seed."))
    check_may_choose_dice(game, caller)


def check_holds_seat(caller: Caller, seat: int) -> None:
    if seat not in caller.seats:
        raise ApiError(Code.NOT_ALLOWED, _("Seat {seat} is not yours. Use that seat's token.", seat=seat))


def check_may_revise(caller: Caller, seat: int) -> None:
    """Allow the seat's owner and the host to revise a turn.

    A host token stays valid after its app's key is rotated, so it has no rights over that app's players.
    """
    if not caller.is_host or seat in caller.excluded_seats:
        check_holds_seat(caller, seat)


def check_may_vacate(seat: int, game: Game, caller: Caller) -> None:
    game.seat(seat)
    if not (caller.is_host and game.status == Status.WAITING):
        check_holds_seat(caller, seat)


def check_may_rematch(game: Game, caller: Caller) -> None:
    check_seated(game, caller)
    check_not_matched(game)
    check_may_choose_dice(game, caller)
    if not game.setup.allow_rematch:
        check_host(game, caller)


def restrict_to_seats(hashes: TokenHashes, seats: Collection[int]) -> TokenHashes:
    """Return the hashes with only these seats. Other seats lose their token, and host and app rights."""
    return replace(
        hashes,
        seats={hashed: seat for hashed, seat in hashes.seats.items() if seat in seats},
        hosted=[seat for seat in hashes.hosted if seat in seats],
        app_seats=[seat for seat in hashes.app_seats if seat in seats],
    )
