"""How soon a bot that plays many games on one connection is notified of its turn."""

import asyncio
import json
import random
from time import perf_counter

from tests.bench import servers
from tests.bench.load import percentile
from tests.bench.wire import Broken, Http, bearer, request


async def measure(options, folder, report):
    count, turns = (50, 10) if options.quick else (1000, 400)
    with servers.ours(folder) as server:
        # Each worker has an opponent, so half the moves are made in a process other than the bot's.
        opponents = [connections[0] for connections in await servers.connections_by_worker(server)]
        bot = await Http.open(server.port)
        player = json.loads(await bot.ask(request("POST", "/v1/players", body='{"name": "Bot"}')))
        own = bearer(player["token"])
        new_game = request(
            "POST", "/v1/games", own, json.dumps({"players": ["Anna", {"player_id": player["id"]}]})
        )
        games = [json.loads(await bot.ask(new_game)) for _ in range(count)]
        poll = request("GET", f"/v1/players/{player['id']}/games?my_turn=true&wait=30", own)
        delays = []
        for number, game in enumerate(random.sample(games, turns)):
            waiting = bot.ask(poll)
            opponent, seat = opponents[number % len(opponents)], bearer(game["tokens"]["seats"][0])
            score = await _roll(opponent, game, seat)
            await asyncio.sleep(random.uniform(0.01, 0.04))  # This avoids syncing with the server's polling.
            start = perf_counter()
            scoring = opponent.ask(score)
            heard = [each["id"] for each in json.loads(await waiting)["games"]]
            delays.append(perf_counter() - start)
            await scoring
            if heard != [game["id"]]:
                raise Broken(f"the bot was woken for {heard}, not for {game['id']}")
            await bot.ask(await _roll(bot, game, own))
    report.at_most(
        f"p99 from sending a move to a bot in {count:,} games", 1e3 * percentile(delays, 0.99), 100, "ms"
    )


async def _roll(connection, game, headers):
    """Roll, and return the request that ends the turn."""
    await connection.ask(request("POST", f"/v1/games/{game['id']}/turns/current/rolls", headers))
    return request("POST", f"/v1/games/{game['id']}/scores", headers, '{"category": "chance"}')
