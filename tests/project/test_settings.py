import os
import re
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from kockapoker.settings import KNOWN, SetupError, read_settings
from tests.support.api import Api, ok
from tests.support.contract import ROOT
from tests.support.hosting import doc_page, listens
from tests.support.server import COMMAND, environment, free_port, wait_until

WRONG = {
    "DATABASE_URL": [
        "games.db",
        "mysql://anna:hunter2@127.0.0.1/games",
        "postgresql://anna:hunter2@127.0.0.1:port/games",
        "postgresql://anna:p@hunter2@127.0.0.1/games",
        "sqlite://",
        "sqlite:///:memory:",
    ],
    "LISTEN_URL": ["sqlite:///games.db", "postgresql://anna:hunter2@127.0.0.1:port/games"],
    "DISABLE": ["chat", "leaderboard;registration"],
    "SCORING_ONLY": ["maybe"],
    "CACHE_DIR": [__file__],
    "PROXIES": ["-1", "yes", "1.5", "²"],
    "URL_PREFIX": ["https://example.org/dice", "/a b", "/a//b", "/../dice", "/dice?x", "/docs", "/table/1"],
    "FRAME_ANCESTORS": ["example.org", "https://a.example/page", "https://a.example; script-src *"],
    "REQUEST_LOG": ["json"],
    "RULESETS_DIR": [__file__, f"{__file__}.missing"],
    "MAX_STREAMS": ["many", "9" * 5000],
    "MAX_STREAMS_PER_ADDRESS": ["1e3"],
    "RATE_LIMITS": ["60/minute"],
    "REDIS_URL": [
        "127.0.0.1:6379",
        "http://:hunter2@127.0.0.1",
        "redis://",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1/first",
        "redis://:12/hunter2@127.0.0.1",
    ],
} | {name: ["60", "60/fortnight", "-1/minute", "off"] for name in KNOWN if name.startswith("LIMIT_")}


def error_of(name, value):
    with pytest.raises(SetupError) as raised:
        read_settings({f"KOCKAPOKER_{name}": value})
    return str(raised.value)


@pytest.mark.parametrize("name", sorted(KNOWN.keys() - {"METRICS_TOKEN"}))  # Any text is a valid token.
def test_a_wrong_value_is_refused_by_name_and_without_its_password(name):
    for value in WRONG[name]:
        message = error_of(name, value)
        assert message.startswith(f"KOCKAPOKER_{name}: ")
        assert "hunter2" not in message


@pytest.mark.redis
def test_a_redis_url_is_checked_down_to_its_options():
    for option in ("typo=1", "socket_timeout=hunter2"):
        message = error_of("REDIS_URL", f"redis://:hunter2@127.0.0.1?{option}")
        assert message.startswith("KOCKAPOKER_REDIS_URL: ")
        assert "hunter2" not in message
    for url in ("redis://127.0.0.1", "rediss://:p%40ss@127.0.0.1:6380/2", "redis+unix:///none.sock?db=1"):
        assert read_settings({"KOCKAPOKER_REDIS_URL": url}).redis_url == url


def test_a_misspelt_name_is_refused_and_an_unrelated_one_only_gets_a_warning(caplog):
    assert "Did you mean KOCKAPOKER_RATE_LIMITS?" in error_of("RATE_LIMIT", "off")
    assert read_settings({"KOCKAPOKER_PORT": "8000"}).rate_limits
    assert "KOCKAPOKER_PORT" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("PROXIES", "yes", "KOCKAPOKER_PROXIES"),
        ("DATABASE_ULR", "postgresql://anna:hunter2@127.0.0.1:{port}/games", "KOCKAPOKER_DATABASE_ULR"),
        ("DATABASE_URL", f"sqlite:///{__file__}/games.db", "games.db"),
        pytest.param(
            "DATABASE_URL",
            "postgresql://anna:hunter2@127.0.0.1:{port}/games?password=hunter2",
            "postgresql://anna:***@127.0.0.1",
            marks=pytest.mark.postgres,
        ),
    ],
    ids=["value", "name", "file", "no server"],
)
def test_a_wrong_setting_stops_the_start_with_one_line(tmp_path, name, value, named):
    env = environment(**{f"KOCKAPOKER_{name}": value.format(port=free_port())})
    done = subprocess.run(
        [COMMAND, "serve", "--port", "0"], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (1, "")
    [message] = done.stderr.splitlines()
    assert named in message
    assert "hunter2" not in message
    assert list(tmp_path.iterdir()) == []


def test_the_docs_list_every_setting_with_its_default():
    page = doc_page("settings.md")
    listed = dict(re.findall(r"^\| `KOCKAPOKER_(\w+)` \| (?:`(.*?)` )?\|", page, re.MULTILINE))
    assert listed == {name: default for name, (default, _read) in KNOWN.items()}
    assert set(re.findall(r"KOCKAPOKER_(\w+)", page)) == set(KNOWN)


@pytest.mark.postgres
@pytest.mark.parametrize(
    "form",
    [
        "postgresql://kockapoker@127.0.0.1:{closed},127.0.0.1:{port}/{name}?target_session_attrs=read-write",
        "postgres://kockapoker@{folder}:{port}/{name}",
        "postgresql://kockapoker@/{name}?host={folder}&port={port}",
    ],
    ids=["two hosts", "socket folder", "in the query"],
)
def test_libpqs_urls_work(postgres, open_app, form):
    name, folder = postgres.new_database().rpartition("/")[2], quote(str(postgres.folder), safe="")
    app = open_app(form.format(closed=free_port(), port=postgres.port, name=name, folder=folder))
    ok(Api(app=app).new_game().roll())
    app.close()


@pytest.mark.parametrize("service", ["KOCKAPOKER", "KOCKAPOKER_DATABASE"])
def test_the_variables_of_a_kubernetes_service_are_ignored_silently(service, caplog):
    injected = {
        "SERVICE_HOST": "10.0.0.11",
        "SERVICE_PORT": "80",
        "SERVICE_PORT_HTTP": "80",
        "PORT": "tcp://10.0.0.11:80",
        "PORT_80_TCP": "tcp://10.0.0.11:80",
        "PORT_80_TCP_PROTO": "tcp",
        "PORT_80_TCP_PORT": "80",
        "PORT_80_TCP_ADDR": "10.0.0.11",
    }
    assert read_settings({f"{service}_{name}": value for name, value in injected.items()}) == read_settings(
        {}
    )
    assert caplog.text == ""


@pytest.mark.slow
def test_serve_warns_that_a_platforms_port_and_database_are_not_used(tmp_path):
    # The host is invalid, so the command ends after its warnings without taking the default port.
    env = environment(PORT="9000", DATABASE_URL=f"sqlite:///{tmp_path}/other.db")
    command = [COMMAND, "serve", "--host", "not an address"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
    assert '--port "$PORT"' in done.stderr
    assert "set KOCKAPOKER_DATABASE_URL" in done.stderr
    assert not (tmp_path / "other.db").exists()


@pytest.mark.slow
def test_the_containers_entry_point_listens_on_port(tmp_path):
    port = free_port()
    env = environment(PORT=str(port), PATH=f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}")
    command = ["sh", ROOT / "deploy/entrypoint.sh", "serve"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: listens(port))
        finally:
            process.terminate()
        assert "PORT" not in process.stderr.read()
