"""The document's examples, by operation id.

Those that the rules can make are made here, so that they cannot go stale. The others are in examples.json.
"""

from importlib.resources import files
from typing import Any

import orjson

from kockapoker.api import serializers
from kockapoker.api.serializers import serialize_game
from kockapoker.rules import moves, seating, sheet
from kockapoker.rules.game import PHYSICAL, Seat, Setup
from kockapoker.rules.rulesets import KOCKAPOKER
from kockapoker.rules.turns import turns_of
from kockapoker.sheets import paper
from kockapoker.sheets.terminal import to_text

_GAME_ID, _SEED, _AT = "6f1c2a9e04b7d3358ac1e072", "5a" * 32, "2026-01-01T12:00:00.000000Z"
_TOKEN = "3e9a" * 10
_DICE = (2, 2, 3, 1, 6)


def add_examples(operations: list[dict[str, Any]]) -> None:
    """Where a route gives none of its own."""
    written = orjson.loads(files(__package__).joinpath("examples.json").read_bytes())
    responses = written["responses"] | _played(written["requests"]["addUpSheet"]["two boxes"])
    for operation in operations:
        name = operation["operationId"]
        if bodies := written["requests"].get(name):
            [content] = operation["requestBody"]["content"].values()
            content["examples"] = {title: {"value": body} for title, body in bodies.items()}
        for status, response in operation["responses"].items():
            example = responses.get(f"{name} {status}") or responses.get(name)
            if example and status.startswith("2"):
                for content in response.get("content", {}).values():
                    content["example"] = example


def _played(paper_sheet: dict[str, Any]) -> dict[str, Any]:
    seats = [Seat(1, "Anna"), Seat(2, "Béla")]
    waiting = seating.create(_GAME_ID, _SEED, Setup(KOCKAPOKER), seats[:1], 1, _AT)
    real_dice = seating.create(_GAME_ID, None, Setup(KOCKAPOKER, PHYSICAL), seats, 0, _AT)
    started = seating.create(_GAME_ID, _SEED, Setup(KOCKAPOKER), seats, 0, _AT)
    rolled = moves.roll(started, [1], moves.RollSpec())
    scored = moves.score(rolled, [1], sheet.highest_scoring(rolled.game.options()))
    players = serializers.serialize_players(scored.game)
    turns = [serializers.serialize_turn(scored.game, turn) for turn in turns_of(scored.events)]
    page = {"games": [serializers.serialize_summary(waiting.game)], "next_cursor": None}
    labels = {"external_id": "channel-7", "metadata": {"thread": "42"}}
    tokens = {"host": _TOKEN, "seats": ["7b02" * 10, "c55d" * 10]}
    return {
        "createGame": serialize_game(started.game) | {"tokens": tokens, "invite_code": None},
        "joinGame": {"seat": 2, "token": _TOKEN, "game": serialize_game(started.game)},
        **dict.fromkeys(["listPublicGames", "listOwnGames"], page),
        **dict.fromkeys(["startGame", "rematchGame", "changeClock"], serialize_game(started.game)),
        **dict.fromkeys(["getGame", "throwDice", "rematchGame 200"], serialize_game(rolled.game)),
        "listAppGames": page | {"games": [serializers.serialize_summary(started.game) | labels]},
        **dict.fromkeys(["writeScore", "correctScore"], serialize_game(scored.game)),
        "undoScore": serialize_game(real_dice.game),
        "leaveGame": serialize_game(seating.leave(scored, 2).game),
        "abandonGame": serialize_game(seating.abandon(scored).game),
        "getSheetText": to_text(rolled.game, "en"),
        "getScores": serializers.serialize_scores(scored.game),
        "listSeats": {"players": players},
        "getSeat": players[0],
        "listEvents": {"events": scored.events, "version": scored.game.version},
        "listTurns": {"turns": turns, "next_cursor": None},
        **dict.fromkeys(["getTurn", "getCurrentTurn"], turns[0]),
        "listRulesets": {"rulesets": [serializers.serialize_ruleset(KOCKAPOKER, "en")]},
        "getRuleset": serializers.serialize_ruleset(KOCKAPOKER, "en"),
        **dict.fromkeys(["scoreDice", "scoreDiceInBody"], serializers.serialize_score(KOCKAPOKER, _DICE)),
        "scoreBatch": serializers.serialize_batch(KOCKAPOKER, [_DICE]),
        "addUpSheet": paper.add_up(
            KOCKAPOKER, [paper.Column(each["name"], each["sheet"], {}) for each in paper_sheet["players"]]
        ),
    }
