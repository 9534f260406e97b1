"""A request's caller is worked out once."""

from collections import Counter

import pytest

from kockapoker.play import app_keys, tokens
from kockapoker.store import apps, players, sessions
from tests.support.apps import App

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("kind", ["seat", "player", "session", "app"])
def test_a_request_hashes_its_token_once_and_reads_its_owner_at_most_once(api, monkeypatch, kind):
    app = App(api, api.database_url)
    anna = app.register("Anna", "1")
    table = app.new_game("Guest" if kind == "seat" else anna)
    owners = {"seat": table.seats[0], "player": anna["token"], "session": app.log_in("1")["token"]}
    token, calls = owners.get(kind, app.key), Counter()

    def count(module, name, label):
        def counting(*arguments, real=getattr(module, name)):  # noqa: B008
            calls[label] += label == "read" or arguments == (token,)
            return real(*arguments)

        monkeypatch.setattr(module, name, counting)

    count(tokens, "token_hash", "hash")
    for module, name in ((apps, "find_by_key"), (players, "find_by_token"), (sessions, "find_by_token")):
        count(module, name, "read")
    monkeypatch.setattr(app_keys, "CACHE_SECONDS", 0)
    requests = [("POST", f"{table.path}/turns/current/rolls", {"seat": 1}), ("GET", f"{table.path}/me", None)]
    if kind != "seat":
        paths = ("/v1/leaderboard", f"/v1/players/{anna['id']}", f"/v1/players/{anna['id']}/games")
        requests += [("GET", path, None) for path in paths]
    for request in requests:
        calls.clear()
        assert api.request(*request, token=token, key="1").is_success
        assert (calls["hash"], calls["read"] <= (kind != "seat")) == (1, True), request
