"""The web UI's files, texts and QR codes, without a browser."""

import re
from string import Formatter

import pytest

from kockapoker.webui.routes import MAX_LINK_BYTES, STATIC, TEXTS
from tests.support.clients import local_client

TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@pytest.fixture
def client(webui_server):
    with local_client(base_url=webui_server.url) as client:
        yield client


def test_the_page_may_load_nothing_inline_and_nothing_from_other_hosts(client):
    page = client.get("/")
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    [header] = page.headers.get_list("Content-Security-Policy")
    policy = dict(part.strip().split(" ", 1) for part in header.split(";"))
    assert policy["default-src"] == policy["base-uri"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"


def test_every_file_is_served_with_its_type_and_revalidated(client):
    files = [path for path in STATIC.rglob("*") if path.is_file() and path.name != "index.html"]
    assert {path.suffix for path in files} == set(TYPES)
    for path in files:
        url = f"/table/{path.relative_to(STATIC).as_posix()}"
        response = client.get(url)
        assert response.content == path.read_bytes()
        assert response.headers["Content-Type"].startswith(TYPES[path.suffix])
        assert response.headers["Cache-Control"] == "no-cache"
        assert client.get(url, headers={"If-None-Match": response.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "parts", "index.html", "%2e%2e/settings.py", "main.js%00"])
def test_nothing_else_is_served(client, name):
    response = client.get(f"/table/{name}")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")


def test_the_scripts_use_every_text_and_no_other():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))
    assert set(re.findall(r'\bt\("(\w+)"', scripts)) == set(TEXTS)


@pytest.mark.parametrize(
    ("query", "accepted", "language", "throw"),
    [("", "de", "en", "Throw!"), ("", "hu-HU,en;q=0.5", "hu", "Dobás!"), ("?lang=en", "hu", "en", "Throw!")],
)
def test_the_texts_come_in_the_readers_language(client, query, accepted, language, throw):
    response = client.get(f"/table/strings.json{query}", headers={"Accept-Language": accepted})
    assert (response.json()["language"], response.json()["texts"]["throw"]) == (language, throw)
    assert "Accept-Language" in response.headers["Vary"]


def test_every_text_is_translated_and_keeps_its_placeholders(client):
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    hungarian = client.get("/table/strings.json?lang=hu").json()["texts"]
    for key, english in TEXTS.items():
        assert hungarian[key] != english
        assert blanks(hungarian[key]) == blanks(english), key


@pytest.mark.parametrize("text", ["http://192.168.1.2:8000/#game=a&invite=B", "x" * MAX_LINK_BYTES, "<ő>🎲"])
def test_a_qr_code_is_an_image_that_is_not_cached(client, text):
    response = client.post("/table/qr", json={"text": text})
    assert response.headers["Content-Type"].startswith("image/svg+xml")
    assert response.headers["Cache-Control"] == "no-store"
    assert response.text.startswith("<svg")
    assert text not in response.text


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        '{"text": ""}',
        '{"text": 5}',
        '{"text": "\\u0000"}',
        '{"text": "\\ud800"}',
        '{"text": "a", "size": 9}',
        pytest.param(f'{{"text": "{"ő" * (MAX_LINK_BYTES // 2 + 1)}"}}', id="too long"),
        '{"text"',
    ],
)
def test_a_bad_qr_request_is_refused(client, body):
    response = client.post("/table/qr", content=body)
    assert (response.status_code, response.json()["code"]) in [
        (400, "malformed_json"),
        (422, "invalid_input"),
    ]
