"""Each seat's probability of finishing first. Seats are independent, so their probabilities multiply."""

from collections.abc import Mapping, Sequence

import numpy as np

from kockapoker.documents.coach import PlayerOddsJson, TurnOddsJson
from kockapoker.rules.event_types import Event
from kockapoker.rules.game import Game, Seat
from kockapoker.rules.sheet import Sheet
from kockapoker.solver.advice import DECIMALS, Position, position_of
from kockapoker.solver.distributions import Distributions
from kockapoker.solver.rolling import Floats

_START = Position(frozenset())


def odds(distributions: Distributions, game: Game) -> list[PlayerOddsJson]:
    def position(seat: Seat) -> Position:
        turn, rules = game.turn, game.rules
        if turn and turn.seat == seat.number:
            return position_of(rules, seat.sheet, turn.dice, rules.rolls_per_turn - turn.rolls)
        return Position(frozenset(seat.sheet))

    playing = [seat for seat in game.seats if not seat.resigned]
    totals = {seat.number: _totals(distributions, seat.sheet, position(seat)) for seat in playing}
    wins = _wins(totals)
    return [
        {
            "seat": seat.number,
            "expected_total": float(game.total(seat))
            if seat.resigned or game.forfeited
            else _mean(totals[seat.number]),
            "win": wins.get(seat.number, 0.0),
        }
        for seat in game.seats
    ]


def odds_by_turn(distributions: Distributions, game: Game, events: Sequence[Event]) -> list[TurnOddsJson]:
    """Return the odds at the start and after each turn of a finished game with the server's dice."""
    sheets: dict[int, dict[str, int]] = {seat.number: {} for seat in game.seats}
    start = next(event for event in events if event["type"] == "started")
    totals = {seat: _totals(distributions, {}, _START) for seat in start["seats"]}

    def point(turn: int) -> TurnOddsJson:
        wins = _wins(totals)
        return {"turn": turn, "win": {str(seat): wins.get(seat, 0.0) for seat in sheets}}

    points = [point(0)]
    for event in events[start["seq"] :]:
        if event["type"] == "joined":
            totals[event["seat"]] = _totals(distributions, {}, _START)
        elif event["type"] == "resigned":
            del totals[event["seat"]]
        elif event["type"] == "scored":
            sheet = sheets[event["seat"]]
            sheet[event["category"]] = event["points"]
            totals[event["seat"]] = _totals(distributions, sheet, Position(frozenset(sheet)))
            points.append(point(event["turn"]))
    # A resignation after the last turn may have ended the game.
    return [*points[:-1], point(points[-1]["turn"])]


def percentile(distributions: Distributions, total: int) -> float:
    """Return the percentage of the coach's own games that end below this total."""
    return round(100 * float(distributions.of(_START)[:total].sum()), DECIMALS)


def _totals(distributions: Distributions, sheet: Sheet, position: Position) -> Floats:
    """Return the probability of each final total."""
    to_come, so_far = distributions.of(position), sum(sheet.values())
    totals = np.zeros_like(distributions.of(_START))
    totals[so_far : so_far + len(to_come)] = to_come
    return totals


def _mean(totals: Floats) -> float:
    return round(float(totals @ np.arange(len(totals))), DECIMALS)


def _wins(totals: Mapping[int, Floats]) -> dict[int, float]:
    """Return each seat's probability that no other seat has a higher total."""
    exactly = np.array(list(totals.values()))
    at_most = exactly.cumsum(axis=1)
    own_share = np.divide(exactly, at_most, out=np.zeros_like(exactly), where=at_most > 0)
    wins = (own_share * at_most.prod(axis=0)).sum(axis=1)
    return dict(zip(totals, wins.round(DECIMALS).tolist(), strict=True))
