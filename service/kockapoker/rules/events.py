"""Event sourcing: the effect of each event on a game. Live moves and replays both go through `apply`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, assert_never, cast

from kockapoker.rules.dice import as_dice
from kockapoker.rules.event_types import Corrected, Event, Joined, Scored, Undone
from kockapoker.rules.game import SETUP_OPTIONS, Game, Seat, Setup, Status, Turn, WrittenTurn
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.sheet import JOKER_BONUS
from kockapoker.rules.times import add_seconds

ChangedFields = dict[str, Any]  # This maps each field of `Game` that an event changes to its new value.


class Change(NamedTuple):
    """A new game state, with the events that led to it from the stored state. They share one timestamp."""

    game: Game
    at: str
    events: tuple[Event, ...] = ()

    def then(self, event: Event) -> "Change":
        event = cast(Event, {"seq": self.game.version + 1, "type": event["type"], "at": self.at, **event})
        return Change(apply(self.game, event), self.at, (*self.events, event))


def initial_state(game_id: str, seed: str | None, created: Event, rules: RuleSet) -> Game:
    """Return the game as it is after its `created` event."""
    if created["type"] != "created":
        raise ValueError("a game begins with its creation")
    options = {name: value for name, value in created.items() if name in SETUP_OPTIONS}
    setup = Setup.from_stored(rules, options)
    seats = tuple(Seat(p["seat"], p["name"], p["player_id"], p["bot"]) for p in created["players"])
    first_open = seats[-1].number + 1 if seats else 1
    open_seats = tuple(range(first_open, first_open + created["open_seats"]))
    return Game(game_id, setup, seed, seats, open_seats, created["at"], created["at"], version=1)


def apply(game: Game, event: Event) -> Game:
    changed = _effect(game, event)
    changed["version"], changed["updated_at"] = event["seq"], event["at"]
    return Game(**vars(game) | changed)  # This is quicker than `replace`, which goes field by field.


def replay(game_id: str, seed: str | None, events: Sequence[Event], rules: RuleSet) -> Game:
    return reduce(apply, events[1:], initial_state(game_id, seed, events[0], rules))


def _effect(game: Game, event: Event) -> ChangedFields:
    match event["type"]:
        case "rolled":
            turn = game.current_turn()
            return {"turn": replace(turn, dice=tuple(event["dice"]), rolls=turn.rolls + 1)}
        case "scored":
            return _scored(game, event)
        case "timed_out":
            return {"turn": replace(game.current_turn(), timed_out=True)}
        case "undone":
            return _undone(game, event)
        case "corrected":
            return _corrected(game, event)
        case "clock_changed":
            setup = replace(game.setup, turn_seconds=event["turn_seconds"], clock_waits=False)
            deadline = _deadline(setup, game.seat(game.turn.seat), event["at"]) if game.turn else None
            return {"setup": setup, "turn": game.turn and replace(game.turn, deadline=deadline)}
        case "joined":
            return _joined(game, event)
        case "left":
            seats = tuple(seat for seat in game.seats if seat.number != event["seat"])
            return {"seats": seats, "open_seats": tuple(sorted((*game.open_seats, event["seat"])))}
        case "started":
            turn = _open_turn(game, 1, game.seat(event["seats"][0]), event["at"])
            return {"status": Status.PLAYING, "open_seats": (), "turn": turn}
        case "resigned":
            seats, turn = _with_seat(game, event["seat"], resigned=True), game.current_turn()
            is_own_turn = turn.seat == event["seat"]
            return {"seats": seats, "turn": _next_turn(game, seats, event["at"]) if is_own_turn else turn}
        case "erased":
            return {"seats": _with_seat(game, event["seat"], name=event["name"], player_id=None, erased=True)}
        case "renamed":
            return {"seats": _with_seat(game, event["seat"], name=event["name"])}
        case "finished":
            return {"status": Status.FINISHED, "turn": None, "forfeited": event.get("forfeited", False)}
        case "abandoned":
            return {"status": Status.ABANDONED, "turn": None, "open_seats": ()}
        case "rematched":
            return {"rematch_id": event["rematch_id"]}
        case "seat_recovered" | "updated":
            return {}
        case "created":
            raise ValueError("a game is created once")
        case _:
            assert_never(event)


def _with_seat(game: Game, number: int | None, **fields: Any) -> tuple[Seat, ...]:
    return tuple(replace(seat, **fields) if seat.number == number else seat for seat in game.seats)


def _open_turn(game: Game, number: int, seat: Seat, at: str) -> Turn:
    return Turn(number, len(seat.sheet) + 1, seat.number, _deadline(game.setup, seat, at))


def _deadline(setup: Setup, seat: Seat, at: str) -> str | None:
    is_first_turn = not seat.sheet
    if not setup.turn_seconds or (is_first_turn and setup.clock_waits):
        return None
    return add_seconds(at, setup.turn_seconds + (setup.grace_seconds if is_first_turn else 0))


def _next_turn(game: Game, seats: tuple[Seat, ...], at: str) -> Turn | None:
    ended = game.current_turn()
    waiting = [seat for seat in seats if not seat.resigned and not game.is_full(seat)]
    if not waiting:
        return None
    seat = next((seat for seat in waiting if seat.number > ended.seat), waiting[0])
    return _open_turn(game, ended.number + 1, seat, at)


def _joined(game: Game, event: Joined) -> ChangedFields:
    seat = Seat(
        event["seat"],
        event["name"],
        event["player_id"],
        event.get("bot"),
        wait_until=event.get("wait_until"),
        is_latecomer=game.status == Status.PLAYING,
    )
    return {
        "seats": tuple(sorted((*game.seats, seat), key=lambda seat: seat.number)),
        "open_seats": tuple(number for number in game.open_seats if number != seat.number),
    }


def _scored(game: Game, event: Scored) -> ChangedFields:
    seat, timed_out = game.seat(event["seat"]), game.current_turn().timed_out
    written = WrittenTurn(
        event["turn"], seat.number, as_dice(event["dice"]), event["category"], event["points"], timed_out
    )
    seats = _with_seat(
        game,
        seat.number,
        sheet={**seat.sheet, event["category"]: event["points"]},
        joker_points=event["bonuses"].get(JOKER_BONUS, 0),
        timeouts=seat.timeouts + 1 if timed_out else 0,
    )
    return {"seats": seats, "turn": _next_turn(game, seats, event["at"]), "last_turn": written}


def _corrected(game: Game, event: Corrected) -> ChangedFields:
    joker_points, last = event["bonuses"].get(JOKER_BONUS, 0), game.last_turn
    if last and last.number == event["turn"]:
        last = replace(last, dice=as_dice(event["dice"]), category=event["category"])
    if last and last.seat == event["seat"]:  # A later joker may score differently now.
        last = replace(last, points=event["sheet"][last.category])
    seats = _with_seat(game, event["seat"], sheet=event["sheet"], joker_points=joker_points)
    return {"seats": seats, "last_turn": last}


def _undone(game: Game, event: Undone) -> ChangedFields:
    seat = game.seat(event["seat"])
    sheet = {category: value for category, value in seat.sheet.items() if category != event["category"]}
    seats = _with_seat(game, seat.number, sheet=sheet, joker_points=event["bonuses"].get(JOKER_BONUS, 0))
    turn = Turn(event["turn"], len(sheet) + 1, seat.number)
    return {"seats": seats, "status": Status.PLAYING, "turn": turn, "last_turn": None}
