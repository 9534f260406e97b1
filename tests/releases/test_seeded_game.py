"""A test game gives the same events in every release. Never record `seeded_game.json` again."""

import json
from pathlib import Path

from tests.support.api import Table, ok

RECORD = json.loads(Path(__file__).with_name("seeded_game.json").read_text("utf-8"))
del RECORD["events"][0]["clock_waits"]  # This option no longer exists.


def test_a_recorded_game_with_every_kind_of_bot_replays_from_its_seed(api):
    table = Table(api, ok(api.post("/v1/games", RECORD["game"]), 201))
    for part, body in RECORD["moves"]:
        ok(table.post(part, body))
    assert {player["bot"] for player in table.read()["players"]} == {None, "random", "greedy", "optimal"}
    for event, recorded in zip(table.events(), RECORD["events"], strict=True):
        assert {name: event[name] for name in recorded} == recorded
