"""Apps, and a receiver for their webhooks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

from kockapoker.play import apps
from kockapoker.play.service import Service
from kockapoker.settings import database_url
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.db.database import Database
from tests.support.api import Table, ok
from tests.support.contract import ROOT, validate
from tests.support.server import wait_until


def operate(url, use_case, *arguments, **options):
    """Do what the `apps` command does, without starting a process."""
    db = Database(database_url(url))
    try:
        first = Service(db, ValueTables(ROOT / "unused")) if use_case is apps.remove else db
        return use_case(first, *arguments, **options)
    finally:
        db.close()


class App:
    def __init__(self, api, url, webhook=None, limit_factor=100):
        self.api, self.url = api, url
        made = operate(url, apps.create, "Test", webhook, limit_factor)
        self.id, self.key, self.secret = made["id"], made["key"], made["webhook_secret"]

    def operate(self, use_case, **options):
        return operate(self.url, use_case, self.id, **options)

    def get(self, path, **params):
        return ok(self.api.get(path, token=self.key, params=params))

    def register(self, name, external_id=None):
        body = {"name": name, "external_id": external_id or f"user {name}"}
        return ok(self.api.post("/v1/players", body, token=self.key), 201)

    def log_in(self, external_id, **body):
        return ok(
            self.api.post("/v1/app/sessions", {"external_id": external_id, **body}, token=self.key), 201
        )

    def new_game(self, *players, **body):
        """Create a game. A player may be a result of `register`."""
        seats = [{"player_id": p["id"]} if isinstance(p, dict) and "id" in p else p for p in players]
        return Table(
            self.api, ok(self.api.post("/v1/games", {"players": seats, **body}, token=self.key), 201)
        )

    def play_turn(self, table):
        seat = table.read()["turn"]["seat"]
        options = ok(table.roll({"seat": seat}, token=self.key))["turn"]["options"]
        return ok(table.post("/scores", {"seat": seat, "category": next(iter(options))}, token=self.key))

    def play_out(self, table):
        while (game := self.play_turn(table))["turn"]:
            pass
        return game


class Post(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class Receiver:
    """A webhook receiver that records every POST.

    `respond` may be slow. It returns a status, or a whole response as bytes.
    """

    def __init__(self, respond=lambda post: 204, tls=None):
        self.respond, self.posts, receiver = respond, [], self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                post = Post(
                    self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))
                )
                receiver.posts.append(post)
                if isinstance(response := receiver.respond(post), bytes):
                    self.wfile.write(response)
                    return
                self.send_response(response)
                self.send_header("Location", "/elsewhere")
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def messages(self, app, count):
        """Wait for this many messages, and return them checked by the standard's library and the document."""
        wait_until(lambda: len(self.posts) >= count)
        messages = [Webhook(app.secret).verify(post.body, post.headers) for post in list(self.posts)]
        for message in messages:
            validate(message, "Webhook")
        return messages
