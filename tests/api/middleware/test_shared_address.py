"""A proxy that the service has not been told about makes all visitors share one address."""

import pytest

from tests.support.api import Api, code, ok
from tests.support.hosting import SCORE, assert_limited


def test_the_right_invite_code_works_after_other_peoples_mistakes(open_app, new_database):
    app = open_app(new_database(), RATE_LIMITS="on", LIMIT_WRONG_INVITES="2/10 minutes")
    api = Api(app=app)
    table, other = api.new_game(open_seats=1), api.new_game(open_seats=1)
    for _mistake in range(2):
        assert code(table.join("Cili", invite_code="WRONG-CODE1")) == "wrong_invite_code"
    assert_limited(table.join("Cili", invite_code="WRONG-CODE1"), 600)
    ok(table.join("Dani"), 201)
    ok(other.join("Dani"), 201)
    app.close()


@pytest.mark.parametrize(
    ("proxies", "peer", "is_forwarded", "warnings"),
    [
        *((0, peer, True, 1) for peer in ("127.0.0.1", "::1", "::ffff:127.0.0.1", "")),
        (0, "127.0.0.1", False, 0),
        (0, "203.0.113.7", True, 0),
        (1, "127.0.0.1", True, 0),
    ],
)
def test_a_local_proxy_is_reported_once(open_app, caplog, proxies, peer, is_forwarded, warnings):
    client = open_app("", SCORING_ONLY="on", PROXIES=proxies).test_client()
    headers = {"X-Forwarded-For": "198.51.100.1"} if is_forwarded else {}
    for _request in range(3):
        assert client.get(SCORE, headers=headers, environ_base={"REMOTE_ADDR": peer}).status_code == 200
    assert caplog.text.count("set KOCKAPOKER_PROXIES=1") == warnings
