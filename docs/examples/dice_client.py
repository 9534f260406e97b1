"""A client for Kockapóker, to copy into your project. It needs httpx.

Paths are relative to /v1, and other keyword arguments become the query: `dice.get("scores", dice=22316)`.
"""

import json
import math
import random
import time
import uuid

import httpx

BROKEN_CONNECTION = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError, httpx.ProxyError)


class ApiError(Exception):
    """An error response. Branch on `code`, which is None if a proxy responded instead of the service."""

    def __init__(self, response):
        response.read()
        is_problem = "problem+json" in response.headers.get("Content-Type", "")
        self.problem = response.json() if is_problem else {}
        self.status, self.code = response.status_code, self.problem.get("code")
        seconds = response.headers.get("Retry-After", "")
        self.retry_after = int(seconds) if seconds.isdecimal() else 0
        super().__init__(self.problem.get("detail", f"HTTP status {self.status}"))


class Client:
    """`renew` returns a new session token. A request is retried for up to `retry_seconds`."""

    def __init__(self, url, token=None, renew=None, retry_seconds=120):
        self.http = httpx.Client(base_url=f"{url.rstrip('/')}/v1", timeout=30)
        self.token, self.renew, self.retry_seconds = token, renew, retry_seconds

    def get(self, path, **query):
        return self.request("GET", path, **query)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def roll(self, game, **move):
        """Throw or reroll, unless the game has changed since this copy of it."""
        return self.post(f"games/{game['id']}/turns/current/rolls", move, version=game["version"])

    def score(self, game, **move):
        """Write a box, unless the game has changed since this copy of it."""
        return self.post(f"games/{game['id']}/scores", move, version=game["version"])

    def request(self, method, path, body=None, key=None, version=None, **query):
        """Return the response's JSON, or else its bytes. All attempts share a key, so only one can count."""
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        headers |= {"If-Match": f'"{version}"'} if version else {}
        options = {"json": body, "params": query or None, "timeout": 30 + query.get("wait", 0)}
        attempt, deadline = 0, time.monotonic() + self.retry_seconds
        while True:
            try:
                response = self.http.request(method, path, headers=headers | self._auth(), **options)
                if not response.is_success:
                    raise ApiError(response)
                is_json = "json" in response.headers.get("Content-Type", "")
                return response.json() if is_json else response.content
            except (ApiError, *BROKEN_CONNECTION) as error:
                self._prepare_retry(error, attempt, deadline)
                attempt += 1

    def items(self, path, **query):
        """Yield the items on every page of a list."""
        while True:
            page = self.get(path, **query)
            yield from next(value for value in page.values() if isinstance(value, list))
            if not page.get("next_cursor"):
                return
            query["cursor"] = page["next_cursor"]
            query.pop("wait", None)

    def follow(self, game_id, after=0):
        """Yield (type, event) once for each event, and ("game", game) when caught up, until the game ends."""
        last_id, attempt = str(after), 0
        while True:
            try:
                headers = {"Last-Event-ID": last_id} | self._auth()
                with self.http.stream("GET", f"games/{game_id}/stream", headers=headers) as response:
                    if response.status_code == 204:
                        return
                    if not response.is_success:
                        raise ApiError(response)
                    attempt, rest = 0, ""
                    for chunk in response.iter_text():
                        *messages, rest = (rest + chunk).split("\n\n")
                        for message in messages:
                            fields = dict(line.split(": ", 1) for line in message.split("\n"))
                            if fields.get("id", last_id) != last_id:  # A heartbeat has no id.
                                last_id = fields["id"]
                                yield fields["event"], json.loads(fields["data"])
            except (ApiError, *BROKEN_CONNECTION) as error:
                self._prepare_retry(error, attempt, math.inf)
                attempt += 1

    def _auth(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _prepare_retry(self, error, attempt, deadline):
        """Wait for the next attempt, or raise the error if that would be in vain or too late."""
        seconds = random.uniform(0.05, 0.1) * 2 ** min(attempt, 6)
        if isinstance(error, ApiError):
            seconds = max(seconds, error.retry_after)
            if error.code == "token_expired" and self.renew:
                self.token = self.renew()
            elif error.status != 429 and error.status < 500:
                raise error
        if time.monotonic() + seconds > deadline:
            raise error
        time.sleep(seconds)
