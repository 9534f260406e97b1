"""Firefox and WebKit, which iPhones use. The other tests run in Chromium."""

import re

import pytest

from tests.support import webdriver
from tests.support.api import Api, ok
from tests.support.server import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.release]

NOTE_ERRORS = """window.errors = [], ["error", "unhandledrejection"].forEach(
    (type) => addEventListener(type, (event) => errors.push(String(event.message ?? event.reason))))"""


@pytest.mark.parametrize("launch", [webdriver.firefox, webdriver.webkit])
def test_a_whole_game_is_played_against_a_robot(launch, webui_server, tmp_path):
    with launch(tmp_path) as page, Api(webui_server.url) as api:
        page.open(webui_server.url)
        page.run(NOTE_ERRORS)
        page.click("a[href*=robot]")
        page.click("button.start")
        wait_until(lambda: page.has(".screen-play"))
        path = "/v1/games/" + re.search(r"game=(\w+)", page.run("location.hash"))[1]
        for turn in range(15):
            page.click("#throw:not([aria-disabled])")
            wait_until(lambda: page.has("button.tile.offered:not([aria-disabled])"))
            if turn == 0:
                page.click(".dice .die-button:not([aria-disabled])")
                page.click("#throw:not([aria-disabled])")
                wait_until(lambda: ok(api.get(path))["turn"]["rolls_left"] == 0)
            options = ok(api.get(path))["turn"]["options"]
            box = max(options, key=options.get)
            page.click(f"button[data-box={box}]:not([aria-disabled])")
            if options[box] == 0:
                page.click("dialog button.primary")
            wait_until(lambda: not page.has(".tile.offered"))
        wait_until(lambda: page.has(".chart"))
        game = ok(api.get(path))
        assert game["status"] == "finished"
        shown = page.run("document.querySelector('#app').innerText")
        assert all(re.search(rf"\b{player['total']}\b", shown) for player in game["players"])
        assert page.run("errors") == []
