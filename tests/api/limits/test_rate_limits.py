import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

from kockapoker.http.client_address import client_address
from kockapoker.http.limits.rate_limit_storage import BoundedStorage
from tests.support.api import Api, Table, code, ok
from tests.support.contract import ROOT
from tests.support.hosting import SCORE, Wire, ask, assert_limited, logged, settings
from tests.support.server import Server, wait_until


@pytest.mark.slow
@pytest.mark.release
def test_six_families_behind_one_address_play_at_full_speed(public, visitor):
    """Each of the 24 players registers, mistypes the invite code or not, follows the stream and rerolls."""

    def evening(family):
        table = visitor.new_game([], open_seats=4)
        assert code(table.join("Anna", invite_code="WRONG-CODE1")) == "wrong_invite_code"
        tokens = {}
        with ExitStack() as phones:
            for name in ("Anna", "Béla", "Cili", "Dani"):
                token = visitor.register(name)["token"]
                tokens[ok(table.join(bearer=token), 201)["seat"]] = token
                stream = Wire(public.port, f"GET {table.path}/stream", f"X-Forwarded-For: {visitor.address}")
                assert phones.enter_context(stream).head().status_code == 200

            def move(part, seat, **body):  # For speed, this is not checked against the document.
                headers = {"Authorization": f"Bearer {tokens[seat]}"}
                return ok(visitor.http.post(table.path + part, json=body, headers=headers))["turn"]

            turn = table.read()["turn"]
            while turn:
                move("/turns/current/rolls", turn["seat"])
                turn = move("/turns/current/rolls", turn["seat"], keep=[])
                turn = move("/scores", turn["seat"], category=next(iter(turn["options"])))
        assert visitor.get(f"{table.path}/sheet.pdf").status_code == 200
        ok(table.post("/rematch"), 201)
        return table.read()["status"]

    with ThreadPoolExecutor(6) as families:
        assert list(families.map(evening, range(6))) == ["finished"] * 6


@pytest.mark.parametrize(
    ("method", "path", "body", "allowed", "window"),
    [
        ("POST", "/v1/games", {"players": ["Anna"]}, 60, 60),
        ("POST", "/v1/players", {"name": "Anna"}, 60, 3600),
        ("POST", "/v1/scores/batch", {"throws": ["22316"]}, 60, 60),
        ("GET", "/v1/sheets/blank.pdf", None, 30, 60),
        ("POST", "/table/qr", {"text": "link"}, 60, 60),
    ],
)
def test_a_flood_is_stopped_at_its_stated_limit_and_stops_nothing_else(
    visitor, new_visitor, method, path, body, allowed, window
):
    for _request in range(allowed):
        response = visitor.request(method, path, body)
        assert response.is_success
        assert "Retry-After" not in response.headers
    refused = visitor.request(method, path, body)
    assert_limited(refused, window)
    assert quota(refused) == [allowed, 0]
    ok(visitor.get(SCORE))
    assert new_visitor().request(method, path, body).is_success


def test_only_wrong_invite_codes_are_limited(visitor, new_visitor):
    table, own = visitor.new_game(open_seats=2), {"token": "a" * 32}
    seat = ok(table.join("Dani", **own), 201)["seat"]
    for guess in range(20):
        assert code(table.join("Cili", invite_code=f"GUESS-{guess:05}")) == "wrong_invite_code"
    assert_limited(table.join("Cili", invite_code="GUESS-AGAIN"), 600)
    assert ok(table.join("Dani", **own))["seat"] == seat  # A retry does not count as a guess.
    assert code(table.through(new_visitor()).join("Cili", invite_code="WRONG")) == "wrong_invite_code"
    ok(table.join("Cili"), 201)


def test_looking_up_codes_shares_that_limit_and_then_refuses_a_right_one_too(visitor, new_visitor):
    table = visitor.new_game(open_seats=2)
    right = f"/v1/invites/{table.invite_code}"
    for guess in range(10):
        ok(visitor.get(right)), ok(visitor.get(right))
        assert code(visitor.get(f"/v1/invites/GUESS-{guess:05}")) == "not_found"
        assert code(table.join("Cili", invite_code=f"GUESS-{guess:05}")) == "wrong_invite_code"
    assert_limited(visitor.get(right), 600)
    ok(new_visitor().get(right)), ok(table.join("Cili"), 201)


def quota(response):
    return [int(response.headers[f"RateLimit-{name}"]) for name in ("Limit", "Remaining")]


def test_a_response_has_the_quota_headers_unless_it_may_be_cached_publicly(visitor):
    created = visitor.post("/v1/games", {"players": ["Anna"]})
    assert (quota(created), 1 <= int(created.headers["RateLimit-Reset"]) <= 60) == ([60, 59], True)
    assert quota(visitor.get(created.headers["Location"])) == [6000, 5998]
    assert quota(visitor.get("/nowhere")) == [6000, 5997]
    for path in (SCORE, SCORE, "/v1/rulesets", "/v1/sheets/blank.pdf", "/", "/healthz"):
        assert "RateLimit-Limit" not in visitor.get(path).headers
    assert "RateLimit-Remaining" in created.headers["Access-Control-Expose-Headers"]


@pytest.mark.slow
@pytest.mark.release
def test_a_classroom_starts_yahtzee_against_the_best_bot_on_a_new_install(tmp_path):
    """Until the coach's table is built they get 503, which must not use up their 60 games a minute."""

    def pupil(number):
        body, waits = {"players": [f"Pupil {number}", {"bot": "optimal"}], "ruleset": "yahtzee"}, 0
        while (response := api.post("/v1/games", body)).status_code == 503:
            waits += 1
            time.sleep(int(response.headers["Retry-After"]) if waits > 3 else 0)
        table = Table(api, ok(response, 201))
        with Wire(server.port, f"GET {table.path}/stream") as stream:
            assert stream.head().status_code == 200
            table.play_turn(), table.read("/advice")
        assert api.get(f"{table.path}/sheet.pdf").status_code == 200
        api.register(f"Pupil {number}")
        return waits

    with Server(tmp_path, env=settings()) as server, Api(server.url) as api, ThreadPoolExecutor(30) as pupils:
        assert sum(pupils.map(pupil, range(30))) > 60


