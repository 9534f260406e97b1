"""A game and its token hashes as stored JSON. This is a released format: keys may be added, never changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson

from kockapoker.rules.game import Game, Seat, Setup, Status, Turn
from kockapoker.rules.rulesets import HouseRules, rules_for

_MOST_DUMPED = 1000
_just_dumped: dict[str, Game] = {}  # by their whole text, so none can be stale


@dataclass(frozen=True)
class TokenHashes:
    """The hashes of a game's secrets, and the seats that each moves for."""

    host: str
    seats: dict[str, int]  # a seat token's hash, and its seat
    hosted: list[int]  # the seats that the host may move for
    invite: str | None
    app: str | None = None  # the id of the app whose game it is
    app_seats: Sequence[int] = ()  # the seats of that app's players


def dump(document: object) -> str:
    return orjson.dumps(document).decode()


@lru_cache(maxsize=1024)  # they stay the same from move to move
def load_hashes(text: str) -> TokenHashes:
    return TokenHashes(**orjson.loads(text))


def dump_game(game: Game) -> str:
    text = dump(_as_document(game))
    if len(_just_dumped) >= _MOST_DUMPED:
        _just_dumped.clear()
    _just_dumped[text] = game
    return text


def load_game(text: str) -> Game:
    return _as_game(orjson.loads(text))


def load_game_to_change(text: str) -> Game:
    """A move mostly finds the very text that this process saved last, and then need not parse it."""
    return _just_dumped.pop(text, None) or load_game(text)


def dump_snapshot(game: Game) -> str:
    """Without its seed and its names, so that erasing a player has nothing to wipe in it."""
    seats = [vars(seat) | {"name": "", "player_id": None} for seat in game.seats]
    return dump(_as_document(game) | {"seed": None, "seats": seats})


def load_snapshot(text: str, current_text: str) -> Game:
    """As it was then, under the names that it has now. Seats don't change once a game has started."""
    game, current = orjson.loads(text), orjson.loads(current_text)
    for seat, named in zip(game["seats"], current["seats"], strict=True):
        seat.update(name=named["name"], player_id=named["player_id"])
    return _as_game(game | {"seed": current["seed"]})


def _as_document(game: Game) -> dict[str, Any]:
    """Seats and turns are stored under the names of their fields."""
    rules = game.rules
    return vars(game) | {"setup": vars(game.setup) | {"rules": [rules.id, rules.house_rules]}}


@lru_cache(maxsize=256)
def _setup(text: bytes) -> Setup:
    """Most games have one of a few, and dumping it for a key is quicker than building it."""
    setup = orjson.loads(text)
    ruleset, house_rules = setup.pop("rules")
    return Setup(rules_for(ruleset, house_rules and HouseRules(**house_rules)), **setup)


def _as_game(game: dict[str, Any]) -> Game:
    game["setup"] = _setup(orjson.dumps(game["setup"]))
    game["seats"] = tuple([Seat(**seat) for seat in game["seats"]])
    game["open_seats"] = tuple(game["open_seats"])
    game["status"] = Status(game["status"])
    if turn := game["turn"]:
        turn["dice"] = turn["dice"] and tuple(turn["dice"])
        game["turn"] = Turn(**turn)
    return Game(**game)
