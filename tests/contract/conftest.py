import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.releases.scenarios import server_with_own_ruleset
from tests.support.api import Api, ok
from tests.support.generators import Section

AT = "2026-01-01T12:00:00.000000Z"
LATER_EVENTS = [
    {"seq": 1, "type": "waved", "at": AT, "seat": 1},
    {"seq": 2, "type": "resigned", "at": AT, "seat": 1, "reason": "fell_asleep"},
]
LATER_PROBLEM = {"type": "urn:x", "title": "Too noisy", "status": 404, "detail": "Hush.", "code": "too_noisy"}


@pytest.fixture(scope="session")
def client_server(tmp_path_factory):
    with server_with_own_ruleset(tmp_path_factory.mktemp("clients")) as server:
        yield server


@pytest.fixture(scope="session")
def later_webhook(client_server):
    """Return a webhook message whose type and rule set today's document does not list."""
    with Api(client_server.url) as api:
        game = api.new_game(["Anna"], ruleset="ours").read()
    return {"type": "game.paused", "timestamp": AT, "data": {"game": game, "turns": [], "revised": False}}


@pytest.fixture
def section(client_server, tmp_path):
    return lambda heading: Section(heading, tmp_path, client_server.url)


@pytest.fixture
def app_with_a_game(client_server):
    """Return the key of a new app, and the id of its only game."""
    key = json.loads(client_server.run("apps", "create", "Generated").stdout)["key"]
    with Api(client_server.url) as api:
        return key, ok(api.post("/v1/games", {"players": ["Anna"]}, token=key), 201)["id"]


class _LaterRelease(BaseHTTPRequestHandler):
    def do_GET(self):
        is_list = "/events" in self.path
        body = json.dumps({"events": LATER_EVENTS, "version": 2} if is_list else LATER_PROBLEM).encode()
        self.send_response(200 if is_list else 404)
        self.send_header("Content-Type", "application/json" if is_list else "application/problem+json")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="session")
def later_release():
    """Return the URL of a mock whose events and errors have values that today's document does not list."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _LaterRelease) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
