"""The example of docs/web-apps.md, unmodified, in Chromium."""

import runpy
import threading

import pytest
from werkzeug.serving import make_server as make_wsgi_server

from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.contract import ROOT
from tests.support.database import sql
from tests.support.device import expect

pytestmark = pytest.mark.browser


def test_two_users_find_each_other_and_play_on_after_an_expiry_and_a_reload(
    make_server, in_browser, monkeypatch
):
    def steps(page):
        pages = {"Anna": page, "Béla": page.context.browser.new_page()}
        for name, own in pages.items():
            own.goto(f"http://127.0.0.1:{site.port}/")
            for refused in ("  ", "x" * 41):
                own.get_by_label("Name").fill(refused)
                with own.expect_response(lambda response: response.status == 422):
                    own.get_by_role("button", name="Log in").click()
                expect(own.get_by_role("alert")).to_contain_text("name")
            expect(own.locator("meta[name=viewport]")).to_have_count(1)
            own.get_by_label("Name").fill(name)
            own.get_by_role("button", name="Log in").click()
            own.get_by_role("button", name="Find an opponent").click()
            expect(own.locator("#state")).to_contain_text(f"{name} 0", timeout=20_000)
        sql(server.database_url, "UPDATE sessions SET expires_at = created_at")
        [game] = app.get("/v1/app/games")["games"]
        order = list(pages.values())[:: 1 if game["turn"]["seat"] == 1 else -1]
        for own in order:
            own.get_by_role("button", name="Throw all five").click()
            own.get_by_role("button", name="chance").click()
        expect(order[0].get_by_role("button", name="Throw all five")).to_be_visible(timeout=20_000)
        anna, bela = (player["total"] for player in app.get(f"/v1/games/{game['id']}")["players"])
        assert min(anna, bela) >= 5
        for own in order:
            expect(own.locator("#state")).to_have_text(f"Anna {anna}, Béla {bela}: playing", timeout=20_000)
            expect(own.locator("#problem")).to_be_empty()
        assert sql(server.database_url, "SELECT count(*) FROM sessions") == [(4,)]

        order[0].reload()
        order[0].get_by_role("button", name="Throw all five").click()
        expect(order[0].get_by_role("button", name="ones")).to_be_visible(timeout=20_000)
        ok(api.delete(f"/v1/games/{game['id']}/players/1", token=app.key))
        page.reload()
        for own in order:
            expect(own.locator("#state")).to_have_text(f"Anna {anna}, Béla {bela}: Béla won", timeout=20_000)
            expect(own.get_by_role("button")).to_have_text("Find an opponent")
            expect(own.locator("meta[name=viewport]")).to_have_count(1)

    with make_server() as server, Api(server.url) as api:
        app = App(api, server.database_url)
        for name, value in {"DICE_URL": server.url, "DICE_KEY": app.key, "no_proxy": "*"}.items():
            monkeypatch.setenv(name, value)
        example = ROOT / "docs/examples"
        monkeypatch.syspath_prepend(example)
        back_end = runpy.run_path(str(example / "web_app.py"))["app"]
        back_end.root_path = str(example)  # Flask cannot find the folder of a script that is run this way.
        site = make_wsgi_server("127.0.0.1", 0, back_end, threaded=True)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            in_browser(steps)
        finally:
            site.shutdown()
