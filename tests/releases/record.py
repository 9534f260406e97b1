"""Keeps this release's database and OpenAPI document: `python -m tests.releases.record`. Once a release."""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support.api import Api, Table, ok
from tests.support.apps import App, Receiver
from tests.support.contract import ROOT
from tests.support.server import Server, wait_until


def play_all_kinds(api):
    """Gives the games by name, the players, and the moves that were sent with a key."""
    anna, bela, gone = (api.register(name) for name in ("Anna", "Béla", "Zebulon"))
    games = {
        "waiting": api.new_game(["Győző"], open_seats=2, visibility="public"),
        "playing": api.new_game(["Anna", "Béla", {"bot": "greedy"}], house_rules={"rolls_per_turn": 3}),
        "finished": api.new_game([], open_seats=3),
        "real dice": api.new_game(["Anna"], dice_source="physical", ruleset="yahtzee"),
        "timed out": api.new_game(["Anna"], turn_seconds=1, ruleset="yatzy"),
    }
    ok(games["waiting"].join(bearer=anna["token"]), 201)
    ok(games["waiting"].delete("/players/2", token=anna["token"]))

    finished = games["finished"]
    tokens = {ok(finished.join(bearer=p["token"]), 201)["seat"]: p["token"] for p in (anna, bela, gone)}
    api.delete(f"/v1/players/{gone['id']}", token=gone["token"])
    keyed = [(finished, "/turns/current/rolls", {"salt": "abc"}, anna["token"])]
    keyed += [(games["playing"], "/turns/current/rolls", body, None) for body in ({}, {"keep": []})]
    keyed += [
        (games["real dice"], "/scores", {"category": box, "dice": "44444"}, None)
        for box in ("yahtzee", "fours")
    ]
    retries = []
    for number, (table, part, body, token) in enumerate(keyed):
        request = {
            "path": table.path + part,
            "body": body,
            "token": token or table.host,
            "key": f"key {number}",
        }
        retries.append({"request": request, "answer": ok(api.post(**request))})

    ok(finished.write("chance", token=anna["token"]))
    finished.play_out(tokens)
    games["rematch"] = Table(api, finished.created | {"id": ok(finished.post("/rematch"), 201)["id"]})
    ok(games["real dice"].write("chance", "12345"))
    ok(games["real dice"].delete("/scores/3"))
    ok(games["real dice"].write("chance", "12345"))
    correction = {"category": "chance", "dice": "12346"}
    ok(api.request("PUT", f"{games['real dice'].path}/scores/3", correction, token=games["real dice"].host))
    ok(games["real dice"].delete("/scores/3"))
    games["clock"] = clocked = api.new_game(adjustable_clock=True, first_seat="random")
    for seconds in (600, 0):
        ok(api.request("PATCH", clocked.path, {"turn_seconds": seconds}, token=clocked.host))
    wait_until(lambda: games["timed out"].read()["status"] == "abandoned")
    return games, [anna, bela], retries


def play_as_an_app(app):
    """Its receiver refuses everything, so each of its messages is still waiting."""
    dora, emil = app.register("Dóra"), app.register("Emil")
    app.play_out(app.new_game(dora, emil, external_id="channel 7", metadata={"thread": "42"}))
    creation = {"path": "/v1/games", "body": {"players": [{"player_id": dora["id"]}]}, "key": "message 1"}
    created = ok(app.api.post(**creation, token=app.key), 201)
    paths = ["/v1/app/games", "/v1/app/players", "/v1/leaderboard"]
    return {
        "id": app.id,
        "key": app.key,
        "secret": app.secret,
        "messages": 30 + 1 + 1,  # the first game's turns and its end, and the second's first turn
        "creation": {"request": creation, "answer": created},
        "reads": {path: app.get(path) for path in paths},
    }


def main():
    folder = Path(__file__).parent / version("kockapoker")
    folder.mkdir()
    with (
        tempfile.TemporaryDirectory() as home,
        Receiver(lambda post: 500) as receiver,
        Server(home) as server,
        Api(server.url) as api,
    ):
        games, players, retries = play_all_kinds(api)
        paths = ["/v1/games", "/v1/leaderboard", *(f"/v1/players/{player['id']}" for player in players)]
        paths += [
            table.path + part for table in games.values() for part in ("", "/events?limit=500", "/turns")
        ]
        record = {
            "games": {name: table.created for name, table in games.items()},
            "players": players,
            "retries": retries,
            "app": play_as_an_app(App(api, server.database_url, receiver.url)),
            "reads": {path: ok(api.get(path)) for path in paths},
        }
        server.stop()  # or it might hold a message just then
        server.run("backup", folder / "games.db").check_returncode()
    (folder / "record.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")
    shutil.copy(ROOT / "openapi/openapi.json", folder)


if __name__ == "__main__":
    main()
