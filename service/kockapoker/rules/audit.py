"""Plays a game's events again by the ordinary rules, and compares the outcome with what the server shows."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from kockapoker.rules import fair, moves, sheet
from kockapoker.rules.events import Change, Event, apply, begin
from kockapoker.rules.game import SERVER, Game
from kockapoker.rules.moves import Throw
from kockapoker.rules.refusals import Refusal
from kockapoker.rules.turns import turns_of


class Discrepancy(Exception):
    """Names the first thing that doesn't hold, and its turn."""


def check(shown: Mapping[str, Any], events: Sequence[Event]) -> None:
    """`shown` is the game as the API gives it once it is over."""
    if [event["seq"] for event in events] != list(range(1, shown["version"] + 1)):
        raise Discrepancy("The game's events are not all there.")
    seed = shown["fairness"]["seed"] if events[0]["dice_source"] == SERVER else None
    if (
        seed is not None
        and not fair.commitment(seed) == shown["fairness"]["commitment"] == events[0]["commitment"]
    ):
        raise Discrepancy("The revealed seed does not match the commitment.")
    game = begin(shown["id"], seed, events[0])
    for event in events[1:]:
        try:
            _check_move(game, event)
            game = apply(game, event)
        except Refusal as refusal:
            raise Discrepancy(
                f"Turn {event.get('turn')}: the rules refuse this move ({refusal.code})."
            ) from None
    _check_sheets(game, shown, events)


def _check_move(game: Game, event: Event) -> None:
    change, real = Change(game, event["at"]), game.seed is None
    if event["type"] == "rolled":
        throw = (
            Throw(dice=tuple(event["dice"])) if real else Throw(hold=tuple(event["hold"]), salt=event["salt"])
        )
        change = moves.roll(change, [event["seat"]], throw)
    elif event["type"] == "scored":
        change = moves.write(
            change, [event["seat"]], event["category"], tuple(event["dice"]) if real else None
        )
    else:
        return
    for name, due in json.loads(json.dumps(change.events[0])).items():
        if event[name] != due:
            raise Discrepancy(
                f"Turn {game.current_turn().number}: {name} should be {due}, not {event[name]!r}."
            )


def _check_sheets(game: Game, shown: Mapping[str, Any], events: Sequence[Event]) -> None:
    players = {player["seat"]: player for player in shown["players"]}
    if list(players) != [seat.number for seat in game.seats]:
        raise Discrepancy("The game's seats are not those that its events give.")
    for turn in turns_of(events):
        if turn.category and (written := players[turn.seat]["sheet"][turn.category]) != turn.points:
            raise Discrepancy(
                f"Turn {turn.number}: {turn.category} should hold {turn.points}, not {written!r}."
            )
    for seat, rank in zip(game.seats, game.ranks(), strict=True):
        due = {
            "sheet": {category: seat.sheet.get(category) for category in game.rules.categories},
            "bonuses": sheet.bonuses(game.rules, seat.sheet, seat.joker_points),
            "total": game.total(seat),
            "rank": rank,
        }
        for name, value in due.items():
            if players[seat.number][name] != value:
                raise Discrepancy(f"Seat {seat.number}: {name} should be {value}.")
    if (shown["status"], shown["winners"]) != (game.status, game.winners()):
        raise Discrepancy(f"The game should be {game.status}, with the winners {game.winners()}.")
