import time
from types import SimpleNamespace

import pytest

from kockapoker.http.limits import cpu_budget
from kockapoker.store.db.database import DEFERRED_WRITE
from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.hosting import SCORE, assert_limited


@pytest.fixture
def clocks(monkeypatch):
    """Replace the budget's clocks with fake ones, so that the tests take no time."""
    now = SimpleNamespace(wall=1000.0, cpu=0.0, process=0.0)
    monkeypatch.setattr(
        cpu_budget,
        "time",
        SimpleNamespace(
            monotonic=lambda: now.wall, thread_time=lambda: now.cpu, process_time=lambda: now.process
        ),
    )
    return now


@pytest.fixture
def limited(open_app, tmp_path, clocks):
    """Return an application with an ordinary route that uses four seconds of CPU time."""

    def make(**settings):
        app = open_app(url, RATE_LIMITS="on", PROXIES="1", **settings)

        @app.get("/later")
        def later():
            clocks.cpu += 4
            return {}

        return Api(app=app)

    url = make.url = f"sqlite:///{tmp_path}/games.db"
    return make


def test_any_route_is_charged_its_cpu_time_and_only_its_caller_is_limited(limited, clocks):
    api = limited()
    for _request in range(3):
        ok(api.get("/later"))
    refused = api.get(SCORE)
    assert_limited(refused, 12)
    ok(api.get("/healthz")), ok(api.get("/readyz"))
    ok(api.get("/later", headers={"X-Forwarded-For": "10.0.0.1"}))
    clocks.wall += int(refused.headers["Retry-After"])
    ok(api.get(SCORE))


def test_a_higher_limit_on_requests_and_an_apps_factor_raise_the_share(limited):
    def served(api, **options):
        return sum(api.get("/later", **options).is_success for _request in range(20))

    api = limited()
    keys = [App(api, limited.url, limit_factor=factor).key for factor in (2, 100)]
    for key in keys:
        ok(api.get(SCORE, token=key))
    assert [served(api, token=key) for key in (None, *keys)] == [3, 6, 20]
    assert served(limited(LIMIT_REQUESTS="12000/minute")) == 6


@pytest.mark.parametrize(("seconds", "seen"), [(0.5, 0.5), (0.003, 0.0015)], ids=["dear", "half unseen"])
def test_a_caller_who_obeys_retry_after_gets_under_a_quarter_of_any_minute(
    open_app, tmp_path, clocks, seconds, seen
):
    budget = open_app(f"sqlite:///{tmp_path}/games.db", RATE_LIMITS="on").state.cpu_budget
    budget.include_process_overhead()
    account, start = budget.account({"PATH_INFO": "/"}), clocks.wall
    while clocks.wall < start + 60:
        clocks.wall += seconds
        clocks.process += seconds
        budget.charge(account, seen)
        clocks.wall += budget.delay(account)
    assert 12 <= clocks.process <= 15


def test_a_move_is_not_charged_for_the_other_requests_of_its_group_commit(open_app, tmp_path, monkeypatch):
    app, charged, cpu = open_app(f"sqlite:///{tmp_path}/games.db", RATE_LIMITS="on"), [], [0]
    table = Api(app=app).new_game()

    def in_company(writes):
        cpu[0] += 5
        app.db.write_now(writes)

    monkeypatch.setattr(time, "thread_time", lambda: cpu[0])
    monkeypatch.setattr(app.state.cpu_budget, "charge", lambda account, seconds: charged.append(seconds))
    alone = DEFERRED_WRITE.set(in_company)
    try:
        ok(table.roll())
    finally:
        DEFERRED_WRITE.reset(alone)
    assert (cpu, charged) == ([5], [0])
