"""Authorisation: the permission checks for games, seats and players."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from kockapoker.play.callers import Caller
from kockapoker.play.errors import ONLY_FOR_APPS
from kockapoker.play.service import Service
from kockapoker.rules.errors import InvalidInput, NotAllowed
from kockapoker.rules.game import Game, Status
from kockapoker.rules.text import _
from kockapoker.store import players
from kockapoker.store.apps import AppRecord
from kockapoker.store.documents import TokenHashes
from kockapoker.store.games import StoredGame
from kockapoker.store.players import Player


class Mover(NamedTuple):
    """The player whom a roll or a score is for, if the request names one."""

    seat: int | None = None
    external_id: str | None = None


class Rights(NamedTuple):
    """What a caller may do in one game."""

    seats: Collection[int]
    is_host: bool = False
    app: AppRecord | None = None
    excluded_seats: Collection[int] = ()  # A host token may not change the seats of an app's players.
    is_in_app_game: bool = False


def find_rights(stored: StoredGame, caller: Caller) -> Rights | None:
    """Return the caller's rights, or None if their token is missing or not valid in this game."""
    hashes, hashed = stored.hashes, caller.token and caller.token.hash
    is_in_app_game = bool(hashes.app)
    if hashed == hashes.host:
        return Rights(hashes.hosted, True, None, hashes.app_seats, is_in_app_game)
    if hashed and (held := hashes.seat_of(hashed)):
        return Rights([held], is_in_app_game=is_in_app_game)
    if caller.app:
        is_own = hashes.app == caller.app.id
        return Rights([*hashes.hosted, *hashes.app_seats] if is_own else [], is_own, caller.app)
    if player := caller.player:
        seats = [seat.number for seat in stored.game.seats if seat.player_id == player.id]
        return Rights(seats, is_in_app_game=is_in_app_game)
    return None


def rights_in(stored: StoredGame, caller: Caller) -> Rights:
    if rights := find_rights(stored, caller):
        return rights
    raise caller.refusal()


def check_not_a_session(caller: Caller) -> None:
    if caller.is_session:
        detail = _("A session may only play. Use the player's own token, or their app's key.")
        raise NotAllowed(detail)


def check_not_matched(game: Game) -> None:
    if game.setup.is_matched:
        raise NotAllowed(_("This game comes from matchmaking. Ask matchmaking for a game."))


def check_may_act_for(caller: Caller, player: Player) -> None:
    if caller.app and caller.app.id != player.app_id:
        raise NotAllowed(
            _("This player does not belong to your app. Register your own players with your key.")
        )
    if not (caller.app or (caller.player and caller.player.id == player.id)):
        raise NotAllowed(_("This token belongs to another player. Use this player's token."))


def check_may_see(caller: Caller, player: Player) -> None:
    """Show a private player only to themselves, their app and that app's other players."""
    if player.public:
        return
    caller.check_known()
    is_self = caller.player and caller.player.id == player.id
    if not (is_self or (player.app_id and caller.app_id == player.app_id)):
        raise NotAllowed(_("This player is private. Use their own token."))


def check_may_take_seat(player: Player, app_id: str | None) -> None:
    """Refuse to seat an app's player outside that app. `app_id` is the app that owns the game."""
    if player.app_id not in (None, app_id):
        raise NotAllowed(
            _("An app's player can only play in that app's games. Choose a game that the app created.")
        )


def check_app_owns_game(rights: Rights) -> None:
    if rights.app and not rights.is_host:
        raise NotAllowed(_("This game does not belong to your app. Create your own game with your key."))


def check_seated(game: Game, rights: Rights) -> None:
    check_app_owns_game(rights)
    if not (rights.seats or rights.is_host):
        raise NotAllowed(_("You have no seat in this game. Join it first."))


def check_host(game: Game, rights: Rights) -> None:
    check_app_owns_game(rights)
    if not rights.is_host:
        raise NotAllowed(_("Only the host may do this. Use the host token."))


