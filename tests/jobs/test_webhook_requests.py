import base64
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, suppress

import pytest

from kockapoker.jobs.webhook_requests import Result, post, run_with_client
from kockapoker.play import webhooks
from kockapoker.play.tokens import new_webhook_secret
from tests.support.apps import Receiver
from tests.support.server import free_port


def send(url, times=1):
    async def use(client):
        return [await post(client, url, [new_webhook_secret()], "msg_1", b"{}") for _time in range(times)]

    return run_with_client(use)[-1]


@pytest.fixture
def hosts(monkeypatch):
    """Return a mapping from host names to lists of local ports, which replaces the system's resolver."""
    ports = {}

    def look_up(host, *arguments, **options):
        host.encode("idna")  # The real function begins with this check.
        if host not in ports:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port)) for port in ports[host]]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return ports


def result_of(response):
    with Receiver(lambda post: response) as receiver:
        return send(receiver.url)


@pytest.mark.parametrize(
    "response",
    [
        b"HTTP/1.1 200 OK\r\nSet-Cookie: " + b"a" * 60000 + b"\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: br\r\nContent-Length: 2\r\n\r\nok",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\nok",
        b"HTTP/1.1 204 No Content\r\nContent-Length: 2\r\n\r\n",
        b"HTTP/1.1 201 Created\r\n" + b"X-Trace: 1\r\n" * 100 + b"\r\n",
        b"HTTP/1.1 200 OK\nContent-Length: 0\n\n",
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
    login = base64.b64decode(received.headers["Authorization"].removeprefix("Basic ")).decode()
    assert (received.path, login) == ("/hook/a%3Ab?sp=%2Fx", "anna:győző@")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("", "/"),
        ("?a=1", "/?a=1"),
        ("/a//%7e%2f?b=%3d+c&d#e", "/a//%7e%2f?b=%3d+c&d"),
        ("/győző?a=é|100%", "/gy%C5%91z%C5%91?a=%C3%A9%7C100%25"),
        ("/a/./b/../c%2F", "/a/c%2F"),
    ],
)
def test_only_what_a_url_may_not_contain_is_changed(typed, sent):
    with Receiver() as receiver:
        send(receiver.url.removesuffix("/hook") + typed)
    assert [post.path for post in receiver.posts] == [sent]


@pytest.mark.parametrize("interim", [b"100 Continue", b"102 Processing", b"103 Early Hints\r\nLink: </a>"])
def test_interim_responses_are_skipped(interim):
    assert result_of(b"HTTP/1.1 %b\r\n\r\n" % interim * 2 + b"HTTP/1.1 204 OK\r\n\r\n") == Result(204)


@pytest.mark.parametrize(
    ("start", "repeated"), [(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a"), (b"", b"HTTP/1.1 102 Processing\r\n\r\n")]
)
def test_an_attempt_ends_at_its_deadline_though_the_receiver_keeps_sending(monkeypatch, start, repeated):
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.3)
    hung_up = threading.Event()

    def trickle():
        with listener.accept()[0] as connection:
            connection.sendall(start)
            with suppress(OSError):
                for _piece in range(500):
                    connection.sendall(repeated)
                    time.sleep(0.02)
                return
        hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, daemon=True).start()
        assert send(f"http://127.0.0.1:{listener.getsockname()[1]}").failure == "no response within 0.3 s"
    assert hung_up.wait(10)


@pytest.mark.parametrize("first", ["is silent", "refuses"])
def test_a_hosts_second_address_is_used_if_the_first_fails(hosts, first):
    with Receiver() as receiver, ExitStack() as opened:
        dead = opened.enter_context(socket.socket())
        dead.bind(("127.0.0.1", 0))
        if first == "is silent":  # A listener whose queue is full ignores new connections.
            dead.listen(0)
            opened.enter_context(socket.socket()).connect(dead.getsockname())
        hosts["two.test"] = [dead.getsockname()[1], receiver.port]
        assert send("http://two.test/") == Result(204)
    assert len(receiver.posts) == 1


@pytest.mark.parametrize(
    ("typed", "encoded"),
    [
        ("Kockapóker.test", "xn--kockapker-b7a.test"),
        ("kockapo\u0301ker.test", "xn--kockapker-b7a.test"),
        ("straße.test", "xn--strae-oqa.test"),
        ("my_app.test", "my_app.test"),
    ],
)
def test_a_host_name_is_sent_in_idna(hosts, typed, encoded):
    with Receiver() as receiver:
        hosts[encoded] = [receiver.port]
        assert send(f"http://{typed}/") == Result(204)
    assert receiver.posts[0].headers["Host"] == encoded


@pytest.mark.parametrize(
    ("host", "failure"),
    [
        ("nobody.test", "no connection: Name or service not known"),
        ("a..test", "the URL's host name is not valid"),
    ],
)
def test_a_wrong_host_name_is_reported_in_words(hosts, host, failure):
    assert send(f"http://{host}/secret").failure == failure


def test_no_cookie_is_sent_back_and_no_proxy_is_used(hosts, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    with Receiver(lambda post: b"HTTP/1.0 200 OK\r\nSet-Cookie: a=b\r\n\r\n") as receiver:
        hosts["app.test"] = [receiver.port]
        send("http://app.test/", times=2)
    assert ["Cookie" in post.headers for post in receiver.posts] == [False, False]


@pytest.mark.tools
def test_an_untrusted_certificate_gets_no_message(tmp_path):
    pem = tmp_path / "server.pem"
    command = "openssl req -x509 -nodes -newkey ed25519 -subj /CN=127.0.0.1"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Receiver(tls=context) as receiver:
        failure = send(f"https://127.0.0.1:{receiver.port}/secret").failure
    assert failure.startswith("no secure connection: [SSL: CERTIFICATE_VERIFY_FAILED]")
    assert ("secret" in failure, receiver.posts) == (False, [])
