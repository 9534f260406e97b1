"""The CPU time of refusing a request, and how a sheet's time grows with its size."""

import json
import random
import time
from statistics import median

from werkzeug.test import Client

from kockapoker.app import App
from kockapoker.http.limits.size_limits import MAX_BODY_BYTES
from kockapoker.settings import read_settings
from tests.bench.wire import Broken
from tests.support.hosting import settings

SMALL, LARGE = 25_000, 250_000


def _table(size, rows, columns, separators=",", encoding="cp1250"):
    """Return a table of distinct cells that look like labels."""
    width = max(size // (rows * columns) - 1, 1)

    def cell(row, column):
        return f"{row}é{column} Hármas".ljust(width, "ő")[:width] + separators[column % len(separators)]

    lines = ("".join(cell(row, column) for column in range(columns))[:-1] for row in range(rows))
    return "\n".join(lines).encode(encoding)[:size]


def _filled(size, start, part, end=""):
    return (start + part * ((size - len(start + end)) // len(part.encode())) + end).encode()


def _json_sheet(size):
    width = size // 400 - 10
    sheet = {f"{row} Total ".ljust(width, "a"): 1 for row in range(20)}
    return json.dumps({"players": [{"name": f"P{n}", "sheet": sheet} for n in range(20)]}).encode()


SHEETS = {
    "100 rows of 196 cells, with four separators": lambda size: _table(size, 100, 196, ",;\t|"),
    "the largest table allowed": lambda size: _table(size, 100, 50),
    "the same in UTF-8": lambda size: _table(size // 2, 100, 50, encoding="utf-8"),
    "few, long cells": lambda size: _table(size, 100, 13),
    "an unrelated spreadsheet": lambda size: _filled(size, "Date,Item,Price\n", "2026-01-01,Kenyér,650\n"),
    "random bytes": lambda size: b"," + random.Random(1).randbytes(size),
    "empty lines": lambda size: _filled(size, ",", "\n"),
    "lines of spaces": lambda size: _filled(size, ",", " \n"),
    "empty cells": lambda size: _filled(size, "a", ","),
    "quotes": lambda size: _filled(size, "a,", '"",'),
    "combining accents": lambda size: _filled(size, "", "a" + "\u0301\u0316" * 95 + ",b\n"),
    "long labels in JSON": _json_sheet,
    "one label in JSON": lambda size: _filled(
        size, '{"players": [{"name": "A", "sheet": {"', "total ", '": 1}}]}'
    ),
}
OTHERS = {
    "15,000 fields": ("/v1/scores", json.dumps(dict.fromkeys(range(15_000), 0)).encode()),
    "1,000 wrong throws": ("/v1/scores/batch", json.dumps({"throws": [[7]] * 1000}).encode()),
    "7,000 empty lists": ("/v1/games", json.dumps({"players": [[]] * 7000}).encode()),
    "an unclosed string of escapes": ("/v1/games", _filled(LARGE, "[" * 17 + '"', "\\\\")),
    "empty strings before NaN": ("/v1/games", _filled(LARGE, "", '""', "NaN")),
    "2,000 form fields": ("/v1/games", b"players=%7B%22a%22:1%7D&" * 2000),
    "a form of escapes": ("/v1/games", _filled(LARGE, "players=", "%C3%A9")),
    "long dice": ("/v1/scores", _filled(LARGE, '{"dice": "', " 1", '"}')),
    "a long name": ("/v1/players", _filled(LARGE, '{"name": "', "\u0301\u0316", '"}')),
}


async def measure(options, folder, report):
    env = settings(DATABASE_URL=f"sqlite:///{folder}/games.db", RATE_LIMITS="off", REQUEST_LOG="off")
    app = App(read_settings(env))
    app.open()
    client = Client(app)

    def seconds(path, body):
        times = []
        for _run in range(options.runs + 1):
            started = time.thread_time()
            status = client.post(path, data=body).status_code
            times.append(time.thread_time() - started)
            if status not in (400, 422) or len(body) > MAX_BODY_BYTES:
                raise Broken(f"{body[:40]!r} got {status}")
        return median(times[1:])

    small, large = (
        {f"a sheet: {name}": seconds("/v1/sheets", make(size)) for name, make in SHEETS.items()}
        for size in (SMALL, LARGE)
    )
    refusals = large | {name: seconds(*request) for name, request in OTHERS.items()}
    app.close()
    for name in sorted(refusals, key=refusals.get, reverse=True)[:5]:
        report.at_most(f"CPU time to refuse {name}", 1e3 * refusals[name], 150, "ms")
    steepest = max(large, key=lambda name: large[name] / small[name])
    report.at_most(f"CPU time at 250 KB, to 25 KB, for {steepest}", large[steepest] / small[steepest], 10)
