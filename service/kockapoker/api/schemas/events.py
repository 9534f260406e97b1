"""The schema of each type of event."""

from typing import assert_never, get_args

from marshmallow import Schema

from kockapoker.api.schemas import responses
from kockapoker.api.schemas.responses import Base, Field, choice, integer, text
from kockapoker.rules.event_types import EventType

RESIGN_REASONS = ("asked", "timed_out", "erased")
ABANDON_REASONS = ("host", "no_humans")
_LATER = "Absent in games from earlier releases."


def _describe(kind: EventType) -> tuple[str, dict[str, Field]]:
    """Return an event type's description and its specific fields."""
    seat = {"seat": integer("The seat's number.")}
    turn = {"turn": integer("The turn's number."), **seat}
    match kind:
        case "created":
            return "The game was created.", {
                "players": responses.list_of(responses.Seat, "The seats that it was created with."),
                "commitment": text("The hash of the seed. Null with physical dice.", null=True),
                "adjustable_clock": responses.boolean(
                    f"Whether the host may change the clock. {_LATER}", required=False
                ),
                "first_seat": responses.first_seat(required=False),
                "clock_waits": responses.boolean(
                    f"Whether round 1 has no deadlines. {_LATER}", required=False
                ),
                "test": responses.boolean(f"Whether this is a test game. {_LATER}", required=False),
            }
        case "joined":
            player = {
                "name": text("The player's name."),
                "player_id": text("The player's id, or null for a guest.", null=True),
            }
            return "Somebody took an open seat.", seat | player
        case "left":
            return "A seat was freed before the start.", seat
        case "started":
            return "The game started.", {
                "seats": responses.seat_numbers(
                    "The seats in playing order, starting with the first to play."
                )
            }
        case "rolled":
            return "The dice were thrown.", turn | {
                "dice": responses.dice("The dice after the throw."),
                "hold": responses.HOLD,
                "salt": text("The salt that the player sent, or an empty string."),
                "forced": responses.boolean(
                    "True if the caller chose the dice, in a test game.", required=False
                ),
            }
        case "scored":
            return "A turn was written.", turn | {
                "dice": responses.dice("The dice that were written."),
                "category": text("The box."),
                "points": integer("The points written into the box."),
                "bonuses": responses.BONUSES,
            }
        case "timed_out":
            return "The turn's time ran out. The moves that the server made for the player follow.", turn
        case "resigned":
            return "A seat resigned.", seat | {"reason": choice(RESIGN_REASONS, "The cause.")}
        case "undone":
            emptied = {"category": text("The box that is empty again."), "bonuses": responses.BONUSES}
            return "A written turn was undone, and starts again.", turn | emptied
        case "corrected":
            return "A written turn was corrected.", turn | {
                "dice": responses.dice("The corrected dice."),
                "category": text("The corrected box."),
                "points": integer("The points in that box now."),
                "sheet": responses.points(
                    "All the seat's filled boxes, since a later joker may now score differently."
                ),
                "bonuses": responses.BONUSES,
                "winners": responses.seat_numbers("The seats ranked first now, if the game is finished."),
            }
        case "clock_changed":
            seconds = integer("The seconds allowed for a turn, or null if the clock was stopped.", null=True)
            return "The host changed the clock. The current turn gets the full new time.", {
                "turn_seconds": seconds
            }
        case "finished":
            return "The last turn was played.", {"winners": responses.seat_numbers("The seats ranked first.")}
        case "abandoned":
            return "The game ended early.", {"reason": choice(ABANDON_REASONS, "The cause.")}
        case "rematched":
            return "A rematch began.", {"rematch_id": text("The new game's id.")}
        case "erased":
            return "A registered player was erased. Delete any copy of their name.", {
                "seat": integer("The player's seat, or null if they had left before the start.", null=True),
                "name": text("The placeholder that replaces the name."),
            }
        case _:
            assert_never(kind)


def _common_fields(type_field: Field) -> dict[str, Field]:
    return {
        "seq": integer("The event's number, from 1 without gaps."),
        "type": type_field,
        "at": responses.timestamp("The time, in UTC."),
    }


def _schema(kind: EventType) -> type[Schema]:
    meaning, own = _describe(kind)
    base = responses.Setup if kind == "created" else Base
    name = f"{kind.title().replace('_', '')}Event"
    return base.from_dict(_common_fields(choice([kind], meaning)) | own, name=name)


EVENTS = {kind: _schema(kind) for kind in get_args(EventType)}
# The pattern excludes the known types, so that every event matches exactly one schema of `oneOf`.
_UNKNOWN_TYPE = text(
    "A type from a later release. Ignore this event.", pattern=f"^(?!({'|'.join(EVENTS)})$).*$"
)
UnknownEvent = Base.from_dict(_common_fields(_UNKNOWN_TYPE), name="UnknownEvent")

# Validators that follow the discriminator need a mapping for every schema, so the fallback has one too.
_REFERENCES = {
    kind: f"#/components/schemas/{schema.__name__}"
    for kind, schema in (EVENTS | {"unknown": UnknownEvent}).items()
}
ANY_EVENT = {
    "description": "An event. Ignore types that you don't know, since later releases may add some.",
    "oneOf": [{"$ref": reference} for reference in _REFERENCES.values()],
    "discriminator": {"propertyName": "type", "mapping": _REFERENCES},
}
