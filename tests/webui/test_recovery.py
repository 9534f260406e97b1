"""Players can always continue their game."""

import re

import pytest

from tests.support.api import Api
from tests.support.device import expect

pytestmark = pytest.mark.browser

SPIES = """
window.heard = 0;
OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (heard += 0.25);
Object.defineProperty(navigator, "wakeLock", {value: {
    request: async () => ((window.awake = true), {release: () => (window.awake = false)}),
}});
"""


def set_clock(host, choice):
    host.tap("Menu"), host.tap("Time for a turn"), host.tap(choice)


@pytest.mark.release
def test_the_host_sets_the_clock_and_a_rematch_is_found_by_its_link(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().open(anna.invite_link())
    bela.sees("The host can start, change or stop a clock")
    bela.join(anna.invite_link(), "Béla")
    set_clock(anna, "30 s")
    bela.sees("The host set the clock: 30 s for a turn.")
    expect(bela.page.get_by_role("timer")).to_contain_text("0:2")
    set_clock(anna, "No limit")
    expect(bela.page.get_by_role("timer")).to_have_count(0)
    anna.move("", {"turn_seconds": 120}, "PATCH")
    for _round in range(15):
        anna.skip_turn(), bela.skip_turn()
    bela.page.goto("about:blank")

    anna.tap("Play again")
    anna.sees("Béla begins.")
    expect(anna.page.get_by_role("timer")).to_contain_text("3:")
    bela.open(anna.page.url).tap("Play again")
    bela.play_turn()


@pytest.mark.release
def test_a_seat_moves_by_a_link_that_leaves_the_address_and_asks_before_it_replaces_another(device):
    host, links = device().set_up("Play together", "Anna", "Béla").start(), {}
    for choice in ("Anna", "Béla", "The whole table"):
        host.tap("Menu"), host.tap("Play on another device"), host.tap(choice)
        expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
        links[choice] = host.page.get_by_label("Link to the seat").input_value()
        host.tap("Close")
    assert len(set(links.values())) == 3
    phone = device().open(links["Béla"])
    phone.sees("This device now plays for Béla.")
    assert "token" not in phone.page.url
    expect(phone.button("Waiting for Anna")).to_be_disabled()
    phone.open(links["Anna"]).sees("With this link it plays for Anna instead.")
    phone.tap("Not now")
    host.skip_turn()
    phone.play_turn()
    phone.open(links["The whole table"]).tap("Change seats")
    phone.play_turn()
    phone.excuse("status of 401")
    phone.open(links["Anna"] + "0").sees("This link holds no seat")
    expect(phone.button("Throw!")).to_be_enabled()


@pytest.mark.release
def test_every_unfinished_game_stays_on_the_start_page_and_a_failed_read_is_tried_again(device, webui_server):
    phone = device().set_up("Real dice", "Anna", "Béla").choose_rules("Yatzy").start()
    phone.move("/scores", {"dice": "66655", "category": "sixes"})
    expect(phone.totals()).to_have_text(["18", "0"])
    oldest = phone.game_id
    with Api(webui_server.url) as api:
        for number in range(7):
            table = api.new_game(["Anna", f"Guest {number}"])
            phone.open(f"/#game={table.id}&token={table.host}").sees(f"plays for Anna and Guest {number}")
    with phone.page.expect_response(f"**/{oldest}?*"):
        phone.open()
    expect(phone.page.locator(".games a")).to_have_count(8)
    phone.tap("Take off the list: Anna, Guest 6"), phone.tap("Take it off")
    expect(phone.page.locator(".games a")).to_have_count(7)

    phone.excuse("status of 500")
    phone.page.route(f"**/{oldest}?*", lambda route: route.fulfill(status=500, json={}), times=5)
    phone.page.get_by_role(
        "link", name=re.compile(r"Anna ?: 18 · Béla ?: 0 Yatzy · Real dice · Round 1 of 15")
    ).click()
    phone.tap("Try again")  # The page has tried four times. It recovers from the fifth failure alone.
    expect(phone.totals()).to_have_text(["18", "0"])


@pytest.mark.release
def test_the_first_seat_can_be_random_a_chime_plays_unless_muted_and_the_screen_stays_awake(device):
    anna, bela = device().set_up("Invite others", "Anna"), device()
    anna.page.get_by_text("More options").click()
    anna.page.get_by_role("switch", name="Draw who begins").check()
    bela.page.add_init_script(SPIES)
    bela.join(anna.start().invite_link(), "Béla")
    assert anna.game()["first_seat"] == "random"
    if anna.game()["turn"]["seat"] == 2:
        bela.play_turn()

    def chimes_for_his_turn():
        before = bela.page.evaluate("heard")
        anna.skip_turn(), bela.play_turn()
        return bela.page.evaluate("heard") - before

    assert chimes_for_his_turn() == 1
    bela.tap("Menu")
    bela.page.get_by_role("switch", name="Sound").uncheck()
    bela.tap("Close")
    assert (chimes_for_his_turn(), bela.page.evaluate("awake")) == (0, True)
    anna.move("", method="DELETE")
    bela.page.wait_for_function("() => !awake")
