"""How a game ends. Nobody can take away another player's result by quitting or staying away."""

from kockapoker.rules.event_types import Abandoned, AbandonReason, Finished, Resigned, ResignReason
from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Seat, Status


def finish_if_done(change: Change) -> Change:
    game = change.game
    return change if game.turn else change.then(Finished(type="finished", winners=game.leaders()))


def resign(change: Change, number: int, reason: ResignReason) -> Change:
    """Resign a seat, unless it is the last person's, who wins instead."""
    if would_decline(change.game, number):
        reason = "erased" if reason == "erased" else "declined"
    elif winner := _forfeit_winner(change.game):
        return _forfeit(change, winner)
    change = change.then(Resigned(type="resigned", seat=number, reason=reason))
    game = change.game
    people = [seat for seat in game.seats if not (seat.bot or seat.resigned)]
    if game.is_pending_rematch and len(people) < 2:
        return abandon(change, "declined")
    if not people:
        return abandon(change, "no_humans")
    if game.setup.win_by_forfeit and _last_person(game):
        return end_early(change, "no_humans")
    return finish_if_done(change)


def would_decline(game: Game, number: int) -> bool:
    """Return whether leaving or timing out now would decline a rematch."""
    return bool(game.setup.rematch_of) and not game.seat(number).sheet


def end_early(change: Change, reason: AbandonReason = "host") -> Change:
    """Abandon the game, unless its last person has a win by forfeit."""
    change.game.check_not_over()
    winner = _forfeit_winner(change.game)
    return _forfeit(change, winner) if winner else abandon(change, reason)


def abandon(change: Change, reason: AbandonReason) -> Change:
    return change.then(Abandoned(type="abandoned", reason=reason))


def _last_person(game: Game) -> Seat | None:
    """Return the person who is left when every other seat has resigned."""
    remaining = [seat for seat in game.seats if not seat.resigned]
    is_last = game.status == Status.PLAYING and len(remaining) == 1 < len(game.seats)
    return remaining[0] if is_last and not remaining[0].bot else None


def _forfeit_winner(game: Game) -> Seat | None:
    """Return the last person, unless only the clock has played for them."""
    seat = _last_person(game)
    return seat if seat and (seat.has_played or not seat.sheet) else None


def _forfeit(change: Change, winner: Seat) -> Change:
    return change.then(Finished(type="finished", winners=[winner.number], forfeited=True))
