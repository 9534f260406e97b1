"""A new game for the same table."""

from dataclasses import replace

from kockapoker.play import access, lobby, orders, queries
from kockapoker.play.access import Caller
from kockapoker.play.commit import commit
from kockapoker.play.orders import Order, Outcome
from kockapoker.play.service import Service, again_on_conflict, now
from kockapoker.rules import seating
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Seat
from kockapoker.rules.names import name_key
from kockapoker.rules.refusals import Code, Refusal
from kockapoker.rules.words import _
from kockapoker.store import players
from kockapoker.store.database import Database
from kockapoker.store.saving import game_writes


@again_on_conflict
def rematch(service: Service, order: Order) -> tuple[Outcome, bool]:
    """The new game, and whether this request is the one that made it."""
    db = service.db
    stored = orders.read(service, order)
    old = stored.game
    if old.rematch_id and order.retry and orders.is_repeat(service, order, stored):
        # The record stands in both games; the new one's tells which version was answered.
        new = queries.for_change(db, old.rematch_id, order.retry.key)
        first = queries.as_it_was(db, new.game, new.retry.version) if new.retry else new.game
        return Outcome(first, replayed=True), True
    orders.admit(service, order, stored, _permit)
    seats = seating.rematch_seats(old)
    if old.rematch_id:
        return Outcome(queries.game(db, old.rematch_id)), False
    change = lobby.begin(service, old.setup, _with_current_names(db, seats), 0)
    told = Change(old, now()).then("rematched", rematch_id=change.game.id)
    along = game_writes(db, old, told, stored.locks, order.retry)
    return Outcome(
        commit(service, None, change, replace(stored.locks, invite=None), order.retry, along)
    ), True


def _permit(game: Game, caller: Caller) -> None:
    access.check_seated(caller)
    if not caller.is_host and all(game.seat(seat).resigned for seat in caller.seats):
        raise Refusal(
            Code.NOT_ALLOWED, _("A seat that resigned has no place in a rematch. Create a new game.")
        )


def _with_current_names(db: Database, seats: list[Seat]) -> list[Seat]:
    """A renamed player sits down under the new name, unless somebody at the table has it."""
    for index, seat in enumerate(seats):
        player = players.find(db, seat.player_id) if seat.player_id else None
        taken = {name_key(other.name) for other in seats if other is not seat}
        if player and name_key(player.name) not in taken:
            seats[index] = replace(seat, name=player.name)
    return seats
