"""A pytest example that tests an app against a real Kockapóker, started on a temporary database.

It needs pytest, httpx, standardwebhooks, dice_client.py, and the `kockapoker` command on the path.
"""

import json
import socket
import subprocess
import threading
from queue import Queue
from wsgiref.simple_server import make_server

import pytest
from dice_client import Client
from standardwebhooks import Webhook


@pytest.fixture
def inbox():
    """Receive webhooks into a queue. In your own tests, your app's receiver takes this place."""
    received = Queue()

    def receive(environ, start_response):
        names = ("id", "timestamp", "signature")
        headers = {f"webhook-{name}": environ[f"HTTP_WEBHOOK_{name.upper()}"] for name in names}
        received.put((environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])), headers))
        start_response("204 No Content", [])
        return []

    with make_server("127.0.0.1", 0, receive) as server:
        threading.Thread(target=server.serve_forever).start()
        received.url = f"http://127.0.0.1:{server.server_port}/"
        yield received
        server.shutdown()


@pytest.fixture
def app(tmp_path, monkeypatch, inbox):
    """Create an app in a new database, and return its key and webhook secret."""
    monkeypatch.setenv("KOCKAPOKER_DATABASE_URL", f"sqlite:///{tmp_path}/games.db")
    return json.loads(
        subprocess.check_output(["kockapoker", "apps", "create", "Tests", "--webhook", inbox.url])
    )


@pytest.fixture
def api(app):
    """Start the service on a free port, and return a client that sends the app's key."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with subprocess.Popen(["kockapoker", "serve", "--port", str(port)]) as service:
        yield Client(f"http://127.0.0.1:{port}", app["key"])  # Its retries wait for the service to start.
        service.terminate()


def test_a_yahtzee_and_the_result_reach_the_webhook(app, api, inbox):
    def next_message():
        return Webhook(app["webhook_secret"]).verify(*inbox.get(timeout=30))

    players = [{"external_id": "user-17", "name": "Anna"}, {"bot": "greedy"}]
    game = api.post("games", {"players": players, "seed": "my first test"})
    assert next_message()["type"] == "game.turn"

    game = api.roll(game, player_external_id="user-17", dice=[6, 6, 6, 6, 6])
    api.score(game, player_external_id="user-17", category="five_of_a_kind")
    annas_turn, _bots_turn = next_message()["data"]["turns"]
    assert annas_turn["points"] == 50

    api.post(f"games/{game['id']}/autoplay")
    finished = next_message()
    assert finished["type"] == "game.finished"
    assert len(finished["data"]["turns"]) == 28
