"""The schema of each type of event."""

from typing import assert_never, get_args

from marshmallow import Schema

from kockapoker.api.schemas import responses
from kockapoker.api.schemas.responses import Base, Field, choice, integer, text
from kockapoker.rules.event_types import EventType

_LATER = "Absent in games from version 1.0.0."


def _describe(kind: EventType) -> tuple[str, dict[str, Field]]:
    """What it means, and its own fields."""
    seat = {"seat": integer("The seat's number.")}
    turn = {"turn": integer("The turn's number."), **seat}
    match kind:
        case "created":
            return "The game was created.", {
                "players": responses.list_of(responses.Seat, "The seats that it was created with."),
                "commitment": text("The hash of the seed. Null with physical dice.", null=True),
                "adjustable_clock": responses.boolean(f"As in the game. {_LATER}", required=False),
                "first_seat": responses.first_seat(required=False),
                "clock_waits": responses.boolean(f"Round 1 has no deadlines. {_LATER}", required=False),
            }
        case "joined":
            player = {"name": text("The player's name."), "player_id": text("Null for a guest.", null=True)}
            return "Somebody took an open seat.", seat | player
        case "left":
            return "A seat was freed before the start.", seat
        case "started":
            return "Play began.", {
                "seats": responses.seat_numbers("The seats that play, from the one that begins.")
            }
        case "rolled":
            return "The dice were thrown.", turn | {
                "dice": responses.dice("The dice after the throw."),
                "hold": responses.HOLD,
                "salt": text("Empty unless the player sent one."),
            }
        case "scored":
            return "A turn was written.", turn | {
                "dice": responses.dice("The dice that were written."),
                "category": text("The box."),
                "points": integer("What went into the box."),
                "bonuses": responses.BONUSES,
            }
        case "timed_out":
            return "The time ran out. The clock's own moves follow.", turn
        case "resigned":
            return "A seat resigned.", seat | {"reason": choice(["asked", "timed_out", "erased"], "Why.")}
        case "undone":
            emptied = {"category": text("The box that is empty again."), "bonuses": responses.BONUSES}
            return "A written turn was taken back, and starts afresh.", turn | emptied
        case "corrected":
            return "A written turn was corrected.", turn | {
                "dice": responses.dice("The right dice."),
                "category": text("The right box."),
                "points": integer("What is in that box now."),
                "sheet": responses.points(
                    "All the seat's filled boxes: a later joker may pay otherwise now."
                ),
                "bonuses": responses.BONUSES,
                "winners": responses.seat_numbers("The seats ranked first now, if the game is finished."),
            }
        case "clock_changed":
            seconds = integer("The time for a turn; null if the clock was stopped.", null=True)
            return "The host set the clock. The current turn has the full new time.", {
                "turn_seconds": seconds
            }
        case "finished":
            return "The last turn was played.", {"winners": responses.seat_numbers("The seats ranked first.")}
        case "abandoned":
            return "The game ended early.", {"reason": choice(["host", "no_humans"], "Why.")}
        case "rematched":
            return "A rematch began.", {"rematch_id": text("The new game's id.")}
        case "erased":
            return "A registered player was erased. Forget the name that you knew.", {
                "seat": integer("Null if the player had left before the start.", null=True),
                "name": text("What stands in the name's place."),
            }
        case _:
            assert_never(kind)


def _schema(kind: EventType) -> type[Schema]:
    meaning, own = _describe(kind)
    common = {
        "seq": integer("1, 2, 3 … without gaps."),
        "type": choice([kind], meaning),
        "at": responses.timestamp("In UTC."),
    }
    base = responses.Setup if kind == "created" else Base
    return base.from_dict(common | own, name=f"{kind.title().replace('_', '')}Event")


EVENTS = {kind: _schema(kind) for kind in get_args(EventType)}
_REFERENCES = {kind: f"#/components/schemas/{schema.__name__}" for kind, schema in EVENTS.items()}
ANY_EVENT = {
    "description": "Ignore the types that you don't know: later releases may add some.",
    "oneOf": [{"$ref": reference} for reference in _REFERENCES.values()],
    "discriminator": {"propertyName": "type", "mapping": _REFERENCES},
}
