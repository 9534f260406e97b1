"""Verification of a game: replay its events by the rules, and compare the result with the server's."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, assert_never

from kockapoker.rules import corrections, earlier_rules, endings, fair, history, moves, seating, sheet
from kockapoker.rules.dice import read_roll
from kockapoker.rules.entries import Entry
from kockapoker.rules.errors import ApiError
from kockapoker.rules.event_types import Corrected, Event, Scored
from kockapoker.rules.events import Change, apply, initial_state
from kockapoker.rules.game import PHYSICAL, Game, Status
from kockapoker.rules.json_types import serialize_options
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.rulesets import HouseRules, RuleSet, with_house_rules
from kockapoker.rules.turns import turns_of

_ADDED_LATER = ("by_host", "previous")  # Events from earlier releases lack these fields.


class Discrepancy(Exception):
    """The game does not match its events. The message names the first difference and its turn."""


def check(shown: Mapping[str, Any], events: Sequence[Event], standard_rules: RuleSet) -> None:
    """Raise `Discrepancy` unless the events produce `shown`, the API's response for a game that is over."""
    if [event["seq"] for event in events] != list(range(1, shown["version"] + 1)):
        raise Discrepancy("Some of the game's events are missing.")
    created: Mapping[str, Any] = events[0]
    rules = with_house_rules(standard_rules, created["house_rules"] and HouseRules(**created["house_rules"]))
    game = initial_state(shown["id"], _seed(shown, created), events[0], rules)
    while game.version < len(events):
        game = _check_next(game, events)
    for name, value in serialize_options(game.setup).items():
        # An earlier release showed fewer options, and its events don't say whether an app's test is rated.
        is_known = name in created or (name in shown and name != "rated")
        if is_known and shown.get(name) != value:
            raise Discrepancy(f"The game's events give another {name}: {value!r}.")
    _check_sheets(game, shown, events)


def _seed(shown: Mapping[str, Any], created: Mapping[str, Any]) -> str | None:
    """Return the revealed seed after checking it. Only a game without a commitment may lack one."""
    fairness = shown["fairness"]
    if created["dice_source"] == PHYSICAL and not (fairness or created["commitment"]):
        return None
    seed: str | None = fairness and fairness["seed"]
    if not seed:
        raise Discrepancy("The game is over, but its seed is not revealed.")
    if not fair.commitment(seed) == fairness["commitment"] == created["commitment"]:
        raise Discrepancy("The revealed seed does not match the commitment.")
    return seed


def _check_next(game: Game, events: Sequence[Event]) -> Game:
    """Check the next move, and return the game after it. An earlier release's game may follow its rules."""
    try:
        return _check_move(game, events, _replay_move)
    except Discrepancy:
        if "rated" not in events[0]:
            with suppress(Discrepancy):
                return _check_move(game, events, _replay_earlier_move)
        raise


def _check_move(
    game: Game, events: Sequence[Event], replay_move: Callable[[Game, Sequence[Event]], Change]
) -> Game:
    """Replay the next move, check that every event it causes was recorded, and return the new game."""
    location = f"Turn {game.turn.number}" if game.turn else f"Event {game.version + 1}"
    try:
        change = replay_move(game, events)
    except ApiError as error:
        raise Discrepancy(f"{location}: the rules refuse this move ({error.code}).") from None
    except (AssertionError, LookupError, TypeError, ValueError):
        raise Discrepancy(f"{location}: this event is not a valid move.") from None
    for expected in json.loads(json.dumps(change.events)):
        recorded: Mapping[str, Any] = events[expected["seq"] - 1] if expected["seq"] <= len(events) else {}
        for name, value in expected.items():
            if recorded.get(name) != value and (name in recorded or name not in _ADDED_LATER):
                raise Discrepancy(f"{location}: {name} should be {value!r}, not {recorded.get(name)!r}.")
    return change.game


def _replay_earlier_move(game: Game, events: Sequence[Event]) -> Change:
    event = events[game.version]
    return earlier_rules.replay_move(Change(game, event["at"]), event)


