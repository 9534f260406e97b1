"""The points shown are those that the server would write, and a mistake can be corrected."""

import pytest

from tests.support.device import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def yahtzee(device):
    def start(*written):
        phone = device().set_up("Real dice", "Anna").choose_rules("Yahtzee")
        phone.tap("Remove Player 2")
        phone.start()
        for dice, category in written:
            phone.move("/scores", {"dice": dice, "category": category})
        phone.sees(f"Round {len(written) + 1} of 13")
        return phone

    return start


@pytest.mark.release
def test_corrected_dice_use_no_throw_and_are_scored_on_this_sheet(yahtzee):
    phone = yahtzee(("66666", "yahtzee"), ("44441", "fours"))
    phone.type_dice("44123")
    for place in (2, 3, 4):
        phone.dice.nth(place).click()
        phone.type_dice("4")
    expect(phone.box("large_straight")).to_contain_text("+40")
    expect(phone.box("large_straight").locator(".earns")).to_contain_text("+100")
    phone.sees("A joker! The rules close the other boxes.")
    assert phone.game()["turn"]["rolls_left"] == 2
    phone.inspect("joker")
    phone.box("large_straight").click()
    phone.sees("Extra Yahtzee bonus: +100!")
    expect(phone.totals()).to_have_text([str(50 + 16 + 40 + 100)])


def test_the_hint_is_for_the_typed_dice_and_a_new_throw_counts_when_it_is_called_one(device):
    phone = device().set_up("Real dice").start()
    phone.type_dice("66123")
    phone.dice.nth(2).click()
    phone.type_dice("6")
    phone.tap("Hint")
    phone.sees("Keep 6, 6, 6, and throw the rest.")
    phone.dice.nth(3).click()
    phone.type_dice("3")
    phone.tap("It was a new throw")
    expect(phone.button("It was a new throw")).to_have_count(0)
    assert (phone.game()["turn"]["dice"], phone.game()["turn"]["rolls_left"]) == ([6, 6, 6, 3, 3], 0)


@pytest.mark.release
def test_progress_towards_the_upper_bonus_is_shown_and_so_is_the_box_that_earns_it(yahtzee):
    phone = yahtzee(("44441", "fours"), ("55551", "fives"), ("33312", "threes"))
    phone.sees("45/63")
    phone.type_dice("66612")
    expect(phone.box("sixes")).to_have_accessible_name("Sixes +18 and a bonus of +35")
    expect(phone.page.locator(".earns")).to_have_count(1)
    expect(phone.page.locator(".earns")).to_contain_text(
        "★+35"
    )  # Unlike the emoji, it has the text's colour.
    phone.box("sixes").click()
    phone.sees("Anna wrote 18 points in Sixes. Upper bonus: +35!")


@pytest.mark.release
def test_an_old_mistake_is_corrected_from_the_sheet_which_stays_up_to_date_while_open(yahtzee):
    phone = yahtzee(("22216", "ones"), ("66612", "sixes"))
    phone.tap("Add a 3")
    expect(phone.button("Undo")).to_be_enabled()  # It is enabled in mid-turn too.
    phone.tap("The whole sheet")
    phone.move("/scores", {"dice": "12346", "category": "chance"})
    expect(phone.page.locator("dialog tfoot td")).to_have_text(["35"])
    phone.tap("Ones: 1. Correct it for Anna")
    phone.tap("Die 5: 6. Change it")
    expect(phone.button("Correct it")).to_be_disabled()
    phone.tap("Add a 2")
    phone.page.get_by_role("dialog").get_by_label("Box").select_option(label="Twos")
    phone.inspect("correction")
    phone.tap("Correct it")
    phone.sees("Anna's turn was corrected: 8 points in Twos.")
    expect(phone.totals()).to_have_text(["42"])
    phone.sees("Round 4 of 13")


@pytest.mark.release
def test_the_results_draw_each_players_chance_and_say_the_percentile(device):
    phone = device().set_up("Play together", "Anna", "Béla").start()
    while phone.skip_turn()["turn"]:
        pass
    review = phone.game("/review")
    lines = phone.page.locator(".odds polyline")
    expect(lines).to_have_count(2)
    for line, player in zip(lines.all(), review["players"], strict=True):
        heights = [float(point.split(",")[1]) for point in line.get_attribute("points").split()[1:-1]]
        chances = [point["win"][str(player["seat"])] for point in review["odds"]]
        assert [1 - height / 40 for height in heights] == pytest.approx(chances)
        beaten = int(player["percentile"])
        phone.sees(f"would beat {beaten} of them" if beaten else "nearly always gets more")
    phone.inspect("odds")
