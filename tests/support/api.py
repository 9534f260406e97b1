"""A client for tests. Every response that it gets is checked against the OpenAPI document."""

import json

import httpx

from tests.support.clients import local_client
from tests.support.contract import check_response


def _with_latin1_path(app):
    """Convert the path for WSGI, which expects its bytes as Latin-1 where httpx passes decoded text."""

    def call(environ, start_response):
        return app(environ | {"PATH_INFO": environ["PATH_INFO"].encode().decode("latin-1")}, start_response)

    return call


class Api:
    def __init__(self, url="http://test", app=None):
        self.app = app
        transport = httpx.WSGITransport(_with_latin1_path(app)) if app else None
        self.http = local_client(base_url=url, transport=transport, timeout=70)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.http.close()

    def request(self, method, path, body=None, token=None, key=None, headers=None, params=None):
        """Send a request. `body` is sent unchanged if it is bytes, and otherwise as JSON."""
        headers = dict(headers or {})
        if token:
            headers["Authorization"] = f"Bearer {token}"
        if key:
            headers["Idempotency-Key"] = key
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        response = self.http.request(method, path, content=content, headers=headers, params=params)
        check_response(response)
        return response

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def new_game(self, players=("Anna", "Béla"), **settings):
        return Table(self, ok(self.post("/v1/games", {"players": list(players), **settings}), 201))

    def register(self, name, **body):
        return ok(self.post("/v1/players", {"name": name, **body}), 201)


class Table:
    """A client for one game. Moves use the host token by default, and return the raw response."""

    def __init__(self, api, created):
        self.api = api
        self.created = created
        self.id = created["id"]
        self.path = f"/v1/games/{self.id}"
        self.host = created["tokens"]["host"]
        self.seats = created["tokens"]["seats"]
        self.invite_code = created["invite_code"]

    def through(self, api):
        """Return the same game, reached through another client or instance."""
        return Table(api, self.created)

    def as_rematch(self, game):
        """Return a rematch of this game, in which the same tokens work."""
        return Table(self.api, self.created | game)

    def read(self, part=""):
        return ok(self.api.get(self.path + part))

    def events(self):
        events = []
        while page := self.read(f"/events?after={len(events)}&limit=500")["events"]:
            events += page
        return events

    def post(self, part, body=None, token=None, **options):
        return self.api.post(self.path + part, body, token=token or self.host, **options)

    def set_clock(self, seconds, token=None, **options):
        return self.api.request("PATCH", self.path, {"turn_seconds": seconds}, token or self.host, **options)

    def rename(self, seat, name, token=None, **options):
        path = f"{self.path}/players/{seat}"
        return self.api.request("PATCH", path, {"name": name}, token or self.host, **options)

    def recover(self, seat, token=None, **options):
        return self.post(f"/players/{seat}/token", token=token, **options)

    def add_latecomer(self, name, token=None, **options):
        return self.post("/players", {"name": name}, token, **options)

    def correct(self, number, category, dice=None, token=None, points=None, **options):
        body = {"category": category} | _entry(dice, points)
        return self.api.request("PUT", f"{self.path}/scores/{number}", body, token or self.host, **options)

    def delete(self, part="", token=None, **options):
        return self.api.delete(self.path + part, token=token or self.host, **options)

    def roll(self, body=None, **options):
        return self.post("/turns/current/rolls", body, **options)

    def write(self, category, dice=None, points=None, **options):
        return self.post("/scores", {"category": category} | _entry(dice, points), **options)

    def join(self, name=None, bearer=None, **body):
        body = {"invite_code": self.invite_code, "name": name} | body
        return self.api.post(f"{self.path}/players", body, token=bearer)

    def play_turn(self, token=None):
        """Throw, and write the box with the most points."""
        options = ok(self.roll(token=token))["turn"]["options"]
        return ok(self.write(max(options, key=options.get), token=token))

    def play_out(self, tokens=None):
        """Play from the start of a turn to the end of the game. `tokens` maps seats to tokens."""
        game = self.read()
        while game["turn"]:
            game = self.play_turn((tokens or {}).get(game["turn"]["seat"]))
        return game


def _entry(dice, points):
    return {name: value for name, value in {"dice": dice, "points": points}.items() if value is not None}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def code(response):
    assert response.is_error, response.text
    return response.json()["code"]
