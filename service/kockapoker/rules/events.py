"""What each event does to a game. Live moves and replays both go through `apply`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from kockapoker.rules.game import Game, Seat, Setup, Status, Turn
from kockapoker.rules.rulesets import HouseRules, rules_for
from kockapoker.rules.sheet import JOKER_BONUS
from kockapoker.rules.times import later

Event = dict[str, Any]  # exactly as clients see it
Changed = dict[str, Any]  # the fields of `Game` that an event changes


@dataclass(frozen=True)
class Change:
    """A game, with the events that led to it from the stored one. They all happen at one moment."""

    game: Game
    at: str
    events: tuple[Event, ...] = ()

    def then(self, kind: str, **fields: object) -> "Change":
        event = {"seq": self.game.version + 1, "type": kind, "at": self.at, **fields}
        return Change(apply(self.game, event), self.at, (*self.events, event))


def begin(game_id: str, seed: str | None, created: Event) -> Game:
    """The game as its first event leaves it."""
    house_rules = created["house_rules"] and HouseRules(**created["house_rules"])
    rules = rules_for(created["ruleset"], house_rules)
    setup = Setup(rules, created["dice_source"], created["turn_seconds"], created["visibility"])
    seats = tuple(Seat(p["seat"], p["name"], p["player_id"], p["bot"]) for p in created["players"])
    first_open = seats[-1].number + 1 if seats else 1
    open_seats = tuple(range(first_open, first_open + created["open_seats"]))
    return Game(game_id, setup, seed, seats, open_seats, created["at"], created["at"], version=1)


def apply(game: Game, event: Event) -> Game:
    return replace(game, version=event["seq"], updated_at=event["at"], **_EFFECTS[event["type"]](game, event))


def replay(game_id: str, seed: str | None, events: Sequence[Event]) -> Game:
    return reduce(apply, events[1:], begin(game_id, seed, events[0]))


def _with_seat(game: Game, number: int, **fields: Any) -> tuple[Seat, ...]:
    return tuple(replace(seat, **fields) if seat.number == number else seat for seat in game.seats)


def _open_turn(game: Game, number: int, seat: Seat, at: str) -> Turn:
    seconds = game.setup.turn_seconds
    return Turn(number, len(seat.sheet) + 1, seat.number, later(at, seconds) if seconds else None)


def _next_turn(game: Game, seats: tuple[Seat, ...], at: str) -> Turn | None:
    ended = game.current_turn()
    waiting = [seat for seat in seats if not seat.resigned and not game.is_full(seat)]
    if not waiting:
        return None
    seat = next((seat for seat in waiting if seat.number > ended.seat), waiting[0])
    return _open_turn(game, ended.number + 1, seat, at)


def _joined(game: Game, event: Event) -> Changed:
    seats = (*game.seats, Seat(event["seat"], event["name"], event["player_id"]))
    return {
        "seats": tuple(sorted(seats, key=lambda seat: seat.number)),
        "open_seats": tuple(number for number in game.open_seats if number != event["seat"]),
    }


def _left(game: Game, event: Event) -> Changed:
    return {
        "seats": tuple(seat for seat in game.seats if seat.number != event["seat"]),
        "open_seats": tuple(sorted((*game.open_seats, event["seat"]))),
    }


def _started(game: Game, event: Event) -> Changed:
    return {
        "status": Status.PLAYING,
        "open_seats": (),
        "turn": _open_turn(game, 1, game.seats[0], event["at"]),
    }


def _rolled(game: Game, event: Event) -> Changed:
    turn = game.current_turn()
    return {"turn": replace(turn, dice=tuple(event["dice"]), rolls=turn.rolls + 1)}


def _scored(game: Game, event: Event) -> Changed:
    seat = game.seat(event["seat"])
    seats = _with_seat(
        game,
        seat.number,
        sheet={**seat.sheet, event["category"]: event["points"]},
        joker_points=event["bonuses"].get(JOKER_BONUS, 0),
        timeouts=seat.timeouts + 1 if game.current_turn().timed_out else 0,
    )
    return {"seats": seats, "turn": _next_turn(game, seats, event["at"])}


def _resigned(game: Game, event: Event) -> Changed:
    seats = _with_seat(game, event["seat"], resigned=True)
    if game.current_turn().seat != event["seat"]:
        return {"seats": seats}
    return {"seats": seats, "turn": _next_turn(game, seats, event["at"])}


def _undone(game: Game, event: Event) -> Changed:
    seat = game.seat(event["seat"])
    sheet = {category: paid for category, paid in seat.sheet.items() if category != event["category"]}
    seats = _with_seat(game, seat.number, sheet=sheet, joker_points=event["bonuses"].get(JOKER_BONUS, 0))
    return {
        "seats": seats,
        "status": Status.PLAYING,
        "turn": Turn(event["turn"], len(sheet) + 1, seat.number),
    }


def _erased(game: Game, event: Event) -> Changed:
    # The seat is null for a player who left before the start, and then nothing is renamed.
    return {"seats": _with_seat(game, event["seat"], name=event["name"], player_id=None, erased=True)}


_EFFECTS: dict[str, Callable[[Game, Event], Changed]] = {
    "joined": _joined,
    "left": _left,
    "started": _started,
    "rolled": _rolled,
    "scored": _scored,
    "timed_out": lambda game, event: {"turn": replace(game.current_turn(), timed_out=True)},
    "resigned": _resigned,
    "undone": _undone,
    "finished": lambda game, event: {"status": Status.FINISHED, "turn": None},
    "abandoned": lambda game, event: {"status": Status.ABANDONED, "turn": None, "open_seats": ()},
    "rematched": lambda game, event: {"rematch_id": event["rematch_id"]},
    "erased": _erased,
}
