"""The moves whose rules have changed, as versions 1.0.0 to 1.2.0 made them. Only `verify` replays these."""

from kockapoker.rules import endings, moves, seating
from kockapoker.rules.event_types import Event, Finished, Resigned, ResignReason
from kockapoker.rules.events import Change


def replay_move(change: Change, event: Event) -> Change:
    """Return the move that begins with this event. Raise ValueError if there was no such move."""
    game = change.game
    game.check_not_over()
    is_overdue = game.deadline is not None and game.deadline <= change.at
    if event["type"] == "resigned":
        seating.leave(change, event["seat"])  # This raises if the seat may not resign.
        return _resign(change, event["seat"], event["reason"])
    if event["type"] == "timed_out" and is_overdue:
        number, change = game.current_turn().seat, moves.finish_overdue_turn(change)
        resigns = moves.has_too_many_timeouts(change.game, number)
        return _resign(change, number, "timed_out") if resigns else change
    if event["type"] == "abandoned":
        found_nobody = is_overdue and not (game.turn or game.setup.fill_with)
        return endings.abandon(change, "no_humans" if found_nobody else "host")
    raise ValueError


def _resign(change: Change, number: int, reason: ResignReason) -> Change:
    change = change.then(Resigned(type="resigned", seat=number, reason=reason))
    if all(seat.bot or seat.resigned for seat in change.game.seats):
        return endings.abandon(change, "no_humans")
    remaining = [seat.number for seat in change.game.seats if not seat.resigned]
    if change.game.setup.win_by_forfeit and len(remaining) == 1:
        return change.then(Finished(type="finished", winners=remaining, forfeited=True))
    return endings.finish_if_done(change)
