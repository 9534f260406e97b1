"""Whether an app's lists slow down when its two players have finished ten times the games."""

import json
import sqlite3
from contextlib import ExitStack, closing

from kockapoker.play import apps
from tests.bench import filling, servers
from tests.bench.load import alternate, progress, reading
from tests.bench.wire import Broken, Http, bearer, request
from tests.support.apps import operate

PLAYING = 20  # This is less than a page, so a list without an index would read the whole history.
# Each list has a path, and the games or players that it must return.
LISTS = {
    "an app's games": ("/v1/app/games", 50),
    "an app's games in play": ("/v1/app/games?status=playing", PLAYING),
    "a channel's games in play": ("/v1/app/games?external_id=channel&status=playing", PLAYING),
    "a player's games in play": ("/v1/app/games?player_id={player}&status=playing", PLAYING),
    "an app's players": ("/v1/app/players", 2),
    "`my_turn`": ("/v1/players/{player}/games?my_turn=true", PLAYING),
}


async def measure(options, folder, report):
    counts = (100, 300) if options.quick else (2000, 20_000)
    progress("  filling the databases")
    source = folder / "originals.db"
    originals = [game for game in filling.play_originals(source, 24) if game.seats[0].player_id]
    with ExitStack() as stack:
        sides = {title: {} for title in LISTS}
        for count in counts:
            filled = filling.fill(folder / f"{count}.db", count, source, originals, player_count=2)
            own = bearer(_give_to_an_app(filled))
            server = stack.enter_context(servers.ours(folder, f"sqlite:///{filled.path}"))
            connection = await Http.open(server.port)
            body = {"players": [{"player_id": each} for each in filled.player_ids], "external_id": "channel"}
            for _ in range(PLAYING):
                await connection.ask(request("POST", "/v1/games", own, json.dumps(body)))
            for title, (template, length) in LISTS.items():
                path = template.format(player=filled.player_ids[0])
                page = json.loads(await connection.ask(request("GET", path, own)))
                if len(page.get("games") or page.get("players", ())) != length:
                    raise Broken(f"{path} did not give {length} entries")
                sides[title][f"{count:,} finished games"] = reading(server, [path], own)
            connection.close()
        for title, pair in sides.items():
            few, many = report.add_loads(
                title, await alternate(pair, options.runs, options.seconds / 2)
            ).values()
            measure = f"CPU time of {title} at {counts[1]:,} finished games, to {counts[0]:,}"
            report.at_most(measure, many.server_cpu / few.server_cpu, 1.2)


def _give_to_an_app(filled):
    """Assign all games and players to a new app, and return its key."""
    app = operate(f"sqlite:///{filled.path}", apps.create, "Bench", None, 100)
    with closing(sqlite3.connect(filled.path)) as connection, connection:
        connection.execute("UPDATE players SET public = 0")
        connection.execute("INSERT INTO app_players SELECT id, ?, name, created_at FROM players", [app["id"]])
        connection.execute(
            "INSERT INTO app_games SELECT game_id, ?, 'channel', '{}', status, created_at, 0 "
            "FROM seats WHERE player_id = ?",
            [app["id"], filled.player_ids[0]],
        )
    return app["key"]
