"""The quota headers of a 429 describe the limit that refused it."""

from contextlib import closing

import pytest

from tests.support.api import Api


@pytest.fixture
def limited(open_app, tmp_path):
    settings = {
        "LIMIT_WRONG_INVITES": "2/hour",
        "LIMIT_STORAGE_MB": "1/day",
        "LIMIT_GAMES": "99/minute;7/hour",
    }
    url = f"sqlite:///{tmp_path}/games.db"
    with closing(open_app(url, RATE_LIMITS="on", MAX_STREAMS_PER_ADDRESS="0", **settings)) as app:
        yield Api(app=app)


LARGE_GAME = {"players": ["Anna", *[{"bot": "random"}] * 19], "turn_seconds": 600}
REQUESTS = {
    "games": (lambda api, table: api.post("/v1/games", {"players": ["Anna"]}), 7, 3600),
    "invites": (lambda api, table: table.join("Cili", invite_code="WRONG-CODE1"), 2, 3600),
    "storage": (lambda api, table: api.post("/v1/games", LARGE_GAME), 1, 86400),
    "streams": (lambda api, table: api.get(f"{table.path}/stream"), 0, 5),
    "long polls": (lambda api, table: api.get(f"{table.path}/events?after=99&wait=5"), 0, 5),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_the_headers_describe_the_limit_that_refused(limited, name):
    (send, limit, window), table = REQUESTS[name], limited.new_game(open_seats=2)
    responses = (send(limited, table) for _request in range(10))
    headers = next(response for response in responses if response.status_code == 429).headers
    assert (headers["RateLimit-Limit"], headers["RateLimit-Remaining"]) == (str(limit), "0")
    for header in ("RateLimit-Reset", "Retry-After"):
        assert int(headers[header]) == pytest.approx(window, rel=0.2)
