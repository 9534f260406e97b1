"""Adding practice and the chart of odds explain themselves."""

import pytest

from tests.support.api import Api, ok
from tests.support.device import expect

pytestmark = pytest.mark.browser


def answer_wrongly(phone, dice, category):
    phone.page.get_by_role("switch", name="Practise adding").check()
    phone.start().type_dice(dice)
    phone.box(category).click()
    phone.page.get_by_label("How many points is that?").fill("99")
    phone.tap("Check")
    return phone.page.locator(".help")


def test_practice_marks_the_dice_that_count_and_gives_the_reason(device):
    phone = device(viewport={"width": 568, "height": 320}).set_up("Real dice")
    explanation = answer_wrongly(phone, "23614", "threes")
    expect(explanation).to_contain_text("Only one die counts here, and it shows 3.")
    counts = "dice => dice.map((die) => !die.matches('.faded'))"
    assert phone.page.locator("dialog .die").evaluate_all(counts) == [False, True, False, False, False]
    expect(explanation).to_be_in_viewport(ratio=1), expect(phone.button("Check")).to_be_in_viewport(ratio=1)
    phone.inspect("practice-marked")


def test_practice_says_that_two_pairs_must_differ(device):
    expect(answer_wrongly(device().set_up("Real dice"), "55555", "two_pairs")).to_contain_text(
        "pairs must differ"
    )


def test_a_winner_who_was_never_behind_reads_so_and_the_chart_explains_itself(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(seed="a")
        for category in table.read()["players"][0]["sheet"]:
            for dice in ("12345" if "straight" in category else "66666", "11223"):
                ok(table.roll({"dice": dice}))
                options = table.read()["turn"]["options"]
                ok(table.write((max if dice != "11223" else min)(options, key=options.get)))
    phone = device().open(f"/#game={table.id}")
    phone.sees("Won, and was never behind.")
    phone.sees("as if everybody played like the Master robot")
    expect(phone.page.locator(".odds li").first).to_contain_text("50%")
    phone.inspect("odds")
