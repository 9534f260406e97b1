"""The turns of a game, reconstructed from its events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import assert_never

from kockapoker.rules.dice import Dice, Hold, as_dice
from kockapoker.rules.errors import ApiError, Code
from kockapoker.rules.event_types import Event
from kockapoker.rules.events import apply, initial_state
from kockapoker.rules.game import Game
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _


@dataclass(frozen=True)
class Roll:
    dice: Dice
    hold: Hold
    salt: str


@dataclass
class TurnRecord:
    number: int
    round: int
    seat: int
    rolls: list[Roll] = field(default_factory=list)
    dice: Dice | None = None  # These are the current dice, or the dice that were scored.
    category: str | None = None
    points: int | None = None
    timed_out: bool = False


def turns_of(events: Sequence[Event], rules: RuleSet) -> list[TurnRecord]:
    """Return the turns in order, including the current one. Turn n is at index n - 1."""
    game = initial_state("", None, events[0], rules)
    turns: list[TurnRecord] = []
    for event in events[1:]:
        match event["type"]:
            case "rolled":
                turns[-1].dice = tuple(event["dice"])
                turns[-1].rolls.append(Roll(tuple(event["dice"]), tuple(event["hold"]), event["salt"]))
            case "scored":
                turns[-1].dice = as_dice(event["dice"])
                turns[-1].category, turns[-1].points = event["category"], event["points"]
            case "timed_out":
                turns[-1].timed_out = True
            case "undone":
                del turns[event["turn"] - 1 :]
            case "corrected":
                corrected = turns[event["turn"] - 1]
                corrected.dice, corrected.category = as_dice(event["dice"]), event["category"]
                for turn in turns:
                    if turn.seat == event["seat"] and turn.category:
                        turn.points = event["sheet"][turn.category]
            case "abandoned":
                if game.turn and game.seat(game.turn.seat).bot:
                    # The last person's resignation passed this turn to a bot, which never played it.
                    turns.pop()
            case "created" | "joined" | "left" | "started" | "resigned" | "finished" | "rematched" | "erased":
                pass
            case "clock_changed" | "renamed" | "seat_recovered" | "updated":
                pass
            case _:
                assert_never(event)
        game = apply(game, event)
        if game.turn and game.turn.number > len(turns):
            turns.append(TurnRecord(game.turn.number, game.turn.round, game.turn.seat))
    return turns


def turns_written_in(events: Sequence[Event], game: Game) -> list[TurnRecord]:
    """Return the turns that a game's latest events wrote, without rolls. They must not revise any turn."""
    timed_out = {event["turn"] for event in events if event["type"] == "timed_out"}
    return [
        TurnRecord(
            event["turn"],
            list(game.seat(event["seat"]).sheet).index(event["category"]) + 1,  # It is in order of writing.
            event["seat"],
            dice=as_dice(event["dice"]),
            category=event["category"],
            points=event["points"],
            timed_out=event["turn"] in timed_out,
        )
        for event in events
        if event["type"] == "scored"
    ]


def turn_of(turns: Sequence[TurnRecord], number: int) -> TurnRecord:
    if not 1 <= number <= len(turns):
        raise ApiError(
            Code.NOT_FOUND,
            _("This game has had {count} turns. Give a turn number from 1 to {count}.", count=len(turns)),
        )
    return turns[number - 1]
