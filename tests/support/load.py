"""Clients that play without pause, retry with their idempotency keys, and record every response."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import httpx

from tests.support.api import Table, ok
from tests.support.clients import local_client
from tests.support.rulesets import verify_events
from tests.support.server import wait_until

PEOPLE = (1, 3)  # These are seats. A bot sits between them.


class Move(NamedTuple):
    part: str
    body: dict
    token: str
    key: str
    response: dict


@dataclass
class Played:
    created: dict
    player: dict
    moves: list = field(default_factory=list)


class Load:
    """A context manager that runs the clients. On exit, each plays its game to the end."""

    def __init__(self, urls, clients=4):
        self.games = []
        self._urls = urls
        self._clients = clients
        self._tallies = [Counter() for _client in range(clients)]
        self._stopping, self._failed = threading.Event(), threading.Event()

    def __enter__(self):
        self._http = local_client(timeout=60)
        self._pool = ThreadPoolExecutor(self._clients)
        self._running = [self._pool.submit(self._play, number) for number in range(self._clients)]
        return self

    def __exit__(self, kind, *error):
        self._stopping.set()
        if kind:
            self._failed.set()
        self._pool.shutdown()
        self._http.close()
        if not kind:
            for client in self._running:
                client.result()

    @property
    def tally(self):
        return sum((Counter(dict(tally)) for tally in self._tallies), Counter())

    def wait_for(self, more, what="answered"):
        goal = self.tally[what] + more
        wait_until(lambda: [c.result() for c in self._running if c.done()] or self.tally[what] >= goal, 60)

    def check(self, api):
        """Check that every game has exactly the acknowledged moves, and counts once in the statistics."""
        totals = {}
        for played in self.games:
            table = Table(api, played.created)
            shown, events = table.read(), table.events()
            assert shown == played.moves[-1].response
            assert shown["status"] == "finished"
            verify_events(shown, events)
            check_moves(played.moves, events)
            for move in played.moves[::12]:
                again = table.post(move.part, move.body, token=move.token, key=move.key)
                assert (ok(again), again.headers["Idempotency-Replayed"]) == (move.response, "true")
            totals.setdefault(played.player["id"], []).append(shown["players"][2]["total"])
        assert len(totals) == self._clients
        for player_id, own in totals.items():
            stats = ok(api.get(f"/v1/players/{player_id}"))["stats"]["kockapoker"]
            assert (stats["games"], stats["best"]) == (len(own), max(own))

    def _play(self, number):
        chance, keys, tally = random.Random(number), count(), self._tallies[number]

        def send(path, body, token=None, key=None):
            named = {"Authorization": token and f"Bearer {token}", "Idempotency-Key": key}
            return self._send(path, body, {name: v for name, v in named.items() if v}, chance, tally)

        player = send("/v1/players", {"name": "Béla", "public": True})
        while not self._stopping.is_set():
            created = send("/v1/games", {"players": ["Anna", {"bot": "random"}], "open_seats": 1})
            path, tokens = f"/v1/games/{created['id']}", {1: created["tokens"]["host"], 3: player["token"]}
            game = send(f"{path}/players", {"invite_code": created["invite_code"]}, player["token"])["game"]
            played = Played(created, player)
            self.games.append(played)
            while turn := game["turn"]:
                assert turn["seat"] in PEOPLE, "the bot has not moved"
                key, token = f"move-{next(keys)}", tokens[turn["seat"]]
                part, body = _choose(turn, key, chance)
                game = send(path + part, body, token, key)
                played.moves.append(Move(part, body, token, key, game))
                tally["answered"] += 1

    def _send(self, path, body, headers, chance, tally):
        give_up = time.monotonic() + 120
        while time.monotonic() < give_up and not self._failed.is_set():
            try:
                response = self._http.post(chance.choice(self._urls) + path, json=body, headers=headers)
            except httpx.ConnectError:
                pass
            except httpx.TransportError:
                tally["cut off"] += 1
            else:
                if response.is_success:
                    tally["replayed"] += "Idempotency-Replayed" in response.headers
                    return response.json()
                assert response.status_code == 503, response.text
                tally["unavailable"] += 1
            time.sleep(0.1)
        raise AssertionError(f"no answer to {path}")


def _choose(turn, key, chance):
    """Choose a move. Its key is also its salt, so that a throw's event shows which request made it."""
    if turn["dice"] is None:
        return "/turns/current/rolls", {"salt": key}
    if turn["rolls_left"] and chance.random() < 0.5:
        return "/turns/current/rolls", {"salt": key, "keep": turn["dice"][:2]}
    return "/scores", {"category": chance.choice(list(turn["options"]))}


def check_moves(moves, events):
    made = [event for event in events if event["type"] in ("rolled", "scored") and event["seat"] in PEOPLE]
    assert len(made) == len(moves)
    for move, event in zip(moves, made, strict=True):
        if event["type"] == "rolled":
            told = (move.body["salt"], move.response["turn"]["dice"], move.response["version"])
            assert (event["salt"], event["dice"], event["seq"]) == told
        else:
            sheet = move.response["players"][event["seat"] - 1]["sheet"]
            assert (event["category"], event["points"]) == (move.body["category"], sheet[event["category"]])
