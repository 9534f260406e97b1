"""The configuration of docs/hosting.md, with only its addresses and certificate replaced."""

import re
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest

from tests.support.api import Api, code, ok
from tests.support.hosting import KIB, SCORE, ask, block, logged, metric
from tests.support.nginx import running_nginx
from tests.support.server import free_port, wait_until

pytestmark = pytest.mark.tools

CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


@pytest.fixture(scope="module")
def nginx(public, tmp_path_factory):
    folder, plain, secure = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    site = re.sub(r" *listen \[::\].*\n", "", block("nginx"))
    for printed, here in {
        "127.0.0.1:8000": f"127.0.0.1:{public.port}",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "/etc/letsencrypt/live/dice.example.org": str(folder),
    }.items():
        assert printed in site
        site = site.replace(printed, here)
    with running_nginx(folder, site, secure):
        yield SimpleNamespace(folder=folder, plain=plain, url=f"https://127.0.0.1:{secure}")


@pytest.fixture
def outside(nginx):
    """A client that trusts only our certificate, on another loopback address than nginx's."""
    trust = ssl.create_default_context(cafile=nginx.folder / "fullchain.pem")
    transport = httpx.HTTPTransport(verify=trust, local_address="127.0.0.2")
    with Api() as api:
        api.http = httpx.Client(base_url=nginx.url, transport=transport, timeout=30, trust_env=False)
        yield api


def test_a_game_is_played_over_tls_and_its_id_stays_out_of_nginxs_log(nginx, outside):
    table = outside.new_game(["Anna"])
    assert table.play_out()["status"] == "finished"
    assert "max-age" in outside.get("/nowhere").headers["Strict-Transport-Security"]
    redirect = ask(nginx.plain, f"GET {table.path}")
    assert (redirect.status_code, redirect.headers["Location"]) == (308, f"https://localhost{table.path}")
    assert [log.name for log in nginx.folder.glob("*.log") if table.id in log.read_text()] == []


def test_each_event_comes_through_while_the_stream_is_open(outside):
    table = outside.new_game()
    with outside.http.stream("GET", f"{table.path}/stream") as stream:
        lines = stream.iter_lines()
        assert "event: game" in lines
        ok(table.roll())
        assert "event: rolled" in lines


def test_a_long_poll_is_held_until_a_move(public, outside):
    table = outside.new_game()
    wait_until(lambda: metric(public, "kockapoker_streams") == 0)
    with ThreadPoolExecutor(1) as waiting:
        poll = waiting.submit(table.read, f"/events?after={table.created['version']}&wait=60")
        wait_until(lambda: metric(public, "kockapoker_streams") == 1)
        ok(table.roll())
        assert [event["type"] for event in poll.result()["events"]] == ["rolled"]
    assert int(re.search(r"proxy_read_timeout (\d+)s", block("nginx"))[1]) > 60


def test_the_service_sees_the_clients_address_whatever_the_client_claims(public, outside):
    for headers in ({}, {"X-Forwarded-For": "10.1.2.3"}):
        assert logged(public, outside.get(SCORE, headers=headers))["client"] == "127.0.0.2"


def test_the_largest_legal_requests_pass_and_larger_ones_get_the_services_error(outside):
    names = [chr(0x20000 + number) * 40 for number in range(20)]
    assert outside.get("/v1/sheets/blank.pdf", params={"players": names}).status_code == 200
    body = b'{"dice": "22316"}'.ljust(256 * KIB)
    ok(outside.post("/v1/scores", body))
    ok(outside.http.post("/v1/scores", content=iter([body])))
    ok(outside.get(SCORE.ljust(16 * KIB, "&"), headers={"Padding": "x" * 15 * KIB}))
    assert code(outside.post("/v1/scores", body + b" ")) == "too_large"
    assert code(outside.get(SCORE.ljust(17 * KIB, "&"))) == "too_large"
    assert code(outside.get(SCORE, headers={"Padding": "x" * 17 * KIB})) == "too_large"
