"""What a session adds to a move, and whether matchmaking slows down while many other pools are waiting."""

import json
from contextlib import ExitStack
from functools import partial
from itertools import cycle

from tests.bench import servers
from tests.bench.clients import OurTable, Reader
from tests.bench.load import CONNECTIONS, Side, alternate, playing, together
from tests.bench.wire import Http, bearer, request


class PlayersTable(OurTable):
    """Two registered players move with their own tokens, or with sessions."""

    def __init__(self, port, with_sessions):
        super().__init__(port)
        self.with_sessions, self.tokens = with_sessions, []

    async def begin(self):
        for name in () if self.tokens else ("Anna", "Béla"):
            player = await self._post("/v1/players", name=name)
            path = f"/v1/players/{player['id']}/sessions"
            self.tokens.append(
                (await self._post(path, player["token"]) if self.with_sessions else player)["token"]
            )
        created = await self._post("/v1/games", open_seats=2)
        for token in self.tokens:
            joined = await self._post(
                f"/v1/games/{created['id']}/players", token, invite_code=created["invite_code"]
            )
        self.game_id, self.version = created["id"], joined["game"]["version"]

    async def _post(self, path, token=None, **body):
        message = request("POST", path, bearer(token) if token else "", json.dumps(body))
        return json.loads(await self.connection.ask(message))


async def sessions(options, folder, report):
    with servers.ours(folder) as server:
        sides = {
            name: await playing(partial(PlayersTable, with_sessions=name == "a session"), server)
            for name in ("a player's token", "a session")
        }
        token, session = report.add_loads(
            "moves", await alternate(sides, options.runs, options.seconds)
        ).values()
    report.at_most(
        "CPU time of a move with a session, to a player's token", session.server_cpu / token.server_cpu, 1.15
    )


def _seek(pool):
    body = {"name": "Anna", "pool": pool, "wait_seconds": 3600, "turn_seconds": 3600}
    return request("POST", "/v1/matchmaking", body=json.dumps(body))


async def matchmaking(options, folder, report):
    counts, sides = (20, 200) if options.quick else (1000, 10_000), {}
    with ExitStack() as stack:
        for count in counts:
            server = stack.enter_context(servers.ours(folder))
            connection = await Http.open(server.port)
            for number in range(count):
                await together([connection.ask(_seek(f"waiting {number}"))])
            connection.close()
            # Each client has its own pool, in which it creates a game and then fills it.
            clients = [Reader(server.port, cycle([_seek(str(number))])) for number in range(CONNECTIONS)]
            sides[f"{count:,} other pools"] = Side(clients, server.pid)
        few, many = report.add_loads(
            "matchmaking", await alternate(sides, options.runs, options.seconds)
        ).values()
    measure = f"CPU time of matchmaking with {counts[1]:,} other pools waiting, to {counts[0]:,}"
    report.at_most(measure, many.server_cpu / few.server_cpu, 1.2)
