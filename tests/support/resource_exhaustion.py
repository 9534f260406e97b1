"""The cheapest ways for one address to fill a server's disk and memory."""

import resource
import socket
from contextlib import ExitStack, suppress
from itertools import count

import psutil

from kockapoker.http.limits.size_limits import MAX_BODY_BYTES
from tests.support.api import Table
from tests.support.database import sql

LONG_NAMES = [chr(0x20000 + number) * 40 for number in range(20)]


class Full(Exception):
    pass


def _post(api, path, body=None, token=None):
    return _send(api, "POST", path, body, token)


def _send(api, method, path, body, token):
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(next(_keys))} if token else {}
    response = api.http.request(method, path, json=body, headers=headers)
    if response.status_code == 429 and "storage_mb" in response.text:
        raise Full
    assert response.is_success, response.text
    return response.json()


_keys = count()


def games_of_bots(api):
    _post(api, "/v1/games", {"players": [{"bot": "random"}] * 20, "house_rules": {"rolls_per_turn": 3}})


# With the server's dice, a public game has a clock, and is charged for turns that it has not stored yet.
_LISTED = {"visibility": "public", "dice_source": "physical"}


def games_of_long_names(api):
    _post(api, "/v1/games", {"players": LONG_NAMES, **_LISTED})


def games_just_past_a_page(api):
    """Create games whose first event is just too long to share an SQLite page."""
    _post(api, "/v1/games", {"players": [f"Player {number}" for number in range(13)], **_LISTED})


def coming_and_going(api):
    table = Table(api, _post(api, "/v1/games", {"open_seats": 2, "visibility": "public"}))
    for _visit in range(200):
        _post(api, f"{table.path}/players", {"name": LONG_NAMES[0]})
        _send(api, "DELETE", f"{table.path}/players/1", None, table.host)


def latecomers(api):
    table = Table(api, _post(api, "/v1/games", {"players": LONG_NAMES[:1]}))
    for name in LONG_NAMES[1:]:
        _post(api, f"{table.path}/players", {"name": name}, table.host)


def players(api):
    _post(api, "/v1/players", {"name": LONG_NAMES[0], "token": f"{next(_keys):032}"})


FILLERS = [games_of_bots, games_of_long_names, games_just_past_a_page, coming_and_going, latecomers, players]


def stored_bytes(url):
    if url.startswith("sqlite"):
        return sql(url, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]
    tables = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    return int(sql(url, "VACUUM FULL", tables)[0][0])


def bytes_until_refused(api, url, filler):
    before = stored_bytes(url)
    with suppress(Full):
        for _round in range(10_000):
            filler(api)
    return stored_bytes(url) - before


def memory_for_stalled_bodies(server, addresses, meanwhile):
    """Send an almost complete body from each address, and return the worker's peak growth in memory."""
    [worker] = [child for child in psutil.Process(server.pid).children() if child.num_threads() > 3]
    cap = worker.memory_info().data + 400 * 2**20
    worker.rlimit(psutil.RLIMIT_DATA, (cap, cap))
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    before = most = worker.memory_info().rss
    with ExitStack() as held:
        for address in addresses:
            connection = held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            head = f"POST /v1/scores HTTP/1.1\r\nHost: test\r\nX-Forwarded-For: {address}\r\n"
            request = f"{head}Content-Length: {MAX_BODY_BYTES}\r\n\r\n".encode() + b" " * (MAX_BODY_BYTES - 1)
            connection.setblocking(False)
            connection.send(request)  # This sends as much as the system accepts.
            most = max(most, worker.memory_info().rss)
        meanwhile()
        return max(most, worker.memory_info().rss) - before
