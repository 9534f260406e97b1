"""One player's phone or laptop: a browser context, operated the way a player would."""

import os
import re
from pathlib import Path
from uuid import uuid4

import httpx

from tests.support.clients import local_client

NODE_MODULES = Path(__file__).parents[1] / "webui/node_modules"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}, "has_touch": False, "is_mobile": False}

# Browsers trust localhost. This name, like an address on a home network, gets none of the features that need
# https. conftest.py points it at the loopback address.
HOME_NETWORK = "table.test"

SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("dialog")]
    .map((element) => element.scrollWidth - element.clientWidth)"""
CLICK_AND_THEN = """async (element, [selector, clicks]) => {
    const drawn = new Promise((resolve) => {
        const observer = new MutationObserver(() => document.querySelector(selector) && resolve());
        observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    });
    while (clicks--) element.click();
    await drawn;
    SCRIPT
}"""
AXE = """async (only) => {
    const {violations} = await axe.run({runOnly: only ?? undefined, resultTypes: ["violations"]});
    return violations.flatMap(({id, nodes}) => nodes.map((node) => [id, node.html, node.failureSummary]));
}"""


def expect(subject):
    from playwright.sync_api import expect

    return expect(subject)


def click_and_then(target, selector, script, clicks=1):
    """Click, and run `script` at the moment that `selector` is drawn, however slow the machine is."""
    return target.evaluate(CLICK_AND_THEN.replace("SCRIPT", script), [selector, clicks])


class Device:
    def __init__(self, context, server):
        self.server = server
        self.address = f"http://{HOME_NETWORK}:{httpx.URL(server.url).port}"
        self.client = local_client(base_url=server.url)
        self.context = context
        self.page = context.new_page()
        self.tokens = {}
        self.errors = []
        self.excused = []
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def close(self):
        self.context.close()
        self.client.close()

    def excuse(self, *patterns):
        """Ignore matching console errors.

        The browser logs every failed request, even one that a test causes.
        """
        self.excused += patterns

    def unexcused_errors(self):
        return [error for error in self.errors if not any(re.search(part, error) for part in self.excused)]

    def open(self, place="/"):
        self.page.goto(place if place.startswith("http") else self.address + place)
        expect(self.heading).to_be_visible()
        return self

    def set_up(self, mode, *names):
        self.open()
        self.page.locator(".modes").get_by_role("link", name=mode).click()
        for number, name in enumerate(names, 1):
            if number > (2 if mode in ("Play together", "Real dice") else 1):
                self.tap("Add a player")
            self.page.get_by_role("textbox", name=f"Player {number}", exact=True).fill(name)
        return self

    def choose_rules(self, name):
        choice = self.page.locator(".ruleset").filter(has=self.page.get_by_text(name, exact=True))
        if not choice.is_visible():
            self.page.locator(".rulesets summary").click()
        choice.click()
        return self

    def choose(self, label, option):
        if not self.page.get_by_label(label).is_visible():
            self.page.get_by_text("More options").click()
        self.page.get_by_label(label).select_option(label=option)
        return self

    def start(self):
        self.page.locator("button.start").click()
        expect(self.page.locator(".screen-play, .screen-lobby")).to_be_visible()
        return self

    def join(self, link, name):
        self.open(link)
        self.page.get_by_label("Your name").fill(name)
        self.tap("Join the game")
        expect(self.page.locator(".screen-play, .screen-lobby")).to_be_visible()
        return self

    def button(self, name):
        """Return a button, looking in the topmost dialog if one is open."""
        return self.page.locator("#app, dialog").last.get_by_role("button", name=name)

    def tap(self, name):
        self.button(name).click()

    def shorten_wait(self):
        """Make the page offer a way past an absent player after a second instead of a minute."""
        script = self.client.get("/table/parts/absence.js").text
        assert "WAIT_MS = 60_000" in script
        body = script.replace("WAIT_MS = 60_000", "WAIT_MS = 1000")
        self.page.route(
            "**/absence.js", lambda route: route.fulfill(body=body, content_type="text/javascript")
        )
        return self

    def double_tap(self, target, changed):
        """Tap a target, and tap the same spot again as soon as `changed` is in view."""
        target.click(trial=True)
        spot = target.bounding_box()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 5)
        for _tap in range(2):
            self.page.touchscreen.tap(spot["x"] + spot["width"] / 2, spot["y"] + 8)
            expect(changed).to_be_visible()
        self.page.clock.resume()

    def stop_playing(self, name):
        self.tap("Menu"), self.tap("Players"), self.tap(f"Stop here: {name}"), self.tap("Stop here")

    def sees(self, text):
        expect(
            self.page.locator("#app, dialog, #toast, #connection")
            .get_by_text(text)
            .filter(visible=True)
            .first
        ).to_be_visible()

    @property
    def heading(self):
        return self.page.locator("h1")

    @property
    def dice(self):
        return self.page.locator(".dice .die-button")

    @property
    def offers(self):
        return self.page.locator("button.tile.offered")

    def box(self, category):
        return self.page.locator(f"[data-box={category}]")

    def faces(self):
        """Return the dice on the screen, by counting their pips."""
        return self.dice.evaluate_all("dice => dice.map((die) => die.querySelectorAll('circle').length)")

    def totals(self):
        return self.page.locator(".standings b")

    def invite_link(self):
        return self.page.get_by_label("Invite link").input_value()

    def throw(self):
        with self.page.expect_response("**/rolls?*"):
            self.page.locator("#throw").click()
        expect(self.offers.first).to_be_enabled()

    def type_dice(self, faces):
        for face in faces:
            self.page.locator(".keypad button").nth(int(face) - 1).click()
        expect(self.offers.first).to_be_enabled()

    def write_best(self):
        options = self.game()["turn"]["options"]
        category = max(options, key=options.get)
        self.box(category).click()
        if options[category] == 0:
            self.tap("Write 0")
        expect(self.offers).to_have_count(0)
        return category

    def play_turn(self):
        self.throw()
        return self.write_best()

    @property
    def game_id(self):
        return re.search(r"game=([^&]+)", self.page.url)[1]

    def game(self, path=""):
        """Return the game from the server, for comparison with the page."""
        return self.client.get(f"/v1/games/{self.game_id}{path}").raise_for_status().json()

    def events(self, kind):
        return [event for event in self.game("/events?limit=500")["events"] if event["type"] == kind]

    def move(self, path, body=None, method="POST"):
        """Move with this device's token but without its page, to reach a later part of a game quickly."""
        if self.game_id not in self.tokens:
            saved = "id => JSON.parse(localStorage[`kockapoker:game:${id}`]).token"
            self.tokens[self.game_id] = self.page.evaluate(saved, self.game_id)
        headers = {"Authorization": f"Bearer {self.tokens[self.game_id]}", "Idempotency-Key": str(uuid4())}
        response = self.client.request(
            method, f"/v1/games/{self.game_id}{path}", json=body or {}, headers=headers
        )
        return response.raise_for_status().json()

    def skip_turn(self):
        options = self.move("/turns/current/rolls")["turn"]["options"]
        return self.move("/scores", {"category": max(options, key=options.get)})

    def assert_fits(self):
        """Check that the dice and every box are on the screen together."""
        assert self.page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    def inspect(self, name):
        """Check for sideways scrolling and for any axe-core finding, in light and in dark mode."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8"))
        assert not any(self.page.evaluate(SIDEWAYS)), f"{name} scrolls sideways"
        self.page.wait_for_function("() => !document.querySelector('.shielded')")
        for scheme, only in (("dark", ["color-contrast"]), ("light", None)):
            self.page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("TABLE_SCREENSHOTS"):
                self.page.screenshot(path=f"{folder}/{name}-{scheme}.png", full_page=True)
            findings = self.page.evaluate(AXE, only)
            assert not findings, f"{name}, {scheme}: {findings}"
