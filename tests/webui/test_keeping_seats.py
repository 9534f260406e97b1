"""No game waits for ever, and no seat is lost without a warning."""

import pytest

from tests.support.api import Api, ok
from tests.support.device import expect

pytestmark = pytest.mark.browser

NO_STORAGE = (
    'Object.defineProperty(window, "localStorage", {get() { throw new DOMException("", "SecurityError"); }})'
)


def test_a_guests_rematch_has_a_deadline_with_extra_time_and_shows_it(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(["Anna", "Béla"], seed="a", turn_seconds=30, adjustable_clock=True, first_seat=2)
        ok(table.post("/autoplay"))
    bela = device().open(f"/#game={table.id}&token={table.seats[1]}")
    bela.tap("Play again")
    expect(bela.page.get_by_role("timer")).to_contain_text("extra time")
    bela.sees("Each player's first turn has 120 s of extra time.")
    assert (bela.game()["turn"]["seat"], bool(bela.game()["turn"]["deadline"])) == (1, True)
    bela.inspect("grace")


@pytest.mark.release
def test_without_storage_the_host_is_warned_and_keeps_the_seat_in_another_language(device):
    phone = device()
    phone.page.add_init_script(NO_STORAGE)
    phone.set_up("Play together").start().sees("If this page is reloaded or closed, your seat is lost")
    phone.inspect("no-storage")
    phone.tap("Get the link"), phone.tap("The whole table")
    assert "token=" in phone.page.get_by_label("Link to the seat").input_value()
    phone.tap("Close"), phone.tap("Menu"), phone.tap("Magyar")
    expect(phone.button("Dobás!")).to_be_enabled()
    phone.page.locator(".bar a").click()
    phone.page.locator(".games a").click()
    phone.throw()


def test_taking_an_unfinished_game_off_the_start_page_asks_first(device):
    phone = device().set_up("Play together", "Anna", "Béla").start().open()
    phone.tap("Take off the list")
    phone.sees("This game is not over")
    phone.tap("Not now")
    expect(phone.page.locator(".games li")).to_have_count(1)
    phone.tap("Take off the list"), phone.tap("Take it off")
    expect(phone.page.locator(".games a")).to_have_count(0)
