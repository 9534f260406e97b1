"""A tap does only what somebody chose."""

import time

import pytest

from tests.support.api import Api, ok
from tests.support.device import HOME_NETWORK, click_and_then, expect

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


@pytest.mark.release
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


@pytest.mark.release
def test_a_delayed_leaving_resigns_nobody_and_a_delayed_removal_spares_the_next_guest(device):
    anna = device().set_up("Invite others", "Anna").choose("Players who will join", "2").start()
    link = anna.invite_link()
    bela = device().join(link, "Béla")
    anna.excuse(NO_RESPONSE), bela.excuse(NO_RESPONSE)
    anna.tap("Remove Béla")
    anna.context.set_offline(True)
    anna.tap("Free the seat")
    bela.tap("Leave the table"), bela.tap("Leave")
    bela.sees("You have left")
    bela.join(link, "Cili")
    anna.context.set_offline(False)
    anna.sees("The game has moved on")
    assert [player["name"] for player in anna.game()["players"]] == ["Anna", "Cili"]

    bela.context.set_offline(True)
    bela.tap("Leave the table"), bela.tap("Leave")
    anna.tap("Start without the others")
    anna.tap("Not now")
    assert anna.game()["status"] == "waiting"
    anna.move("/start")
    bela.context.set_offline(False)
    bela.sees("The game has moved on")
    assert anna.events("resigned") == []


def test_the_second_tap_of_a_slow_double_tap_writes_no_box(device):
    phone = device().set_up("Real dice").start()
    phone.type_dice("12346")
    phone.box("fives").click()
    phone.button("Pick another box").click(trial=True)
    phone.page.clock.install()
    phone.page.clock.pause_at(time.time() + 60)
    phone.button("Pick another box").evaluate("button => button.click()")
    phone.page.clock.run_for(500)
    assert not phone.page.evaluate(f"() => {{ {REACHES_A_CONTROL} }}")
    phone.page.clock.run_for(500)
    assert phone.page.evaluate(f"() => {{ {REACHES_A_CONTROL} }}")


@pytest.mark.release
def test_choosing_to_watch_cancels_a_join_that_has_not_been_sent(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().open(anna.invite_link())
    bela.excuse(NO_RESPONSE, "status of 401")
    bela.page.get_by_label("Your name").fill("Béla")
    bela.context.set_offline(True)
    bela.tap("Join the game")
    bela.page.get_by_role("link", name="Just watch").click()
    bela.context.set_offline(False)
    expect(bela.heading).to_have_text("The game starts soon")
    expect(bela.page.locator("[aria-busy], #connection:not(:empty)")).to_have_count(0)
    bela.page.reload()
    expect(bela.heading).to_have_text("The game starts soon")
    assert anna.game()["status"] == "waiting"


@pytest.mark.release
def test_a_join_that_arrived_before_it_was_cancelled_keeps_its_seat(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().open(anna.invite_link())
    bela.excuse(NO_RESPONSE)
    bela.page.route(
        "**/players?*",
        lambda route: (route.fetch(url=route.request.url.replace(HOME_NETWORK, "127.0.0.1")), route.abort()),
    )
    bela.page.get_by_label("Your name").fill("Béla")
    bela.tap("Join the game")
    bela.sees("No connection")
    bela.page.get_by_role("link", name="Just watch").click()
    anna.play_turn(), bela.throw()


@pytest.mark.release
def test_a_delayed_move_is_sent_again_if_it_still_means_the_same(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(["Anna", "Béla", "Cili"])
        phone = device().open(f"/#game={table.id}&token={table.seats[0]}")
        phone.excuse(NO_RESPONSE)
        phone.throw()
        phone.context.set_offline(True)
        phone.box("chance").click()
        ok(table.delete("/players/3"))
        phone.context.set_offline(False)
        expect(phone.heading).to_have_text("Béla's turn")

        table.play_turn(), phone.throw()
        category = next(name for name, points in table.read()["turn"]["options"].items() if points)
        phone.context.set_offline(True)
        phone.box(category).click()
        ok(table.roll({"keep": []}))
        phone.context.set_offline(False)
        phone.sees("The game has moved on")
        assert table.read()["players"][0]["sheet"][category] is None


def test_a_double_tap_switches_the_language_once_and_chooses_one_rule_set(device):
    phone = device()
    phone.page.clock.install()
    phone.open().double_tap(phone.button("Magyar"), phone.button("English"))
    phone.page.get_by_role("link", name="Játsszunk együtt").click()
    others = phone.page.locator(".rulesets details")
    phone.double_tap(others.locator("summary"), others.locator(".ruleset").first)
    choice = others.locator(".ruleset").nth(1)
    phone.double_tap(choice, others.locator("summary small"))
    expect(choice.get_by_role("radio")).to_be_checked()
