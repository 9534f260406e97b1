"""The schema of each type of event."""

from typing import Any

from marshmallow import Schema

from kockapoker.api import shapes
from kockapoker.api.shapes import Field, Shape


def _event(kind: str, meaning: str, base: type[Schema] = Shape, **members: Field) -> tuple[str, type[Schema]]:
    common: dict[str, Any] = {
        "seq": shapes.whole("1, 2, 3 … without gaps."),
        "type": shapes.one_of([kind], meaning),
        "at": shapes.moment("In UTC."),
    }
    return kind, type(f"{kind.title().replace('_', '')}Event", (base,), common | members)


def _seat() -> Field:
    return shapes.whole("The seat's number.")


def _of_turn() -> dict[str, Any]:
    return {"turn": shapes.whole("The turn's number."), "seat": _seat()}


EVENTS = dict(
    [
        _event(
            "created",
            "The game was created.",
            shapes.Setup,
            players=shapes.many(shapes.Seat, "The seats that it was created with."),
            commitment=shapes.text("The hash of the seed. Null with physical dice.", null=True),
        ),
        _event(
            "joined",
            "Somebody took an open seat.",
            seat=_seat(),
            name=shapes.text("The player's name."),
            player_id=shapes.text("Null for a guest.", null=True),
        ),
        _event("left", "A seat was freed before the start.", seat=_seat()),
        _event("started", "Play began.", seats=shapes.seat_numbers("The seats that play, in order.")),
        _event(
            "rolled",
            "The dice were thrown.",
            **_of_turn(),
            dice=shapes.dice("The dice after the throw."),
            hold=shapes.hold(),
            salt=shapes.text("Empty unless the player sent one."),
        ),
        _event(
            "scored",
            "A turn was written.",
            **_of_turn(),
            dice=shapes.dice("The dice that were written."),
            category=shapes.text("The box."),
            points=shapes.whole("What went into the box."),
            bonuses=shapes.bonuses(),
        ),
        _event("timed_out", "The time ran out. The clock's own moves follow.", **_of_turn()),
        _event(
            "resigned",
            "A seat resigned.",
            seat=_seat(),
            reason=shapes.one_of(["asked", "timed_out", "erased"], "Why."),
        ),
        _event(
            "undone",
            "A written turn was taken back, and starts afresh.",
            **_of_turn(),
            category=shapes.text("The box that is empty again."),
            bonuses=shapes.bonuses(),
        ),
        _event(
            "finished", "The last turn was played.", winners=shapes.seat_numbers("The seats ranked first.")
        ),
        _event("abandoned", "The game ended early.", reason=shapes.one_of(["host", "no_humans"], "Why.")),
        _event("rematched", "A rematch began.", rematch_id=shapes.text("The new game's id.")),
        _event(
            "erased",
            "A registered player was erased. Forget the name that you knew.",
            seat=shapes.whole("Null if the player had left before the start.", null=True),
            name=shapes.text("What stands in the name's place."),
        ),
    ]
)


def any_event() -> dict[str, Any]:
    """The JSON Schema of the component `Event`."""
    references = {kind: f"#/components/schemas/{shape.__name__}" for kind, shape in EVENTS.items()}
    return {
        "description": "Ignore the types that you don't know: later releases may add some.",
        "oneOf": [{"$ref": reference} for reference in references.values()],
        "discriminator": {"propertyName": "type", "mapping": references},
    }