def test_an_address_may_have_100_streams_and_can_open_another_when_one_closes(public, visitor, new_address):
    table = visitor.new_game()
    with ExitStack() as held:

        def follow(address=visitor.address):
            return held.enter_context(
                Wire(public.port, f"GET {table.path}/stream", f"X-Forwarded-For: {address}")
            )

        streams = []
        for _stream in range(100):
            streams.append(follow())
            assert streams[-1].head().status_code == 200
        assert_limited(follow().response(), 5)
        assert_limited(visitor.get(f"{table.path}/events?after=99&wait=5"), 5)
        assert follow(new_address()).head().status_code == 200
        ok(table.roll())
        streams[0].socket.close()
        wait_until(lambda: follow().head().status_code == 200)


@pytest.mark.slow
def test_cached_responses_are_limited_too_but_probes_and_preflights_never(public, visitor):
    connection, statuses = HTTPConnection("127.0.0.1", public.port), []
    for _request in range(6001):
        connection.request("GET", SCORE, headers={"X-Forwarded-For": visitor.address})
        with connection.getresponse() as response:
            response.read()
            statuses.append(response.status)
    connection.close()
    assert statuses == [200] * 6000 + [429]
    assert_limited(visitor.get("/v1/rulesets"), 60)
    ok(visitor.get("/healthz"))
    ok(visitor.get("/readyz"))
    assert visitor.http.options(SCORE, headers={"Access-Control-Request-Method": "GET"}).status_code == 204


@pytest.fixture(scope="module")
def direct(tmp_path_factory):
    env = settings(LIMIT_REGISTRATIONS="2/hour", LIMIT_BATCHES="1/second", MAX_STREAMS="2")
    with Server(tmp_path_factory.mktemp("direct"), env=env) as server, Api(server.url) as api:
        yield server, api


@pytest.mark.slow
def test_proxy_headers_are_ignored_by_default(direct, new_address):
    server, api = direct
    for status in (201, 201, 429):
        address = new_address()
        headers = {"X-Forwarded-For": address, "X-Real-IP": address, "Forwarded": f"for={address}"}
        response = api.post("/v1/players", {"name": "Anna"}, headers=headers)
        assert (response.status_code, logged(server, response)["client"]) == (status, "127.0.0.1")


@pytest.mark.slow
def test_a_limit_lifts_when_its_window_ends(direct):
    _server, api = direct

    def status():
        return api.post("/v1/scores/batch", {"throws": []}).status_code

    wait_until(lambda: status() == 429)
    wait_until(lambda: status() == 200)


@pytest.mark.slow
def test_a_worker_at_its_stream_limit_refuses_streams_and_still_serves_moves(direct):
    server, api = direct
    table = api.new_game()
    start = f"GET {table.path}/stream"
    with Wire(server.port, start) as first, Wire(server.port, start) as second:
        assert first.head().status_code == second.head().status_code == 200
        refused = api.get(f"{table.path}/stream")
        assert (code(refused), refused.headers["Retry-After"]) == ("unavailable", "5")
        ok(table.roll())


def test_behind_a_proxy_only_the_address_that_it_added_counts(public):
    headers = [
        "X-Forwarded-For: 10.9.9.1",
        "X-Forwarded-For: 10.9.9.2, 10.9.9.3",
        "X_Forwarded_For: 10.9.9.4",
    ]
    assert logged(public, ask(public.port, f"GET {SCORE}", *headers))["client"] == "10.9.9.3"


@pytest.mark.parametrize(
    ("forwarded_for", "proxies", "counted"),
    [
        ("10.0.0.1, 10.0.0.2, 10.0.0.3", 2, "10.0.0.2"),
        ("10.0.0.1", 2, "127.0.0.1"),
        ("10.0.0.1, nonsense", 1, "127.0.0.1"),
        ("10.0.0.1:4711", 1, "10.0.0.1"),
        ("::ffff:10.0.0.1", 1, "10.0.0.1"),
        ("[2001:db8:1:2:3:4:5:6]:4711", 1, "2001:db8:1:2::/64"),
    ],
)
def test_the_client_address_is_read_from_the_end_and_ipv6_counts_by_prefix(forwarded_for, proxies, counted):
    assert client_address("127.0.0.1", forwarded_for, proxies) == counted


def test_the_storage_drops_idle_addresses_and_keeps_the_busy_one():
    counts = BoundedStorage(max_keys=10)
    for number in range(100):
        counts.incr(f"quiet {number}", 60)
        counts.incr("busy", 60)
    assert counts.get("busy") == 100
    assert 9 <= sum(counts.get(f"quiet {number}") for number in range(100)) <= 20


def test_the_settings_for_a_school_admit_120_pupils(open_app, tmp_path):
    school = (ROOT / "docs/settings.md").read_text("utf-8").partition("### A school")[2].partition("\n## ")[0]
    given = dict(re.findall(r"^KOCKAPOKER_(\w+)=(.*)", school, re.MULTILINE))
    api = Api(app=open_app(f"sqlite:///{tmp_path}/games.db", RATE_LIMITS="on", **given))
    for number in range(120):
        api.register(f"Pupil {number}"), api.new_game()
    assert int(given["MAX_STREAMS_PER_ADDRESS"]) >= 120
