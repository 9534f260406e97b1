import random
import secrets
from collections import Counter

import pytest

from tests.support.api import Api, ok
from tests.support.server import wait_until
from tests.support.wire import Call, Stream, bearer


def test_a_client_that_loses_a_third_of_its_responses_makes_exactly_the_moves_it_meant(server, api):
    chance, table = random.Random(3), api.new_game()
    meant, seen = [], Counter()

    def move(part, body):
        """Send a move. Each attempt has its own connection, so it may reach either worker in any order."""
        headers = bearer(table.host) | {"Idempotency-Key": f"move {len(meant)}"}
        while True:
            call = Call(server, table.path + part, headers, "POST", body)
            if chance.random() >= 1 / 3:
                game = call.json()
                seen["replayed"] += call.response.getheader("Idempotency-Replayed") == "true"
                return game
            seen["lost"] += 1
            if chance.random() < 0.5:  # The response is lost. Otherwise the client gives up at once.
                assert call.response.status == 200
            call.close()

    game = table.created
    while turn := game["turn"]:
        if turn["dice"] and not (turn["rolls_left"] and chance.random() < 0.7):
            category = chance.choice(list(turn["options"]))
            meant.append(
                {"type": "scored", "turn": turn["number"], "category": category, "dice": turn["dice"]}
            )
            game = move("/scores", {"category": category})
        else:
            throw = {"hold": [bool(turn["dice"])] * 2 + [False] * 3, "salt": str(len(meant))}
            meant.append({"type": "rolled", "turn": turn["number"], **throw})
            game = move("/turns/current/rolls", throw)
    made = table.events()[2:-1]
    assert [{name: event[name] for name in wish} for event, wish in zip(made, meant, strict=True)] == meant
    assert game == table.read()
    assert seen["lost"] >= 20
    assert seen["replayed"] >= 10


@pytest.mark.parametrize("when", ["before the throw", "after the throw", "out of turn"])
def test_a_player_who_resigns_never_blocks_the_others(api, when):
    table = api.new_game(["Anna"], open_seats=1)
    bela = ok(table.join("Béla"), 201)["token"]
    if when != "out of turn":
        table.play_turn()
    if when == "after the throw":
        ok(table.roll(token=bela))
    assert ok(table.delete("/players/2", token=bela))["turn"]["seat"] == 1
    game = table.play_out()
    assert (game["status"], game["winners"], game["players"][1]["rank"]) == ("finished", [1], None)


def test_no_response_or_log_shows_the_seed_early_or_a_secret_twice(server):
    responses = []

    def keep(response):
        responses.append(str(response.headers.raw).encode() + response.read())

    def look():
        parts = (
            "players players/1 turns turns/1 turns/current scores events advice review sheet.csv sheet.pdf"
        )
        for path in [table.path, *(f"{table.path}/{part}" for part in parts.split())]:
            api.get(path), api.get(path, token=table.host)
        api.get("/v1/games"), api.get("/v1/leaderboard"), api.get(f"/v1/players/{cili['id']}")
        api.get(f"/v1/players/{cili['id']}/games", token=cili["token"])
        with Stream(server, table, "0") as stream:
            responses.append(repr([next(stream) for _ in range(table.read()["version"] + 1)]).encode())

    with Api(server.url) as api:
        table = api.new_game(["Anna", {"bot": "greedy"}], open_seats=2, visibility="public")
        cili, bela = (
            api.register("Cili", public=True),
            ok(table.join("Béla", token=secrets.token_hex(16)), 201),
        )
        hidden = [table.host, table.seats[0], table.invite_code, cili["token"], bela["token"]]
        api.http.event_hooks["response"] = [keep]
        look()
        ok(table.join(bearer=cili["token"]), 201)
        ok(table.roll(key="first")), ok(table.write("chance"))
        look()
        for secret in hidden:  # Send them in the wrong places, as a careless client would.
            table.join("Dóra", bearer=secret), table.roll(token=secret + "x"), table.write(None, token=secret)
            api.get(f"/v1/games/{secret}"), api.get(f"{table.path}?token={secret}")
        for seat, token in {1: table.host, 3: bela["token"], 4: cili["token"]}.items():
            before_the_end = len(responses)
            seed = ok(table.delete(f"/players/{seat}", token))["fairness"]["seed"]
        assert seed.encode() not in b"".join(responses[:before_the_end])
        # A replay shows the game as it was then.
        assert ok(table.roll(key="first"))["fairness"]["seed"] is None
        look()
        marker = api.get("/healthz").headers["X-Request-Id"]
    wait_until(lambda: marker in server.log)
    assert [secret for secret in hidden if secret.encode() in b"".join(responses)] == []
    assert [secret for secret in [*hidden, seed, table.id] if secret in server.log] == []
