"""A page of the public list, beside the baseline's."""

from contextlib import ExitStack

import httpx

from tests.bench import servers
from tests.bench.load import alternate, reading
from tests.bench.scale import PAGE, check_full_page
from tests.bench.wire import HOST

BOT = {"bot": "greedy"}
KINDS = [{"players": [BOT, BOT]}, {"players": ["Anna", BOT]}, {"players": ["Anna"], "open_seats": 1}]


async def measure(options, folder, report):
    starts = {"ours": servers.ours} | ({} if options.ours_only else {"1.0.0": servers.baseline})
    with ExitStack() as stack:
        sides = {}
        for name, start in starts.items():
            server = stack.enter_context(start(folder))
            with httpx.Client(base_url=f"http://{HOST}:{server.port}", trust_env=False) as client:
                for number in range(PAGE):
                    body = KINDS[number % len(KINDS)] | {"visibility": "public"}
                    client.post("/v1/games", json=body).raise_for_status()
            await check_full_page(server, "/v1/games", "games")
            sides[name] = reading(server, ["/v1/games"])
        results = await alternate(sides, options.runs, options.seconds / 2)
    ours, *others = report.add_loads("the public list", results).values()
    for baseline in others:
        ratio = ours.server_cpu / baseline.server_cpu
        report.at_most(f"CPU time of a page of the public list, to commit {servers.BASELINE}", ratio, 0.5)
