import base64

import pytest
from urllib3 import PoolManager

from kockapoker.jobs.webhook_requests import Result, post
from kockapoker.play.tokens import new_webhook_secret
from tests.support.apps import Receiver
from tests.support.server import free_port


def send(url):
    with PoolManager() as connections:
        return post(connections, url, [new_webhook_secret()], "msg_1", b"{}")


def result_of(response):
    with Receiver(lambda post: response) as receiver:
        return send(receiver.url)


@pytest.mark.parametrize(
    "response",
    [
        b"HTTP/1.1 200 OK\r\nSet-Cookie: " + b"a" * 9000 + b"\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: br\r\nContent-Length: 2\r\n\r\nok",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\nok",
        b"HTTP/1.1 204 No Content\r\nContent-Length: 2\r\n\r\nok",
        b"HTTP/1.1 202 Accepted\r\nContent-Length: 1000\r\n\r\ncut short",
        b"HTTP/1.0 299 \r\n\r\n",
    ],
    ids=lambda response: response[9:40].decode(),
)
def test_any_2xx_counts(response):
    assert result_of(response) == Result(int(response[9:12]), None, 0)


@pytest.mark.parametrize("response", [b"", b"hello\r\n\r\n"])
def test_a_broken_response_is_reported_in_words(response):
    assert result_of(response).failure == "the connection was closed, or the response was not valid HTTP"


def test_a_refused_connection_is_reported_without_the_url():
    assert send(f"http://127.0.0.1:{free_port()}/secret").failure == "no connection: Connection refused"


@pytest.mark.parametrize(("status", "asked"), [(500, "60"), (429, "soon"), (503, "-5"), (503, "")])
def test_retry_after_is_ignored_if_it_is_invalid_or_has_another_status(status, asked):
    response = f"HTTP/1.1 {status} No\r\nRetry-After: {asked}\r\n\r\n".encode()
    assert result_of(response) == Result(status, f"status {status}", 0)


def test_the_url_is_sent_as_typed_and_its_password_in_utf8():
    with Receiver() as receiver:
        send(receiver.url.replace("//", "//anna:győző%40@") + "/a%3Ab?sp=%2Fx")
    [received] = receiver.posts
    login = base64.b64decode(received.headers["authorization"].removeprefix("Basic ")).decode()
    assert (received.path, login) == ("/hook/a%3Ab?sp=%2Fx", "anna:győző@")
