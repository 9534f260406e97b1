"""The load's clients. Each can `connect`, take a timed `step` repeatedly, and `close`."""

import asyncio
import json
import re
import secrets
from time import perf_counter

from kockapoker.ruleset_files import SHIPPED
from tests.bench.wire import Broken, Http, SocketIo, Stream, bearer, request

HOLD = [True, True, False, False, False]
# Every game is the same 90 moves. Each has a zero-based seat, a name and an argument.
SCRIPT = [
    (seat, move, given)
    for category in SHIPPED["kockapoker"].categories
    for seat in (0, 1)
    for move, given in (("roll", None), ("roll", HOLD), ("write", category.id))
]
NEW_GAME = request("POST", "/v1/games", body='{"players": ["Anna", "Béla"]}')


class Client:
    def __init__(self, port):
        self.port = port

    async def connect(self):
        self.connection = await Http.open(self.port)

    async def close(self):
        self.connection.close()


class Reader(Client):
    """Sends the next of the requests, which several readers may share."""

    def __init__(self, port, requests):
        super().__init__(port)
        self.requests = requests

    async def step(self):
        start = perf_counter()
        await self.connection.ask(next(self.requests))
        return perf_counter() - start


class Table(Client):
    """Plays game after game, for both seats. A game goes on from one run into the next."""

    moves_made = len(SCRIPT)

    async def step(self):
        if self.moves_made == len(SCRIPT):
            await self.begin()
            self.moves_made = 0
        message = self.next_move()
        start = perf_counter()
        response = await self.connection.ask(message)
        seconds = perf_counter() - start
        self.moves_made += 1
        if not self.accepted(response, ends_game=self.moves_made == len(SCRIPT)):
            raise Broken(f"move {self.moves_made} of a game was not made: {response.decode()}")
        return seconds


def _route_and_body(move, given):
    if move == "write":
        return "scores", json.dumps({"category": given})
    return "turns/current/rolls", json.dumps({"hold": given}) if given else ""


class OurTable(Table):
    MOVES = tuple((seat, *_route_and_body(move, given)) for seat, move, given in SCRIPT)
    VERSION = re.compile(rb'"version": ?(\d+)')

    async def begin(self):
        game = json.loads(await self.connection.ask(NEW_GAME))
        self.game_id, self.tokens, self.version = game["id"], game["tokens"]["seats"], game["version"]

    def next_move(self):
        seat, route, body = self.MOVES[self.moves_made]
        headers = (
            f"Authorization: Bearer {self.tokens[seat]}\r\nIdempotency-Key: {self.game_id}-{self.version}\r\n"
        )
        return request("POST", f"/v1/games/{self.game_id}/{route}", headers, body)

    def accepted(self, response, ends_game):
        self.version += 2 if ends_game else 1  # The end is a separate event.
        return int(self.VERSION.search(response)[1]) == self.version


class AppTable(OurTable):
    """An app plays both seats with its key."""

    MOVES = tuple(
        (route, json.dumps({"seat": seat + 1, **json.loads(body or "{}")}))
        for seat, route, body in OurTable.MOVES
    )

    def __init__(self, port, key):
        super().__init__(port)
        self.own = bearer(key)

    async def begin(self):
        body = '{"players": ["Anna", "Béla"], "external_id": "channel-7", "metadata": {"thread": "42"}}'
        game = json.loads(await self.connection.ask(request("POST", "/v1/games", self.own, body)))
        self.game_id, self.version = game["id"], game["version"]

    def next_move(self):
        route, body = self.MOVES[self.moves_made]
        headers = f"{self.own}Idempotency-Key: {self.game_id}-{self.version}\r\n"
        return request("POST", f"/v1/games/{self.game_id}/{route}", headers, body)


class WatchedTable(OurTable):
    """A game that streams follow. `delays` gets the time from each move's response to its event."""

    def __init__(self, port, delays, watchers=1):
        super().__init__(port)
        self.delays, self.watchers = delays, watchers
        self.streams, self.answered = [], {}

    async def connect(self):
        await super().connect()
        if self.moves_made < len(SCRIPT):
            await self._watch()

    async def begin(self):
        await self._wait_for_events()
        await super().begin()
        await self._watch()

    def accepted(self, response, ends_game):
        self.answered[self.version + 1] = perf_counter()
        return super().accepted(response, ends_game)

    async def close(self):
        await self._wait_for_events()
        await super().close()

    async def _watch(self):
        streams = (Stream.watch(self.port, self.game_id) for _ in range(self.watchers))
        self.streams = await asyncio.gather(*streams)

    async def _wait_for_events(self):
        """Wait for late events too, since leaving them out would make the p99 look better."""
        for stream in self.streams:
            await stream.reach(self.version)
            if missing := self.answered.keys() - stream.heard.keys():
                raise Broken(f"a stream left out the events {sorted(missing)}")
            self.delays += [max(0, stream.heard[event] - moment) for event, moment in self.answered.items()]
            stream.close()
        self.streams, self.answered = [], {}


class PeerTable(Table):
    """Syncs as a spectator and moves without credentials, which is the least work for the peer."""

    NAMESPACE = "/kockapoker"
    ACTIONS = tuple(
        (
            seat,
            json.dumps(
                {"type": "MAKE_MOVE", "payload": {"type": move, "args": [given], "playerID": str(seat)}}
            ),
        )
        for seat, move, given in SCRIPT
    )

    async def connect(self):
        self.connection = await SocketIo.join(self.port, self.NAMESPACE)
        if self.moves_made < len(SCRIPT):
            await self._sync()

    async def begin(self):
        self.match_id = secrets.token_hex(6)
        await self._sync()  # This creates the match if it does not exist.

    def next_move(self):
        seat, action = self.ACTIONS[self.moves_made]
        return self._event(f'"update",{action},{self.moves_made},"{self.match_id}","{seat}"')

    def accepted(self, response, ends_game):
        return b'"_stateID":%d' % self.moves_made in response and (not ends_game or b'"gameover"' in response)

    async def _sync(self):
        await self.connection.ask(self._event(f'"sync","{self.match_id}",null,null,2'))

    def _event(self, arguments):
        return SocketIo.frame(f"42{self.NAMESPACE},[{arguments}]")
