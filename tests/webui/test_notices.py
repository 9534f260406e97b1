"""A notice is never lost or hidden, and says what really happened."""

import pytest

from kockapoker.solver.files import build_lock
from tests.support.api import Api, ok
from tests.support.device import expect

pytestmark = pytest.mark.browser

IS_ON_TOP = """(notice) => {
    notice.style.pointerEvents = "auto";
    const {x, y, width, height} = notice.getBoundingClientRect();
    return notice.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
COVERS_A_BOX = """(notice) => [...document.querySelectorAll(".tile")].some((tile) => {
    const [a, b] = [notice.getBoundingClientRect(), tile.getBoundingClientRect()];
    return a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right;
})"""


def test_notices_wait_for_each_other_and_cover_no_box(device, api):
    table = api.new_game(["Anna"], open_seats=1, first_seat=1)
    ok(table.join("Béla"), 201)
    phone = device().open(f"/#game={table.id}&invite={table.invite_code}")
    notice = phone.page.locator("#toast p")
    expect(notice).to_have_text("No seat is free any more, but you can watch.")
    for width, height in [(320, 568), (568, 320)]:
        phone.page.set_viewport_size({"width": width, "height": height})
        assert not notice.evaluate(COVERS_A_BOX)
    expect(notice).to_have_text("Anna begins.")


def test_notices_and_the_lost_connection_show_above_a_dialog(device, api):
    table = api.new_game(["Anna", "Béla", "Cili"])
    phone = device().open(f"/#game={table.id}")
    phone.excuse("net::ERR_")
    phone.tap("Menu")
    ok(table.delete("/players/3"))
    assert phone.page.get_by_text("Cili has stopped playing.").evaluate(IS_ON_TOP)
    phone.context.set_offline(True)
    assert phone.page.get_by_text("No connection").evaluate(IS_ON_TOP)


@pytest.mark.release
def test_leaving_and_being_removed_are_told_apart_on_every_device(device, api):
    table = api.new_game(["Anna"], open_seats=3)
    host = device().open(f"/#game={table.id}&token={table.host}")
    bela = ok(table.join("Béla"), 201)
    phone = device().open(f"/#game={table.id}&token={bela['token']}")
    phone.sees("You are in!")
    ok(table.delete("/players/2", token=bela["token"]))
    phone.sees("You have left.")
    ok(table.join("Cili"), 201), ok(table.delete("/players/2"))
    host.sees("The host has freed Cili's seat.")
    ok(table.delete())
    expect(phone.page.locator("main")).to_contain_text("The host ended the game.")


@pytest.mark.release
def test_someone_without_a_seat_is_only_offered_to_watch(device, api):
    table = api.new_game(["Anna"], open_seats=2, seed="a")
    bela = ok(table.join("Béla"), 201)
    ok(table.join("Cili"), 201)
    host = device().open(f"/#game={table.id}&token={table.host}")
    host.sees("now plays for Anna")
    ok(table.delete("/players/1"))
    host.sees("Anna has stopped playing.")
    expect(host.open().page.locator(".games .badge")).to_have_text("Watch")
    phone = device().open(f"/#game={table.id}&token={table.seats[0]}")
    phone.sees("This link holds no seat")
    ok(table.post("/autoplay")), ok(table.post("/rematch", token=bela["token"]), 201)
    expect(host.open(f"/#game={table.id}").page.locator("main .primary")).to_have_text("Watch the rematch")


@pytest.mark.release
def test_a_reload_during_a_hint_leaves_no_thinking_coach(device):
    phone = device().set_up("Play together").start()
    phone.throw()
    phone.page.route("**/advice?*", lambda route: None)
    phone.tap("Hint"), phone.sees("The coach is thinking")
    phone.page.reload()
    expect(phone.page.locator(".note")).to_contain_text("Tap dice to keep them")


@pytest.mark.release
def test_the_results_say_that_the_odds_are_coming_and_show_them_when_they_do(own_server, device):
    with build_lock(own_server.folder / "cache"), Api(own_server.url) as api:
        table = api.new_game([{"bot": "greedy"}] * 2, ruleset="kockapoker_junior")
        phone = device(own_server).open(f"/#game={table.id}")
        phone.sees("The chart of the chances is being prepared")
    expect(phone.page.locator(".odds li")).to_have_count(2, timeout=60_000)
