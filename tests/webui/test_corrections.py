"""A correction shows what it will do before it is saved."""

import pytest

from tests.support.device import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def phone(device):
    """Return a Yahtzee sheet with a Yahtzee, and a later joker in the large straight."""
    phone = device().set_up("Real dice", "Anna").choose_rules("Yahtzee")
    phone.tap("Remove Player 2"), phone.start()
    for dice, category in [("44412", "fours"), ("44444", "five_of_a_kind"), ("44444", "large_straight")]:
        phone.move("/scores", {"dice": dice, "category": category})
    phone.sees("Round 4 of 13")
    return phone


def changes(phone):
    return phone.page.locator(".changes li")


def test_every_box_and_total_that_changes_is_shown_and_no_change_saves_nothing(phone):
    phone.box("five_of_a_kind").click()
    expect(phone.button("Correct it")).to_be_disabled()
    phone.page.get_by_role("dialog").get_by_role("combobox", name="Box").select_option(label="Chance")
    expect(changes(phone)).to_have_text(
        [
            "Large straight40 → 0",
            "Yahtzee50 → empty",
            "Chanceempty → 20",
            "Extra Yahtzee bonus100 → 0",
            "Total202 → 32",
        ]
    )
    phone.inspect("correction-preview")
    assert phone.events("corrected") == []
    phone.tap("Correct it")
    expect(phone.totals()).to_have_text(["32"])


def test_a_correction_to_0_asks_first_and_the_whole_sheet_stays_open(phone):
    phone.tap("The whole sheet"), phone.tap("Large straight: 40")
    phone.page.locator("dialog .dice .die-button").first.click(), phone.tap("Add a 1")
    phone.tap("Correct it")
    phone.sees("Write a 0?")
    phone.tap("Pick another box")
    assert phone.events("corrected") == []
    phone.tap("Correct it"), phone.tap("Write 0")
    expect(phone.page.locator("dialog tfoot td")).to_have_text("62")
    phone.tap("Fours: 12"), phone.tap("Close")
    expect(phone.page.get_by_role("dialog", name="The whole sheet")).to_be_visible()


def test_a_refusal_names_the_player_the_round_and_the_box(phone):
    phone.excuse("status of 409")
    phone.box("fours").click()
    phone.page.get_by_role("dialog").get_by_role("combobox", name="Box").select_option(label="Ones")
    expect(phone.page.locator(".fault")).to_have_text(
        "In round 3, Anna wrote Large straight. Those dice would now be a joker, which must go into: Fours."
    )
    expect(phone.button("Correct it")).to_be_disabled()


def test_an_undo_keeps_the_dice(phone):
    phone.tap("Undo"), phone.tap("Take it back")
    phone.sees("Round 3 of 13")
    phone.box("full_house").click()
    phone.sees("Round 4 of 13")
    assert phone.events("scored")[-1]["dice"] == [4] * 5
