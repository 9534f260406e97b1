"""Both recipes of docs/embedding.md, with only their ports replaced."""

import re
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from tests.support.api import Api, ok
from tests.support.contract import ROOT
from tests.support.hosting import block
from tests.support.nginx import running_nginx
from tests.support.server import Server, WsgiServer, free_port, wait_until
from tests.support.wire import Call

pytestmark = pytest.mark.tools

PAGE = (ROOT / "docs/embedding.md").read_text("utf-8")


def printed(program):
    [line] = re.findall(rf"^\$ (.*\b{program}\b.*)", PAGE, re.MULTILINE)
    return line


@contextmanager
def mounted(folder, *swaps):
    (folder / "club.py").write_text(block("python", PAGE), "utf-8")
    command = printed("gunicorn").replace("8000", "{port}")
    for old, new in swaps:
        assert old in command
        command = command.replace(old, new)
    server = WsgiServer(folder, env={"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)})
    server.prefix = "/dice"
    server.program, *server.arguments = [*command.split(), "--graceful-timeout", "1"]
    with server:
        yield server


@contextmanager
def behind_nginx(folder, strip):
    settings = dict(re.findall(r"(\w+)=(\S+)", printed("serve")))
    with Server(folder, env=settings) as server:
        port, upstream = free_port(), f"127.0.0.1:{server.port}{'/' * strip};"
        location = block("nginx", PAGE).replace("127.0.0.1:8000;", upstream)
        with running_nginx(folder, f"server {{ listen 127.0.0.1:{port}; {location} }}", port):
            yield SimpleNamespace(port=port, url=f"http://127.0.0.1:{port}/dice")


@pytest.fixture(scope="module", params=["mounted", "nginx", "nginx that strips the prefix"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with (
        mounted(folder)
        if request.param == "mounted"
        else behind_nginx(folder, "strips" in request.param) as site
    ):
        yield site


def test_a_game_is_played_and_watched_under_the_path(site):
    with Api(site.url) as api:
        table = api.new_game(["Anna"])
        with Call(site, f"/dice{table.path}/events?after=2&wait=30") as poll:
            assert table.play_out()["status"] == "finished"
            assert poll.json()["events"][0]["type"] == "rolled"
        rematch = table.post("/rematch")
        assert ok(api.http.get(rematch.url.join(rematch.headers["Location"])))["id"] == rematch.json()["id"]
        assert rematch.headers["Location"].startswith("/dice/v1/games/")
    assert httpx.get(site.url, follow_redirects=True, trust_env=False).url == f"{site.url}/"


@pytest.mark.browser
@pytest.mark.release
def test_try_it_out_and_the_web_ui_stay_under_the_path(site, in_browser):
    def steps(page):
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{site.url}/docs")
        scoring = page.locator("#operations-Scoring-scoreDice")
        scoring.locator(".opblock-summary-control").click()
        scoring.get_by_role("button", name="Try it out").click()
        scoring.get_by_role("button", name="Execute").click()
        assert '"twos": 4' in scoring.locator(".live-responses-table").inner_text()
        page.goto(site.url)
        roll_once(page)
        assert [url for url in asked if not url.startswith((site.url, "data:"))] == []

    in_browser(steps)


def roll_once(page):
    page.get_by_role("link", name="Play a robot").click()
    page.get_by_role("textbox", name="Player 1", exact=True).fill("Anna")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Throw!").click()
    page.get_by_role("button", name="Throw again").wait_for()


@pytest.mark.browser
@pytest.mark.release
def test_the_host_frames_the_web_ui_and_another_origin_cannot(tmp_path, in_browser):
    def steps(page):
        page.goto(f"http://127.0.0.1:{server.port}/")
        roll_once(page.frame_locator("iframe"))
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"http://127.0.0.1:{port}/")

    port = free_port()
    with mounted(tmp_path) as server:
        stranger = f"""default_type text/html; return 200 '<iframe src="{server.url}/"></iframe>';"""
        with running_nginx(tmp_path, f"server {{ listen 127.0.0.1:{port}; {stranger} }}", port):
            in_browser(steps)


@pytest.mark.parametrize(("threads", "held"), [(16, 8), (2, 1), (1, 0)])
@pytest.mark.release
def test_waiting_never_takes_the_hosts_last_threads(tmp_path, threads, held):
    with mounted(tmp_path, ("--threads 16", f"--threads {threads}")) as server, ExitStack() as stack:
        api = stack.enter_context(Api(server.url))
        table = api.new_game()
        polls = [
            stack.enter_context(Call(server, f"/dice{table.path}/events?after=2&wait=60"))
            for _ in range(threads)
        ]
        wait_until(lambda: sum(poll.is_answered for poll in polls) == threads - held)
        assert "Our club" in httpx.get(f"http://127.0.0.1:{server.port}/", trust_env=False).text
        ok(table.roll())
        assert sorted(poll.response.status for poll in polls) == [200] * held + [503] * (threads - held)
