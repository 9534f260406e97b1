"""The document's examples: a game played by the real rules, so that they cannot go stale."""

from typing import Any

import orjson

from kockapoker.api.serializers import serialize_game
from kockapoker.rules import moves, seating, sheet
from kockapoker.rules.events import Change
from kockapoker.rules.game import PHYSICAL, Seat, Setup
from kockapoker.rules.moves import RollSpec
from kockapoker.rules.rulesets import KOCKAPOKER

GAME_ID = "6f1c2a9e04b7d3358ac1e072"
PLAYER_ID = "b41d09c7e2a8563f7710cd94"
TOKEN = "3e9a" * 10
_AT = "2026-01-01T12:00:00.000000Z"
_SEATS = [Seat(1, "Anna"), Seat(2, "Béla")]


def plain(document: Any) -> Any:
    """Only lists, objects and plain values."""
    return orjson.loads(orjson.dumps(document))


def named(bodies: dict[str, Any]) -> dict[str, Any]:
    """For the `examples` of `Blueprint.arguments`."""
    return {name: {"value": body} for name, body in bodies.items()}


def game(change: Change) -> Any:
    return plain(serialize_game(change.game))


def _create(seats: list[Seat], open_seats: int = 0) -> Change:
    return seating.create(GAME_ID, "5a" * 32, Setup(KOCKAPOKER), seats, open_seats, _AT)


WAITING = _create(_SEATS[:1], 1)
STARTED = _create(_SEATS)
ROLLED = moves.roll(STARTED, [1], RollSpec())
SCORED = moves.score(ROLLED, [1], sheet.best_paying(ROLLED.game.options()))
RESIGNED = seating.leave(SCORED, 2)
ABANDONED = seating.abandon(SCORED)
REAL_DICE = seating.create(GAME_ID, None, Setup(KOCKAPOKER, PHYSICAL), _SEATS, 0, _AT)
