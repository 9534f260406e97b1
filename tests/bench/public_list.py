"""A page of the public list: the same page again, and pages that are new."""

import json
from contextlib import ExitStack
from itertools import cycle, islice

from tests.bench import servers
from tests.bench.load import alternate, create_games, reading
from tests.bench.scale import PAGE, check_full_page
from tests.bench.wire import Http, request

BOT = {"bot": "greedy"}
KINDS = [{"players": [BOT, BOT]}, {"players": ["Anna", BOT]}, {"players": ["Anna"], "open_seats": 1}]


async def measure(options, folder, report):
    commits = {"ours": None} | ({options.base: options.base} if options.base else {})
    pages = 2 if options.quick else 120  # This is far more games than the workers cache.
    with ExitStack() as stack:
        running = {name: stack.enter_context(servers.ours(folder, commit=commits[name])) for name in commits}
        paths = {name: await _fill(server, pages) for name, server in running.items()}
        for title, count in (("the same page", 1), ("a page of games not seen before", pages)):
            sides = {name: reading(server, paths[name][:count]) for name, server in running.items()}
            results = await alternate(sides, options.runs, options.seconds / 2)
            report.add_loads(f"the public list, {title}", results, options.base)


async def _fill(server, pages):
    """Create the games, and return the path of each page."""
    bodies = islice(cycle(json.dumps(kind | {"visibility": "public"}) for kind in KINDS), pages * PAGE)
    await create_games(server, (request("POST", "/v1/games", body=body) for body in bodies))
    paths, connection = ["/v1/games"], await Http.open(server.port)
    while cursor := json.loads(await connection.ask(request("GET", paths[-1])))["next_cursor"]:
        paths.append(f"/v1/games?cursor={cursor}")
    connection.close()
    await check_full_page(server, paths[-1], "games")
    return paths
