from urllib.parse import quote, urljoin

import pytest

from tests.support.contract import DOCUMENT


@pytest.fixture(scope="module")
def client_with(open_app, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('prefix')}/games.db"
    return lambda **settings: open_app(url, **settings).test_client()


@pytest.mark.parametrize(
    ("setting", "script_name", "sent", "shown"),
    [
        ("/dice", "", "/dice", "/dice"),
        ("dice/", "", "", "/dice"),
        ("", "/dice", "", "/dice"),
        ("/club/dice", "/dice", "", "/club/dice"),
        ("/kockapóker", "", "/kockapóker", quote("/kockapóker")),
    ],
    ids=["kept", "stripped", "mounted", "mounted behind a proxy", "accented"],
)
def test_every_link_follows_the_prefix(client_with, setting, script_name, sent, shown):
    client = client_with(URL_PREFIX=setting)

    def ask(path, method="GET", **options):
        return client.open(sent + path, method=method, base_url=f"http://localhost{script_name}", **options)

    made = ask("/v1/games", "POST", json={"players": ["Anna"]})
    assert made.location == f"{shown}/v1/games/{made.json['id']}"
    assert ask("/openapi.json").json == DOCUMENT | {"servers": [{"url": shown}]}
    assert [ask(path).status_code for path in ("/", "/docs", "/table/main.js", "/healthz")] == [200] * 4
    assert ask("/v1/scores?dice=22316").json == ask("/v1/scores?dice=22316").json
    if sent or script_name:
        home = ask("", query_string="lang=hu")
        assert (home.status_code, home.location) == (308, f"{shown}/?lang=hu")


def test_a_retry_is_the_same_request_with_the_prefix_and_without(client_with):
    client = client_with(URL_PREFIX="/dice")
    game = client.post("/v1/games", json={"players": ["Anna"]}).json
    headers = {"Authorization": f"Bearer {game['tokens']['host']}", "Idempotency-Key": "1"}
    path = f"/v1/games/{game['id']}/turns/current/rolls"
    first, again = client.post(f"/dice{path}", headers=headers), client.post(path, headers=headers)
    assert (again.json, again.headers["Idempotency-Replayed"]) == (first.json, "true")
    assert client.get("/dicey/healthz").status_code == 404


def test_scoring_only_leads_to_the_docs_under_the_prefix(client_with):
    home = client_with(URL_PREFIX="/dice", SCORING_ONLY="on").get("/dice/")
    assert urljoin("/dice/", home.location) == "/dice/docs"


def test_only_the_web_ui_may_be_framed_and_only_by_those_named(client_with):
    client = client_with(FRAME_ANCESTORS="https://Club.example/, 'self' http://*.example.net:8080")

    def ancestors(path):
        return client.get(path).headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    assert ancestors("/") == "https://club.example 'self' http://*.example.net:8080"
    assert ancestors("/docs") == ancestors("/v1/rulesets") == "'none'"
