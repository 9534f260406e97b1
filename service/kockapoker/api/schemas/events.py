"""The schema of each type of event."""

from collections.abc import Callable
from typing import assert_never, get_args

from marshmallow import Schema

from kockapoker.api.schemas import responses
from kockapoker.api.schemas.responses import Base, Field, boolean, choice, integer, text
from kockapoker.rules.event_types import AbandonReason, EventType, ResignReason

RESIGN_REASONS, ABANDON_REASONS = get_args(ResignReason), get_args(AbandonReason)


class PreviousEntry(Base):
    dice = responses.dice("The dice, or null if only points were written.", null=True)
    category = text("The box.")
    points = integer("The points.")


def _optional(kind: Callable[..., Field], description: str, null: bool = False) -> Field:
    return kind(description, null=null, required=False)


def _describe(kind: EventType) -> tuple[str, dict[str, Field]]:
    """Return an event type's description and its specific fields."""
    seat = {"seat": integer("The seat's number.")}
    turn = {"turn": integer("The turn's number."), **seat}
    match kind:
        case "created":
            return "The game was created. Games from earlier releases lack some optional fields.", {
                "players": responses.list_of(responses.Seat, "The seats that it was created with."),
                "commitment": text("The hash of the seed. Null with physical dice.", null=True),
                "adjustable_clock": _optional(boolean, "Whether the host may change the clock."),
                "first_seat": responses.first_seat(required=False),
                "clock_waits": _optional(boolean, "Only in old games: whether round 1 has no deadlines."),
                "rated": _optional(boolean, "Whether the game counts for statistics."),
                "test": _optional(boolean, "Whether this is a test game."),
                "seat_recovery": _optional(boolean, "Whether a guest's seat can be recovered."),
                "allow_rematch": _optional(boolean, "Whether any seat may ask for a rematch."),
                "win_by_forfeit": _optional(boolean, "Whether a person wins once all others resign."),
                "grace_seconds": _optional(integer, "The extra seconds for each seat's first turn."),
                "rematch_of": _optional(text, "The id of the game that this is a rematch of.", null=True),
                "wait_seconds": _optional(integer, "How long matchmaking's first caller waits.", null=True),
                "fill_with": _optional(text, "The bot that fills open seats after that wait.", null=True),
            }
        case "joined":
            player = {
                "name": text("The player's name."),
                "player_id": text("The player's id, or null for a guest.", null=True),
                "bot": _optional(text, "The kind of bot, if one filled the seat after matchmaking's wait."),
                "wait_until": _optional(responses.timestamp, "When this caller stops waiting for a match."),
            }
            return "Somebody took an open seat, or was added as a latecomer.", seat | player
        case "left":
            return (
                "A seat was freed before the start. A placeholder replaces its name in earlier events.",
                seat
                | {
                    "by_host": _optional(boolean, "Whether the host freed it."),
                    "timed_out": _optional(boolean, "True if the caller's wait for a match was over."),
                },
            )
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
                "forced": _optional(boolean, "True if the caller chose the dice, in a test game."),
            }
        case "scored":
            return "A turn was written.", turn | {
                "dice": responses.dice("The dice, or null if only points were written.", null=True),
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
                "dice": responses.dice("The corrected dice, or null with points only.", null=True),
                "category": text("The corrected box."),
                "points": integer("The points in that box now."),
                "sheet": responses.points(
                    "All the seat's filled boxes, since a later joker may now score differently."
                ),
                "bonuses": responses.BONUSES,
                "winners": responses.seat_numbers("The seats ranked first now, if the game is finished."),
                "previous": responses.nested(PreviousEntry, "The entry before.", required=False),
            }
        case "clock_changed":
            seconds = integer("The seconds allowed for a turn, or null if the clock was stopped.", null=True)
            return "The host changed the clock. The current turn gets the full new time.", {
                "turn_seconds": seconds
            }
        case "finished":
            return "The last turn was played, or the game was won by forfeit.", {
                "winners": responses.seat_numbers("The seats ranked first."),
                "forfeited": _optional(boolean, "True if every other seat has resigned."),
            }
        case "abandoned":
            return "The game ended early.", {
                "reason": choice(
                    ABANDON_REASONS, "The cause. `no_humans` also covers matchmaking that found nobody."
                )
            }
        case "rematched":
            return "A rematch began.", {"rematch_id": text("The new game's id.")}
        case "erased":
            return "A registered player was erased. Delete any copy of their name.", {
                "seat": integer("The player's seat, or null if they had left before the start.", null=True),
                "name": text("The placeholder that replaces the name."),
            }
        case "renamed":
            return (
                "A guest was renamed, also in the earlier events. Delete any copy of the old name.",
                seat | {"name": text("The new name.")},
            )
        case "seat_recovered":
            return "Somebody got a new token for a guest's seat.", seat | {
                "by_seat": integer("The seat that asked, or null for the host.", null=True),
                "by_host": boolean("Whether the host asked."),
            }
        case "updated":
            return "The game's app changed its `external_id` or `metadata`.", {}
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
