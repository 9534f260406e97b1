"""Every rule set can be chosen and played, an operator's own included."""

import pytest

from tests.support.api import Api, ok
from tests.support.device import expect
from tests.support.rulesets import folder_with

pytestmark = pytest.mark.browser

NARROW = {"viewport": {"width": 320, "height": 568}}
OURS = """
name = "<i>Ours</i> {name}"
rolls_per_turn = 1
joker = {mode = "free", bonus = 0}
categories = [
  {id = "five_of_a_kind", label = "<b>Five</b>"}, {id = "two_pairs", plus = 10},
  {id = "ones", label = "All the dice that show just a single pip"},
  {id = "twos"}, {id = "threes"}, {id = "fours"}, {id = "fives"},
  {id = "sixes", label = "Legeslegnagyobbszámúkockáinkösszegecskéi"},
]
"""


@pytest.mark.release
def test_a_parent_finds_the_junior_game_without_opening_anything(device):
    phone = device(**NARROW).set_up("Play a robot", "Anna")
    junior = phone.page.locator(".ruleset", has_text="Rounds: 6 · A short game for the youngest")
    junior.click()
    phone.page.get_by_text("More options").click()
    expect(phone.page.get_by_role("switch", name="Four equal dice")).to_be_hidden()
    phone.page.get_by_text("Other games").click()
    expect(phone.page.get_by_text("Rounds: ").filter(visible=True)).to_have_count(8)
    phone.inspect("rule-sets")
    phone.start().sees("Round 1 of 6")
    phone.throw(), phone.assert_fits(), phone.inspect("junior")
    phone.write_best()
    while phone.skip_turn()["turn"]:
        pass
    phone.sees("gives 49 points")


def test_the_nine_box_game_has_its_own_labels(device):
    phone = (
        device(locale="hu-HU", **NARROW).set_up("Játsszunk együtt").choose_rules("Kilencrovatos kockapóker")
    )
    phone.start().throw()
    expect(phone.offers.first).to_contain_text("Szemét")
    expect(phone.offers).to_have_count(9)
    phone.assert_fits(), phone.inspect("nine")


@pytest.fixture(scope="module")
def with_ours(make_server, tmp_path_factory):
    folder = folder_with(tmp_path_factory.mktemp("ours"), ours=OURS)
    with make_server(workers=1, RULESETS_DIR=str(folder), DISABLE="coach,sheets") as server:
        yield server


@pytest.mark.release
def test_an_operators_rule_set_is_explained_and_practised_and_its_texts_stay_text(with_ours, device):
    phone = device(with_ours).set_up("Real dice").choose_rules("<i>Ours</i> {name}")
    phone.page.get_by_role("switch", name="Practise adding").check()
    phone.tap("Remove Player 2"), phone.tap("How to play")
    phone.sees("Once your <b>Five</b> box is filled, five equal dice are a joker, which may go into any")
    phone.tap("Close")
    phone.start().move("/scores", {"dice": "66666", "category": "five_of_a_kind"})
    phone.sees("Round 2 of 8")
    phone.type_dice("44444")
    phone.sees("It may go into any box")
    for index in (0, 1):
        phone.dice.nth(index).click(), phone.type_dice("2")
    phone.box("two_pairs").click()
    phone.page.get_by_label("How many points is that?").fill("12")
    phone.tap("Check")
    phone.sees("2 + 2 + 4 + 4 + 10 = 22")


def test_with_boxes_in_order_the_next_is_marked_and_no_other_is_offered(device):
    phone = device().set_up("Real dice").choose_rules("Forced Yatzy")
    phone.tap("Remove Player 2"), phone.start()
    expect(phone.page.locator(".tile.next")).to_have_attribute("data-box", "ones")
    expect(phone.page.locator("button.tile")).to_have_count(1)
    phone.inspect("in-order")
    phone.type_dice("23456"), phone.page.locator(".tile.next").click()
    expect(phone.page.locator("dialog .button")).to_have_text(["Write 0", "Not now"])
    phone.tap("Write 0")
    expect(phone.page.locator(".tile.next")).to_have_attribute("data-box", "twos")
    phone.box("ones").click()
    phone.tap("Die 1"), phone.tap("Add a 3")
    expect(phone.page.get_by_role("combobox")).to_have_count(0)
    phone.tap("Correct it")
    expect(phone.page.locator("dialog").last.locator(".button")).to_have_text(["Write 0", "Not now"])


@pytest.mark.parametrize(("ruleset", "offers"), [("yacht_dice", 12), ("yatzy_forced", 1)])
def test_a_game_with_the_servers_dice_is_played_to_its_result(with_ours, device, ruleset, offers):
    with Api(with_ours.url) as api:  # Without the coach, no table is built for the review.
        table = api.new_game(["Anna", {"bot": "greedy"}], ruleset=ruleset)
        phone = device(with_ours, **NARROW).open(f"/#game={table.id}&token={table.host}")
        phone.throw()
        expect(phone.offers).to_have_count(offers)
        phone.write_best()
        ranked = sorted((player["total"] for player in table.play_out()["players"]), reverse=True)
    expect(phone.page.locator(".ranking b")).to_have_text([f"{total} points" for total in ranked])
    phone.page.set_viewport_size({"width": 360, "height": 640})
    assert phone.page.locator(".sheet").evaluate("sheet => sheet.scrollHeight <= sheet.clientHeight")


def test_a_long_label_in_one_word_does_not_widen_a_correction(with_ours, device):
    with Api(with_ours.url) as api:
        table = api.new_game(["Anna"], ruleset="ours", dice_source="physical")
        for category in reversed(table.created["players"][0]["sheet"]):
            ok(table.write(category, points=0))
    phone = device(with_ours, **NARROW).open(f"/#game={table.id}&token={table.host}")
    phone.tap("Legeslegnagyobb")
    phone.page.get_by_label("Or only the points").fill("6")
    expect(phone.page.locator(".changes b").first).to_have_text("0 → 6")
    phone.inspect("long-correction")


def test_a_long_label_wraps_and_what_the_operator_turned_off_is_hidden(with_ours, device):
    phone = device(with_ours).open()
    expect(phone.page.locator(".links > *")).to_have_text(["How to play", "API for programmers"])
    phone.set_up("Play a robot").choose_rules("<i>Ours</i> {name}")
    expect(phone.page.locator(".levels input")).to_have_count(2)
    phone.start().throw()
    expect(phone.page.locator(".actions button")).to_have_count(1)
    phone.tap("The whole sheet")
    expect(phone.page.locator("dialog tfoot td").last).to_be_in_viewport(ratio=1)
    assert phone.page.locator("dialog .sheet").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    phone.tap("Close"), phone.tap("Menu")
    expect(phone.page.locator("dialog a")).to_have_count(0)
    phone.tap("How to play"), phone.sees("Take turns")
    expect(phone.page.locator("dialog a")).to_have_count(0)
    phone.move("/scores", {"category": next(iter(phone.game()["turn"]["options"]))})
    while phone.skip_turn()["turn"]:
        pass
    phone.sees("New game")
    for hidden in ("PDF", "Luck"):
        expect(phone.page.locator("main")).not_to_contain_text(hidden)
