"""A game and its token hashes as stored JSON. This is a released format: keys may be added, never changed."""

from dataclasses import dataclass

import orjson

from kockapoker.rules.game import Game, Seat, Setup, Status, Turn
from kockapoker.rules.rulesets import HouseRules, rules_for


@dataclass(frozen=True)
class TokenHashes:
    """The hashes of a game's secrets."""

    host: str
    seats: dict[str, int]  # a seat token's hash, and its seat
    hosted: list[int]  # the seats that the host may move for
    invite: str | None


def dump(document: object) -> str:
    return orjson.dumps(document).decode()


def load_hashes(text: str) -> TokenHashes:
    return TokenHashes(**orjson.loads(text))


def dump_game(game: Game) -> str:
    """Seats and turns are stored under the names of their fields."""
    rules = game.rules
    return dump(vars(game) | {"setup": vars(game.setup) | {"rules": [rules.id, rules.house_rules]}})


def load_game(text: str) -> Game:
    game = orjson.loads(text)
    ruleset, house_rules = game["setup"]["rules"]
    game["setup"]["rules"] = rules_for(ruleset, house_rules and HouseRules(**house_rules))
    game["setup"] = Setup(**game["setup"])
    game["seats"] = tuple(Seat(**seat) for seat in game["seats"])
    game["open_seats"] = tuple(game["open_seats"])
    game["status"] = Status(game["status"])
    if turn := game["turn"]:
        turn["dice"] = turn["dice"] and tuple(turn["dice"])
        game["turn"] = Turn(**turn)
    return Game(**game)
