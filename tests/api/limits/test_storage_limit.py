import pytest

from kockapoker.settings import read_settings
from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.database import sql
from tests.support.hosting import SCORE, assert_limited
from tests.support.resource_exhaustion import FILLERS, bytes_until_refused
from tests.support.server import free_port

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

NO_OTHER = dict.fromkeys(["LIMIT_REQUESTS", "LIMIT_GAMES", "LIMIT_REGISTRATIONS"], "1000000/minute")


@pytest.fixture
def url(new_database):
    return new_database()


@pytest.fixture
def api(open_app, url):
    app = open_app(url, RATE_LIMITS="on", LIMIT_STORAGE_MB="1/day", PROXIES="1", **NO_OTHER)
    yield Api(app=app)
    app.close()


@pytest.mark.parametrize("filler", FILLERS)
def test_an_address_stores_no_more_than_its_limit_says(api, url, filler):
    assert 100_000 < bytes_until_refused(api, url, filler) <= 1_000_000
    assert_limited(api.post("/v1/games", {"players": ["Anna"]}), 86400)
    ok(api.get("/v1/games")), ok(api.get(SCORE)), ok(api.post("/v1/scores", {"dice": 22316}))
    ok(api.post("/v1/games", {"players": ["Anna"]}, headers={"X-Forwarded-For": "10.0.0.1"}), 201)


def test_the_default_keeps_an_address_under_300_mb_a_day_on_two_workers():
    [rate] = read_settings({}).limit_storage_mb
    assert 2 * rate.amount * 86400 / rate.get_expiry() <= 300


def test_a_timed_game_is_charged_for_the_turns_that_its_clock_may_play(api):
    body = {"players": ["Anna", *[{"bot": "random"}] * 19], "turn_seconds": 600}
    assert [api.post("/v1/games", body).status_code for _game in range(5)] == [201] * 4 + [429]


def test_a_latecomer_is_charged_for_those_turns_too(api):
    tables = [api.new_game(["Anna"], turn_seconds=600) for _game in range(4)]
    statuses = [
        table.add_latecomer(f"Guest {number}").status_code for table in tables for number in range(19)
    ]
    assert statuses[:50] == [201] * 50
    assert statuses[-1] == 429


def test_a_move_pays_for_its_webhook_message_and_none_is_dropped(api, url):
    app, turns = App(api, url, f"http://127.0.0.1:{free_port()}/", limit_factor=1), 0
    table = app.new_game(*(f"Guest {number}" for number in range(20)))
    while (response := table.roll({"seat": turns % 20 + 1}, token=app.key)).is_success:
        score = {"seat": turns % 20 + 1, "category": next(iter(response.json()["turn"]["options"]))}
        if not (response := table.post("/scores", score, token=app.key)).is_success:
            break
        turns += 1
    assert_limited(response, 86400)
    [(messages, stored_bytes)] = sql(url, "SELECT count(*), sum(length(state)) FROM outbox")
    assert messages == turns + 1
    assert 100_000 < stored_bytes <= 1_000_000
