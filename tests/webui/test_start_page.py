"""The start page remembers every game, and explains every rule set."""

import pytest

from tests.support.api import ok
from tests.support.device import expect

pytestmark = pytest.mark.browser

# This is a game as an earlier release stored it, with no winner and no date of creation.
STORE = """([id, token, summary]) =>
    localStorage[`kockapoker:game:${id}`] = JSON.stringify({token, host: true, seats: [1, 2], summary})"""


def test_every_game_is_listed_with_its_winner_and_its_own_date_and_removing_one_can_be_undone(device, api):
    phone, tables = device().open(), []
    for loser in (2, 2, 1, 2, 2, 1, 2):
        table = api.new_game(dice_source="physical", win_by_forfeit=True)
        ok(table.write("sixes", "66661" if loser == 1 else "66123"))
        ok(table.delete(f"/players/{loser}"))
        status = "finished" if loser == 1 else "playing"
        summary = {"names": ["Anna", "Béla"], "totals": [0, 0], "status": status, "updated": "2001-01-01"}
        phone.page.evaluate(STORE, [table.id, table.host, summary])
        tables.append(table)
    ok(tables[0].post("/rematch"), 201)
    phone.open(f"/#game={tables[0].id}").sees("Anna wins!")
    rows, wins = phone.open().page.locator(".games li"), phone.page.locator(".wins li")
    expect(wins).to_have_text(["Anna 5", "Béla 2"])
    expect(phone.page.locator(".wins .most")).to_have_text(["Anna 5"])
    links = rows.locator("a").evaluate_all("links => links.map((link) => link.hash)")
    assert links == [f"#game={table.id}" for table in reversed(tables)]
    expect(rows.nth(1)).to_contain_text("Béla wins!Anna: 24 (stopped) · Béla: 0")
    phone.inspect("past-games")

    rows.nth(1).get_by_role("button").click()
    expect(wins).to_have_text(["Anna 5", "Béla 1"])
    phone.tap("Undo")
    phone.page.reload()
    expect(rows).to_have_count(7)


def test_the_rules_and_the_blank_sheet_are_for_any_game_and_back_closes_one_dialog_at_a_time(device):
    phone = device().open()
    phone.tap("Print a blank sheet")
    sheets = phone.page.get_by_role("dialog").get_by_role("link")
    expect(sheets).to_have_count(8)
    assert "ruleset=kockapoker_junior" in sheets.filter(has_text="Junior").get_attribute("href")
    phone.tap("Close"), phone.tap("How to play"), phone.tap("Forced Yatzy")
    phone.sees("The boxes are filled from top to bottom")
    pair = phone.page.locator(".rules li", has_text="One pair")
    counted = pair.locator(".dice-row .die:not(.faded)")
    expect(counted).to_have_count(2)
    expect(pair).to_contain_text(f"{counted.locator('circle').count()} points")
    phone.inspect("rules")
    for left in (1, 0):
        phone.page.go_back()
        expect(phone.page.locator("dialog")).to_have_count(left)

    phone.page.get_by_role("link", name="Play together").click()
    phone.start().tap("Menu")
    phone.page.go_back()
    expect(phone.page.locator("dialog")).to_have_count(0)
    phone.tap("Menu"), phone.tap("Close")
    phone.page.go_back()
    expect(phone.heading).to_have_text("Kockapóker")
