"""What one address can make a server hold: in memory, and on its disk in a day."""

from kockapoker.settings import read_settings
from tests.bench.servers import Running
from tests.support.api import Api
from tests.support.hosting import settings
from tests.support.resource_exhaustion import FILLERS, bytes_until_refused, memory_for_stalled_bodies
from tests.support.server import COMMAND, Server

_NO_OTHER = dict.fromkeys(["LIMIT_REQUESTS", "LIMIT_GAMES", "LIMIT_REGISTRATIONS"], "1000000/minute")


async def measure(options, folder, report):
    for name, spread in {"one address": 1, "2,000 addresses": 2000}.items() if not options.quick else ():
        with Server(folder, env=settings(PROXIES="1")) as server, Api(server.url) as api:
            addresses = ["10.0.{}.{}".format(*divmod(number % spread, 256)) for number in range(2000)]
            running = Running(server.port, server.process.pid)
            grown = memory_for_stalled_bodies(running, addresses, lambda: api.new_game().play_turn())
        report.at_most(f"Memory for 2,000 stalled bodies from {name}", grown / 1e6, 100, "MB")
    megabytes, stored = 1 if options.quick else 10, []
    for filler in FILLERS[:1] if options.quick else FILLERS:
        env = settings(LIMIT_STORAGE_MB=f"{megabytes}/day", **_NO_OTHER)
        with Server(folder / filler.__name__, env=env, command=[COMMAND]) as server, Api(server.url) as api:
            stored.append(bytes_until_refused(api, server.database_url, filler))
    [rate] = read_settings({}).limit_storage_mb
    report.at_most(
        "What one address can store in a day", max(stored) / 1e6 * rate.amount / megabytes, 300, "MB"
    )
