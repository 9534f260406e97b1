"""A game goes on when somebody's device is gone, and a seat that is lost says so."""

import pytest

from tests.support.api import ok
from tests.support.apps import App
from tests.support.database import sql
from tests.support.device import expect

pytestmark = pytest.mark.browser


def test_the_others_hand_back_a_dead_hosts_seat_play_for_it_and_go_on_without_it(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().shorten_wait().join(anna.invite_link(), "Béla")
    anna.sees("Anna's turn")
    anna.page.close()

    bela.tap("Has Anna dropped out?")
    bela.inspect("absent")
    bela.tap("Hand the seat back")
    expect(bela.page.get_by_role("img", name="QR code")).to_be_visible()
    tablet = device().open(bela.page.get_by_label("Link to the seat").input_value())
    bela.sees("Béla can now play for Anna, or hand the seat back.")
    bela.tap("Close")
    tablet.play_turn()
    bela.play_turn()
    expect(tablet.button("Throw!")).to_be_enabled()

    bela.tap("Has Anna dropped out?"), bela.tap("Play for them")
    expect(bela.button("Throw!")).to_be_enabled()
    bela.page.reload()
    bela.play_turn()
    assert [event["seat"] for event in bela.events("scored")] == [1, 2, 1]
    expect(tablet.button("Waiting for Béla")).to_be_disabled()  # The minute is not over.
    bela.skip_turn()
    bela.tap("Menu"), bela.tap("Players"), bela.tap("Hand the seat back"), bela.tap("Close")
    tablet.throw()

    bela.tap("Has Anna dropped out?"), bela.tap("Go on without them"), bela.tap("Go on without them")
    bela.sees("You have won.")
    bela.tap("Stop here")
    expect(tablet.heading).to_have_text("Béla wins!")


def test_a_device_whose_recovered_seat_is_recovered_again_is_told_so(device, api):
    table = api.new_game(["Anna", "Béla", "Cili"], seat_recovery=True)
    first = ok(table.post("/players/1/token", token=table.seats[1]))
    phone = device().open(f"/#game={table.id}&token={first['token']}")
    phone.excuse("status of 401")
    phone.sees("now plays for Anna")
    second = ok(table.post("/players/1/token"))
    phone.sees("The host can now play for Anna")
    expect(phone.page.locator(".refusal")).to_contain_text("can no longer play for its seat")
    phone.open(f"/#game={table.id}&token={second['token']}")
    expect(phone.button("Throw!")).to_be_enabled()
    expect(phone.page.locator(".refusal")).to_have_count(0)

    # A notice of what was missed waits for the question, and the token is not lost.
    phone.page.goto("about:blank")
    ok(table.delete("/players/3"))
    phone.page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    phone.open(f"/#game={table.id}&token={table.seats[1]}").sees("Cili has stopped playing.")
    phone.tap("All right")
    phone.sees("Change seats?")
    ok(table.rename(2, "Bence"))
    expect(phone.page.locator(".standings")).to_contain_text("Bence")
    phone.tap("Play for them too")
    phone.sees("A player is now called Bence.")
    phone.tap("All right")
    phone.play_turn(), phone.play_turn()


def test_a_fresh_session_carries_on_and_an_expired_one_leaves_a_notice(device, api, webui_server):
    app = App(api, webui_server.database_url)
    first, second, third = (app.log_in("1", name="Anna") for _ in range(3))
    table = app.new_game({"external_id": "1"})

    def link(session):
        return f"/#game={table.id}&token={session['token']}"

    def expire(session):
        sql(app.url, f"UPDATE sessions SET expires_at = created_at WHERE id = '{session['id']}'")

    phone = device().open(link(first))
    phone.excuse("status of 401")
    phone.throw()
    with phone.page.expect_request(lambda sent: second["token"] in sent.headers.get("authorization", "")):
        phone.open(link(second))
    phone.page.wait_for_function("token => JSON.stringify(localStorage).includes(token)", arg=second["token"])
    expire(first)
    phone.throw()

    expire(second)
    phone.box("chance").click()
    notice = phone.page.locator(".refusal")
    expect(notice).to_contain_text("This link has expired")
    phone.page.reload()
    expect(notice).to_be_visible()
    expect(phone.offers).to_have_count(0)
    phone.inspect("expired")
    expect(phone.open(link(third)).offers.first).to_be_enabled()
    phone.write_best()
    expire(third)
    phone.page.reload()
    expect(notice).to_be_visible()
    laptop = device()
    laptop.excuse("status of 401")
    expect(laptop.open(link(first)).page.locator(".refusal")).to_be_visible()
