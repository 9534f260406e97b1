import json
import re
import socket
import subprocess
from http.client import HTTPResponse

import httpx

from tests.support.api import code
from tests.support.clients import local_client
from tests.support.contract import ROOT
from tests.support.server import free_port, wait_until

METRICS_TOKEN = "a-token-for-the-metrics"
SCORE = "/v1/scores?dice=22316"
KIB = 1024


def doc_page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def block(language, page):
    [text] = re.findall(f"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return text


def settings(**values):
    """Return settings for a Server, with the product's default rate limits."""
    return {f"KOCKAPOKER_{name}": value for name, value in ({"RATE_LIMITS": ""} | values).items()}


def log_lines(server):
    whole = server.log.rpartition("\n")[0]
    return [json.loads(line) for line in whole.split("\n") if line.startswith("{")]


def logged(server, response):
    request_id = response.headers["X-Request-Id"]
    [line] = wait_until(lambda: [line for line in log_lines(server) if line["request_id"] == request_id])
    return line


def metric(server, name, **labels):
    """Return the sum of the samples with these labels.

    It uses a new connection, so any worker may respond.
    """
    from prometheus_client.parser import text_string_to_metric_families

    with local_client() as client:
        response = client.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})
    assert response.status_code == 200, response.text
    samples = (
        sample for family in text_string_to_metric_families(response.text) for sample in family.samples
    )
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def assert_limited(response, longest):
    assert (response.status_code, code(response)) == (429, "rate_limited")
    assert 1 <= int(response.headers["Retry-After"]) <= longest


class Wire:
    """One connection, for requests that an HTTP client would not send."""

    def __init__(self, port, start, *headers, body=b""):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        lines = [f"{start} HTTP/1.1", "Host: localhost", *headers, "", ""]
        self.socket.sendall("\r\n".join(lines).encode("latin-1") + body)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()

    def head(self):
        with HTTPResponse(self.socket) as response:
            response.begin()
            return httpx.Response(response.status, headers=response.getheaders())

    def response(self):
        with HTTPResponse(self.socket) as response:
            response.begin()
            return httpx.Response(response.status, headers=response.getheaders(), content=response.read())


def ask(port, start, *headers, body=b""):
    with Wire(port, start, *headers, body=body) as wire:
        return wire.response()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Redis:
    PASSWORD = "the-password-of-redis"

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url = f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.PASSWORD]
        self.process = subprocess.Popen(
            ["redis-server", *options, "--save", ""], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_until(lambda: listens(self.port))

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
