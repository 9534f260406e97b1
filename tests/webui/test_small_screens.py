"""Four long names, in Hungarian. With TABLE_SCREENSHOTS set, this saves a picture of every screen."""

import os

import pytest

from tests.support.device import expect

pytestmark = pytest.mark.browser

NAMES = ["Nagymama", "Nagypapa", "Ödön Örs", "Zsuzsanna"]
SIZES = [(320, 568), (360, 640), (568, 320), (1280, 720)]
CUT_OFF = """(selector) => [...document.querySelectorAll(selector)]
    .filter((each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight)
    .map((each) => each.textContent)"""
BROKEN_WORDS = """(selector) => [...document.querySelectorAll(selector)].flatMap(({firstChild: text}) =>
    [...text.data.matchAll(/[^\\s-]+/g)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index), range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(String))"""
COVERED = """() => [...document.querySelectorAll(".tile")].filter((tile) => {
    const {x, y, width, height} = tile.getBoundingClientRect();
    return !tile.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).length"""


def at_every_size(phone, name, check=lambda: None):
    phone.page.wait_for_function("() => !document.querySelector('.shielded')")
    for width, height in SIZES:
        phone.page.set_viewport_size({"width": width, "height": height})
        if folder := os.environ.get("TABLE_SCREENSHOTS"):
            phone.page.screenshot(path=f"{folder}/tour-{name}-{width}.png", full_page=name.endswith("long"))
        assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, width)
        check()
    phone.page.set_viewport_size({"width": 360, "height": 640})


def set_up(phone, mode, names):
    phone.open().page.locator(".modes").get_by_role("link", name=mode).click()
    while phone.page.get_by_role("textbox").count() < len(names):
        phone.tap("Még egy játékos")
    for field, name in zip(phone.page.get_by_role("textbox").all(), names, strict=True):
        field.fill(name)
    phone.page.get_by_text("További beállítások").click()
    return phone


@pytest.mark.release
def test_names_labels_and_boxes_are_not_clipped_on_any_screen(device):
    phone = set_up(device(locale="hu-HU"), "Játsszunk együtt", NAMES).choose("Gondolkodási idő", "120 mp")
    at_every_size(phone, "setup-long")

    def check_board():
        assert phone.page.evaluate(CUT_OFF, ".standing-name") == []
        assert phone.page.evaluate(BROKEN_WORDS, ".tile-words") == []
        assert phone.page.evaluate(COVERED) == 0
        heading = phone.heading.evaluate("h1 => h1.clientHeight / parseFloat(getComputedStyle(h1).fontSize)")
        assert heading > 1.35  # Otherwise the dots of Ö are clipped.

    def check_latest():
        assert phone.page.evaluate(BROKEN_WORDS, ".latest-box > span") == []

    phone.start()
    for category in ["chance"] * 3 + ["threes"] * 3:
        phone.move("/turns/current/rolls"), phone.move("/scores", {"category": category})
    expect(phone.heading).to_have_text("Ödön Örs következik")
    at_every_size(phone, "latest", check_latest)
    phone.throw()
    at_every_size(phone, "play", check_board)
    phone.tap("A teljes pontozólap")
    assert phone.page.evaluate(CUT_OFF, "dialog bdi") == []
    at_every_size(phone, "sheet")
    phone.tap("Bezárás"), phone.tap("Menü")
    at_every_size(phone, "menu")
    phone.tap("Hogyan kell játszani?"), phone.sees("Sorban jöttök")
    at_every_size(phone, "rules")
    phone.move("/scores", {"category": next(iter(phone.game()["turn"]["options"]))})
    while phone.skip_turn()["turn"]:
        pass
    expect(phone.page.locator(".odds")).to_be_visible()
    at_every_size(phone, "results-long")

    set_up(phone, "Igazi kockákkal", NAMES).choose_rules("Yahtzee").start()
    for _turn in NAMES:
        phone.move("/scores", {"dice": "66666", "category": "yahtzee"})
    phone.sees("2. forduló")
    phone.type_dice("66665"), phone.dice.last.click(), phone.type_dice("6")
    expect(phone.page.locator("#toast")).to_be_empty()
    at_every_size(phone, "real", check_board)
    phone.box("five_of_a_kind").click()
    at_every_size(phone, "correction")

    set_up(phone, "Hívj meg másokat", NAMES[:3]).start()
    expect(phone.page.get_by_role("img", name="QR")).to_be_visible()
    at_every_size(phone, "lobby-long")
    at_every_size(
        device(locale="hu-HU").open(phone.page.get_by_label("Meghívólink").input_value()), "join-long"
    )
    at_every_size(phone.open(), "home-long")


def test_long_names_that_begin_alike_are_told_apart_and_the_sheets_headings_stay(device, api):
    ends = ["Annamária", "Annabella", "Anna", "Benedek", "Bence", "Zsófia"]
    table = api.new_game([f"Kovács-Szabó {end}" for end in ends], turn_seconds=600)
    phone = device(locale="hu-HU", viewport={"width": 320, "height": 568}).open(f"/#game={table.id}")
    expect(phone.page.locator(".standings bdi")).to_have_text([f"K…{end}" for end in ends])
    expect(phone.heading).to_have_text("K…Annamária következik")
    assert phone.page.evaluate(CUT_OFF, ".standing-name") == []
    assert phone.heading.evaluate("h1 => h1.scrollWidth <= h1.clientWidth")
    phone.tap("A teljes pontozólap")
    expect(phone.page.locator("dialog bdi")).to_have_text([f"K…{end}" for end in ends])
    assert phone.page.locator("dialog .sheet").evaluate("sheet => (sheet.scrollTop = 999, sheet.scrollTop)")
    expect(phone.page.locator("dialog thead .avatar").first).to_be_in_viewport(ratio=1)
    phone.inspect("alike")

    phone.open(f"/#game={api.new_game(['Anya', 'Nagymama', 'Nagypapa', 'Bence']).id}").sees("Anya következik")
    phone.tap("A teljes pontozólap")
    expect(phone.page.locator("dialog bdi").first).to_have_css("writing-mode", "horizontal-tb")
    expect(phone.page.locator("dialog bdi").last).to_be_in_viewport(ratio=1)
