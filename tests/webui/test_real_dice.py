"""Keeping the sheet for real dice. They are typed in, so these tests know every throw."""

import pytest

from tests.support.device import LAPTOP, expect

pytestmark = pytest.mark.browser


@pytest.mark.release
def test_a_mistake_is_undone_turn_by_turn(device):
    phone = device().set_up("Real dice", "Anna", "Béla").start()
    phone.type_dice("66655")
    phone.inspect("real-typed")
    phone.tap("Full house +25")
    expect(phone.heading).to_have_text("Béla's turn")
    phone.type_dice("12345")
    phone.box("large_straight").click()
    expect(phone.totals()).to_have_text(["25", "40"])
    phone.inspect("real-written")

    for turn, totals in (("Béla wrote 40 points", ["25", "0"]), ("Anna wrote 25 points", ["0", "0"])):
        phone.tap("Undo")
        expect(phone.page.get_by_role("dialog")).to_contain_text(turn)
        phone.tap("Take it back")
        expect(phone.totals()).to_have_text(totals)
    expect(phone.button("Undo")).to_be_disabled()
    phone.dice.nth(3).click(), phone.type_dice("6")  # The undo has left the dice on the table.
    phone.box("four_of_a_kind").click()
    expect(phone.totals()).to_have_text(["24", "0"])
    assert phone.game()["players"][0]["sheet"]["full_house"] is None


@pytest.mark.release
def test_typed_dice_survive_a_reload_and_can_be_corrected_any_number_of_times(device):
    phone = device().set_up("Real dice").start()
    phone.tap("Add a 6")
    phone.tap("Add a 5")
    phone.page.reload()
    phone.type_dice("111")
    assert phone.faces() == [6, 5, 1, 1, 1]
    for face in (2, 3, 4):  # This is more often than a turn has throws.
        phone.dice.last.click()
        phone.type_dice(str(face))
        expect(phone.box("chance")).to_contain_text(f"+{13 + face}")
    phone.box("chance").click()
    expect(phone.totals()).to_have_text(["17", "0"])


def test_writing_a_zero_asks_first(device):
    phone = device().set_up("Real dice").start()
    phone.type_dice("12346")
    phone.box("five_of_a_kind").dblclick()
    phone.sees("Write a 0?")
    phone.inspect("zero")
    phone.tap("Pick another box")
    assert phone.events("scored") == []
    phone.box("five_of_a_kind").click()
    phone.tap("Write 0")
    expect(phone.heading).to_have_text("Player 2's turn")
    assert phone.game()["players"][0]["sheet"]["five_of_a_kind"] == 0


def test_practising_hides_the_points_and_shows_the_working_after_a_wrong_sum(device):
    phone = device().set_up("Real dice", "Anna", "Béla")
    phone.page.get_by_role("switch", name="Practise adding").check()
    phone.start().type_dice("44416")
    expect(phone.page.locator("button.tile .tile-points")).to_have_text(["?"] * 15)
    # The style does not reveal a 0 either.
    expect(phone.page.locator("button.tile.paying")).to_have_count(15)
    phone.inspect("practice-boxes")

    phone.tap("Three of a kind ? Add it up")
    response = phone.page.get_by_label("How many points is that?")
    expect(phone.page.get_by_role("dialog")).not_to_contain_text("12")
    phone.tap("Check")
    phone.sees("Type a number")
    response.fill("11")
    phone.tap("Check")
    phone.sees("4 + 4 + 4 = 12")
    phone.inspect("practice-working")
    assert phone.events("scored") == []
    response.fill("12")
    phone.tap("Check")
    expect(phone.totals()).to_have_text(["12", "0"])

    phone.type_dice("22316")
    phone.page.evaluate("async () => (await import('./table/notices.js')).toast('Well done! That is right.')")
    phone.box("twos").click()
    assert "Well done" not in phone.page.locator("#toast").inner_text()
    phone.tap("Pick another box")
    phone.tap("Menu")
    phone.page.get_by_role("switch", name="Practise adding").uncheck()
    expect(phone.box("twos")).to_contain_text("+4")


@pytest.mark.release
def test_a_yahtzee_sheet_shows_its_bonuses_and_the_joker_and_the_last_turn_can_be_undone(device):
    laptop = device(**LAPTOP).set_up("Real dice", "Anna").choose_rules("Yahtzee")
    laptop.tap("Remove Player 2")
    laptop.start().sees("Round 1 of 13")
    for dice, category in (("66666", "five_of_a_kind"), ("66661", "sixes"), ("55551", "fives")):
        laptop.move("/scores", {"dice": dice, "category": category})
    laptop.sees("Round 4 of 13")
    laptop.type_dice("44444")
    expect(laptop.offers).to_have_count(1)  # A joker must go into its own upper box.
    laptop.inspect("yahtzee-laptop")
    laptop.box("fours").click()

    for label, points in (("Upper bonus", "35"), ("Extra Yahtzee bonus", "100"), ("Total", "249")):
        expect(laptop.page.get_by_role("row", name=label).get_by_role("cell")).to_have_text(points)
        expect(laptop.page.locator(".tile.extra", has_text=label).locator(".tile-points")).to_have_text(
            points
        )
    laptop.page.set_viewport_size({"width": 360, "height": 640})
    laptop.assert_fits()
    laptop.inspect("yahtzee")

    for category, written in laptop.game()["players"][0]["sheet"].items():
        if written is None and category != "chance":
            laptop.move("/scores", {"dice": "12346", "category": category})
    laptop.sees("Round 13 of 13")
    laptop.type_dice("12346")
    laptop.box("chance").click()
    expect(laptop.heading).to_have_text("Well played, Anna!")
    laptop.tap("Undo the last turn")
    laptop.tap("Take it back")
    laptop.sees("Round 13 of 13")