def check_may_abandon(game: Game, rights: Rights) -> None:
    check_host(game, rights)
    if game.setup.is_among_strangers and game.status == Status.PLAYING and not rights.app:
        raise NotAllowed(_("A public game cannot be abandoned during play. Resign instead."))


def check_may_start(game: Game, rights: Rights) -> None:
    check_not_matched(game)
    check_host(game, rights)


def check_may_move(mover: Mover, game: Game, rights: Rights) -> None:
    """Require a seat in the game.

    An app must name the seat, or one user's click could play another's turn.
    """
    check_seated(game, rights)
    if rights.app and mover == Mover():
        reason = _("With an app's key, send the 'seat' or the 'player_external_id' that this move is for.")
        raise InvalidInput("seat", reason)


def movable_seats(service: Service, mover: Mover, game: Game, rights: Rights) -> Collection[int]:
    """Return the caller's seats, narrowed to the one that the request names."""
    if mover.external_id is None:
        return rights.seats if mover.seat is None else {mover.seat}.intersection(rights.seats)
    player = rights.app and players.find_by_external_id(service.db, rights.app.id, mover.external_id)
    if seats := [seat.number for seat in game.seats if player and seat.player_id == player.id]:
        return seats
    raise NotAllowed(_("This user has no seat in this game. Let them join it first."))


def check_may_choose_dice(game: Game, rights: Rights) -> None:
    """Keep an app's users from choosing their dice, since its test games may count for its standings."""
    if game.setup.test and rights.is_in_app_game and not rights.app:
        raise NotAllowed(_("In an app's test game, only the app may do this. Use its key."))


def check_may_autoplay(game: Game, rights: Rights) -> None:
    check_host(game, rights)
    if not game.setup.test:
        raise NotAllowed(_("This only works in a test game. Create a game with a seed."))
    check_may_choose_dice(game, rights)


def check_holds_seat(rights: Rights, seat: int) -> None:
    if seat not in rights.seats:
        raise NotAllowed(_("Seat {seat} is not yours. Use that seat's token.", seat=seat))


def check_may_revise(rights: Rights, seat: int) -> None:
    """Allow the seat's owner and the host to revise a turn.

    A host token stays valid after its app's key is rotated, so it has no rights over that app's players.
    """
    if not rights.is_host or seat in rights.excluded_seats:
        check_holds_seat(rights, seat)


def check_may_vacate(seat: int, game: Game, rights: Rights) -> None:
    game.seat(seat)
    if not (rights.is_host and game.status == Status.WAITING):
        check_holds_seat(rights, seat)


def may_seat_latecomer(game: Game, rights: Rights) -> bool:
    """Return whether this is the host token of a game that is played on the host's device alone."""
    people = (seat.number for seat in game.seats if not seat.bot)
    return rights.is_host and not rights.app and all(number in rights.seats for number in people)


def check_is_own_app(game: Game, rights: Rights) -> None:
    check_app_owns_game(rights)
    if not rights.app:
        raise NotAllowed(ONLY_FOR_APPS)


def check_may_rename(seat: int, game: Game, rights: Rights) -> None:
    game.seat(seat)
    check_holds_seat(rights, seat)


def check_may_rematch(game: Game, rights: Rights) -> None:
    check_seated(game, rights)
    check_not_matched(game)
    check_may_choose_dice(game, rights)
    if not game.setup.allow_rematch:
        check_host(game, rights)


def restrict_to_seats(hashes: TokenHashes, seats: Collection[int]) -> TokenHashes:
    """Return the hashes with only these seats. Other seats lose their token, and host and app rights."""
    return replace(
        hashes,
        seats={hashed: seat for hashed, seat in hashes.seats.items() if seat in seats},
        recovered={hashed: seat for hashed, seat in hashes.recovered.items() if seat in seats},
        hosted=[seat for seat in hashes.hosted if seat in seats],
        app_seats=[seat for seat in hashes.app_seats if seat in seats],
    )
