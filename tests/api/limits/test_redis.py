import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.api import Api, code, ok
from tests.support.hosting import SCORE, Redis, settings
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.redis


@pytest.fixture
def redis(tmp_path):
    redis = Redis(tmp_path)
    yield redis
    redis.kill()


def test_instances_share_limits_through_redis_and_play_on_without_it(redis, tmp_path, new_address):
    env = settings(
        REDIS_URL=redis.url, PROXIES="1", LIMIT_REGISTRATIONS="2/hour", LIMIT_WRONG_INVITES="1/hour"
    )
    with ExitStack() as running:
        servers = [running.enter_context(Server(tmp_path, env=env)) for _instance in range(2)]
        first, second = (running.enter_context(Api(server.url)) for server in servers)

        def register(*apis):
            headers = {"X-Forwarded-For": new_address()}
            return [api.post("/v1/players", {"name": "Anna"}, headers=headers).status_code for api in apis]

        def shared():
            return register(first, second, first, second) == [201, 201, 429, 429]

        def check_play_without_redis():
            table = first.new_game(["Anna"])
            table.play_turn()
            assert table.through(second).play_out()["status"] == "finished"
            assert ok(first.get(SCORE)) == ok(first.get(SCORE))
            ok(first.get("/readyz"))
            assert register(first, first, first, second) == [201, 201, 429, 201]

        check_play_without_redis()  # Redis has not been started yet.
        redis.start()
        wait_until(shared)
        table = first.new_game(open_seats=1)
        assert code(table.join("Cili", invite_code="WRONG")) == "wrong_invite_code"
        assert code(table.through(second).join("Cili", invite_code="WRONG")) == "rate_limited"

        redis.process.send_signal(signal.SIGSTOP)
        check_play_without_redis()
        redis.process.send_signal(signal.SIGCONT)
        wait_until(shared)

        redis.kill()
        check_play_without_redis()
        redis.start()
        wait_until(shared)

    for server in servers:
        assert "Redis failed (ConnectionError)" in server.log
        assert "Redis failed (TimeoutError)" in server.log
        assert "Traceback" not in server.log
        assert Redis.PASSWORD not in server.log


def test_waiting_exactly_retry_after_is_enough(redis, open_app, tmp_path, new_address):
    redis.start()
    limits = {"RATE_LIMITS": "on", "REDIS_URL": redis.url, "LIMIT_REGISTRATIONS": "1/2 seconds"}
    api = Api(app=open_app(f"sqlite:///{tmp_path}/games.db", PROXIES="1", **limits))

    def register_after_a_refusal(delay, address):
        def register():
            return api.post("/v1/players", {"name": "Anna"}, headers={"X-Forwarded-For": address})

        register()
        time.sleep(delay)  # Redis rounds the time that is left, so this tries several fractions of a second.
        while (refused := register()).is_success:
            pass
        time.sleep(int(refused.headers["Retry-After"]))
        return register().status_code

    delays = [0.1, 0.3, 0.6, 0.7, 0.8]
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(register_after_a_refusal, delays, [new_address() for _ in delays])) == [201] * 5
