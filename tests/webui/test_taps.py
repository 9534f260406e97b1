"""A tap does only what somebody chose."""

import pytest

from tests.support.device import click_and_then, expect

pytestmark = pytest.mark.browser

NO_RESPONSE = "Failed to load resource: (net::ERR_|.*status of 412)"
REACHES_A_CONTROL = """return [...document.querySelectorAll("main :is(button, a)")].some((control) => {
    const {x, y, width, height} = control.getBoundingClientRect();
    return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


def test_no_tap_falls_through_a_dialog_that_closes_or_onto_a_new_screen(device):
    phone = device().set_up("Real dice").start()
    phone.type_dice("12346")
    assert phone.page.evaluate(f"() => {{ {REACHES_A_CONTROL} }}")
    phone.box("fives").click()
    phone.button("Pick another box").click(trial=True)
    assert not click_and_then(phone.button("Pick another box"), "body:not(:has(dialog))", REACHES_A_CONTROL)
    phone.page.get_by_role("link", name="start page").click()
    play_on = phone.page.get_by_role("link", name="Play on")
    play_on.click(trial=True)
    assert not click_and_then(play_on, ".screen-play", REACHES_A_CONTROL)


def test_offline_what_is_being_sent_is_marked_and_the_clock_and_the_menu_stay_in_sight(device):
    phone = device().set_up("Play together").choose("Time for a turn", "120 s").start()
    phone.excuse(NO_RESPONSE)
    phone.throw()
    phone.context.set_offline(True)
    phone.box("chance").click()
    expect(phone.page.locator("[aria-busy]")).to_have_attribute("data-box", "chance")
    expect(phone.box("ones")).to_be_disabled()
    expect(phone.box("ones")).to_have_css("opacity", "0.45")
    expect(phone.page.locator("#connection")).to_contain_text("No connection")
    bar = phone.page.locator("#connection").bounding_box()
    for above in (phone.page.get_by_role("timer"), phone.button("Menu")):
        assert above.bounding_box()["y"] + above.bounding_box()["height"] <= bar["y"]
    phone.inspect("sending")
    phone.context.set_offline(False)
    expect(phone.heading).to_have_text("Player 2's turn")


def test_a_delayed_leaving_resigns_nobody_and_a_delayed_removal_spares_the_next_guest(device):
    anna = device().set_up("Invite others", "Anna").choose("Players who will join", "2").start()
    link = anna.invite_link()
    bela = device().join(link, "Béla")
    anna.excuse(NO_RESPONSE), bela.excuse(NO_RESPONSE)
    anna.tap("Remove Béla")
    anna.context.set_offline(True)
    anna.tap("Free the seat")
    bela.tap("Leave the table")
    bela.sees("You have left")
    bela.join(link, "Cili")
    anna.context.set_offline(False)
    anna.sees("The game has moved on")
    assert [player["name"] for player in anna.game()["players"]] == ["Anna", "Cili"]

    bela.context.set_offline(True)
    bela.tap("Leave the table")
    anna.tap("Start without the others")
    anna.tap("Not now")
    assert anna.game()["status"] == "waiting"
    anna.move("/start")
    bela.context.set_offline(False)
    bela.sees("The game has moved on")
    assert anna.events("resigned") == []
