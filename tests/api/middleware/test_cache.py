"""Scoring responses that are served from the cache, without calling Flask."""

import httpx
import pytest
from flask import request_started

from kockapoker.http.middleware import cache
from tests.support.api import Api, ok
from tests.support.hosting import SCORE, logged, metric
from tests.support.server import Server


def lasting(response):
    headers = [pair for pair in response.headers.multi_items() if pair[0] not in ("date", "x-request-id")]
    return response.status_code, sorted(headers), response.content


def test_a_cached_response_is_the_same_and_is_logged_and_counted(public, visitor):
    before = metric(public, "kockapoker_requests_total", route="/v1/scores", status="200")
    responses = [visitor.get("/v1/scores?dice=6-5-4-4-4&explain=true") for _request in range(3)]
    assert lasting(responses[0]) == lasting(responses[1]) == lasting(responses[2])
    for response in responses:
        line = logged(public, response)
        assert (line["route"], line["status"], line["client"]) == ("/v1/scores", 200, visitor.address)
    assert metric(public, "kockapoker_requests_total", route="/v1/scores", status="200") == before + 3


def test_no_client_can_affect_what_another_gets_from_the_cache(visitor):
    path, hungarian = "/v1/scores?explain=true&dice=", {"Accept-Language": "hu"}
    assert visitor.http.head(path + "1,1,2,4,6").content == b""
    visitor.get(path + "1,1,2,4,6", headers=hungarian)
    assert lasting(visitor.get(path + "1,1,2,4,6")) == lasting(visitor.get(path + "1-1-2-4-6"))
    assert visitor.get(path + "7", headers=hungarian).headers["Content-Language"] == "hu"
    assert visitor.get(path + "7").headers["Content-Language"] == "en"


@pytest.mark.slow
def test_a_cached_response_is_still_limited(tmp_path):
    limits = {"KOCKAPOKER_RATE_LIMITS": "on", "KOCKAPOKER_LIMIT_REQUESTS": "5/hour"}
    with Server(tmp_path, env=limits) as server:
        responses = [httpx.get(f"{server.url}/v1/scores?dice=22333") for _request in range(6)]
    assert [response.status_code for response in responses] == [200] * 5 + [429]


@pytest.fixture
def reaches_flask(open_app, tmp_path):
    app, started = open_app(f"sqlite:///{tmp_path}/unused.db", SCORING_ONLY="on"), []

    def ask(path):
        started.clear()
        ok(api.get(path))
        return bool(started)

    with request_started.connected_to(started.append, app), Api(app=app) as api:
        yield ask


def test_the_cache_is_bounded_in_entries(reaches_flask, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 5)
    assert [reaches_flask(SCORE), reaches_flask(SCORE)] == [True, False]
    for face in range(1, 6):
        assert reaches_flask(f"/v1/scores?dice=1111{face}")
    assert reaches_flask(SCORE)


def test_a_very_long_query_is_not_cached(reaches_flask):
    assert [reaches_flask(SCORE + "&" * 300) for _request in range(2)] == [True, True]