def _replay_move(game: Game, events: Sequence[Event]) -> Change:
    event = events[game.version]
    change = Change(game, event["at"])
    match event["type"]:
        case "rolled":
            if game.seed is None:
                return moves.roll(change, [event["seat"]], RollSpec(dice=read_roll(event["dice"])))
            forced = read_roll(event["dice"]) if event.get("forced") else None
            spec = RollSpec(hold=tuple(event["hold"]), salt=event["salt"], dice=forced)
            return moves.roll(change, [event["seat"]], spec)
        case "scored":
            entry = _entry(event) if game.seed is None else Entry(event["category"])
            return moves.score(change, [event["seat"]], *entry)
        case "timed_out":
            deadline = game.current_turn().deadline
            if deadline is None or event["at"] < deadline:
                raise Discrepancy(f"Turn {game.current_turn().number}: its time had not run out.")
            return moves.time_out(change)
        case "undone":
            return corrections.undo(change, event["turn"], turns_of(events[: game.version], game.rules))
        case "corrected":
            turns = turns_of(events[: game.version], game.rules)
            return corrections.correct(change, event["turn"], _entry(event), turns)
        case "clock_changed":
            return seating.change_clock(change, event["turn_seconds"])
        case "started":
            return seating.start(change)
        case "resigned":
            left = seating.leave(change, event["seat"])  # This raises if the seat may not resign.
            return endings.resign(change, event["seat"], "erased") if event["reason"] == "erased" else left
        case "finished":  # The last person stopped.
            return endings.end_early(change)
        case "abandoned" if event["reason"] == "history_full" and history.is_full_while_waiting(game):
            return endings.abandon(change, "history_full")
        case "abandoned":
            return endings.end_early(change)
        case "joined" if seating.takes_latecomers(game) and "bot" not in event:
            # Its name may have been replaced since by one that somebody else had at the time.
            return change.then(seating.latecomer(game, event["name"]))
        case "seat_recovered" if not game.setup.seat_recovery:
            raise ValueError
        case "joined" | "left" if game.status != Status.WAITING:
            raise ValueError
        case "joined" | "left" if "bot" in event or "timed_out" in event:
            return _end_wait(change)
        case "left":
            return seating.leave(change, event["seat"], event.get("by_host", False))
        case "joined" | "rematched" | "erased" | "renamed" | "seat_recovered" | "updated":
            # These affect neither dice nor scores.
            return Change(apply(game, event), event["at"])
        case "created":
            raise ValueError
        case _:
            assert_never(event)


def _entry(event: Scored | Corrected) -> Entry:
    """Return an entry with real dice. Its points are what is checked, unless it has no dice."""
    if event["dice"] is None:
        return Entry(event["category"], points=event["points"])
    return Entry(event["category"], read_roll(event["dice"]))


def _end_wait(change: Change) -> Change:
    if change.game.wait_until is None or change.at < change.game.wait_until:
        raise Discrepancy(f"Event {change.game.version + 1}: no wait for players had run out.")
    return seating.end_wait(change)


def _check_sheets(game: Game, shown: Mapping[str, Any], events: Sequence[Event]) -> None:
    players = {player["seat"]: player for player in shown["players"]}
    if list(players) != [seat.number for seat in game.seats]:
        raise Discrepancy("The game's seats do not match its events.")
    for turn in turns_of(events, game.rules):
        if turn.category and (written := players[turn.seat]["sheet"][turn.category]) != turn.points:
            raise Discrepancy(
                f"Turn {turn.number}: {turn.category} should hold {turn.points}, not {written!r}."
            )
    for seat, rank in zip(game.seats, game.ranks(), strict=True):
        expected = {
            "sheet": {category: seat.sheet.get(category) for category in game.rules.category_ids},
            "bonuses": sheet.bonuses(game.rules, seat.sheet, seat.joker_points),
            "total": game.total(seat),
            "rank": rank,
        }
        for name, value in expected.items():
            if players[seat.number][name] != value:
                raise Discrepancy(f"Seat {seat.number}: {name} should be {value}.")
    if shown.get("forfeited", False) != game.forfeited:
        raise Discrepancy(f"The game's events give another forfeited: {game.forfeited}.")
    if (shown["status"], shown["winners"]) != (game.status, game.winners()):
        raise Discrepancy(f"The game should be {game.status}, with the winners {game.winners()}.")
