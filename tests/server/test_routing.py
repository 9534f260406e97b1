"""`kockapoker serve` finds a request's route as the plain application does, whatever the Host header."""

import pytest

from tests.support.api import Api, ok
from tests.support.hosting import SCORE


@pytest.fixture(scope="module")
def plain(open_app, tmp_path_factory):
    return Api(app=open_app(f"sqlite:///{tmp_path_factory.mktemp('plain')}/games.db"))


@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS"])
@pytest.mark.parametrize(
    "path",
    ["/", "/v1/rulesets", "/v1/rulesets/", "/v1//rulesets", "/v1/rulesets/%C5%91", "/v1/%FF", "/table/"],
)
def test_it_routes_as_the_plain_application_does(visitor, plain, method, path):
    served, expected = visitor.http.request(method, path), plain.http.request(method, path)
    assert (served.status_code, served.content) == (expected.status_code, expected.content)


@pytest.mark.parametrize("host", ["dice.example.org:8443", "a..b", "[::1", "x" * 300])
def test_the_host_header_changes_nothing(visitor, host):
    assert ok(visitor.get(SCORE + "&" * 300, headers={"Host": host})) == ok(visitor.get(SCORE))
