"""The stored JSON of a game and its token hashes. Keys may be added to this format, but never changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from kockapoker.rules.game import Game, Seat, Setup, Status, Turn, WrittenTurn
from kockapoker.rules.rulesets import HouseRules, with_house_rules
from kockapoker.ruleset_files import SHIPPED
from kockapoker.store import recorded_rulesets
from kockapoker.store.db.database import Database


@dataclass(frozen=True)
class TokenHashes:
    """The hashes of a game's tokens, and the seats that each token may move for."""

    host: str
    seats: dict[str, int]  # This maps a seat token's hash to its seat.
    hosted: list[int]  # These are the seats that the host may move for.
    invite: str | None
    app: str | None = None  # An app that owns the game is named by its id.
    app_seats: Sequence[int] = ()  # These are the seats of that app's players.
    recovered: dict[str, int] = field(default_factory=dict)  # Like `seats`, with at most one for a seat

    def seat_of(self, hashed: str) -> int | None:
        return self.seats.get(hashed) or self.recovered.get(hashed)


def dump(document: object) -> str:
    return orjson.dumps(document).decode()


def load_hashes(text: str) -> TokenHashes:
    return TokenHashes(**orjson.loads(text))


def dump_game(game: Game) -> str:
    return dump(_as_document(game))


def load_game(db: Database, text: str) -> Game:
    return _as_game(db, orjson.loads(text))


def dump_snapshot(game: Game) -> str:
    """Serialise a game without its seed and names, so that erasing a player need not rewrite it."""
    seats = [vars(seat) | {"name": "", "player_id": None} for seat in game.seats]
    return dump(_as_document(game) | {"seed": None, "seats": seats})


def load_snapshot(db: Database, text: str, current_text: str) -> Game:
    """Load a snapshot. It gets the current names if it is from after the start, when the seats are fixed."""
    game, current = orjson.loads(text), orjson.loads(current_text)
    if game["status"] != Status.WAITING:
        for seat, named in zip(game["seats"], current["seats"], strict=False):  # A latecomer is last.
            seat.update(name=named["name"], player_id=named["player_id"])
    return _as_game(db, game | {"seed": current["seed"]})


def _as_document(game: Game) -> dict[str, Any]:
    """Return the game as a dict. Seats and turns are stored under the names of their dataclass fields."""
    rules = game.rules
    # The third item keeps an operator's rule set apart from one that a later release ships under its id.
    stored = [rules.id, rules.house_rules] if rules.is_shipped else [rules.id, rules.house_rules, "recorded"]
    return vars(game) | {"setup": vars(game.setup) | {"rules": stored}}


def _as_setup(db: Database, setup: dict[str, Any]) -> Setup:
    ruleset_id, house_rules, *is_recorded = setup.pop("rules")
    rules = recorded_rulesets.find(db, ruleset_id) if is_recorded else SHIPPED[ruleset_id]
    if rules is None:
        raise LookupError(f"the rule set {ruleset_id} is not recorded")
    return Setup.from_stored(with_house_rules(rules, house_rules and HouseRules(**house_rules)), setup)


def _as_game(db: Database, game: dict[str, Any]) -> Game:
    game["setup"] = _as_setup(db, game["setup"])
    game["seats"] = tuple([Seat(**seat) for seat in game["seats"]])
    game["open_seats"] = tuple(game["open_seats"])
    game["status"] = Status(game["status"])
    if turn := game["turn"]:
        turn["dice"] = turn["dice"] and tuple(turn["dice"])
        game["turn"] = Turn(**turn)
    if last := game.get("last_turn"):
        last["dice"] = last["dice"] and tuple(last["dice"])
        game["last_turn"] = WrittenTurn(**last)
    return Game(**game)
