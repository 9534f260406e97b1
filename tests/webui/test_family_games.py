"""What a family does with paper: read out a code, fix a name, seat a latecomer, and cross out a box."""

from datetime import datetime, timedelta
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.support.device import LAPTOP, expect

pytestmark = pytest.mark.browser


def test_a_guest_joins_by_a_code_that_was_read_out_fixes_a_typo_and_is_asked_before_leaving(device):
    anna = device().set_up("Invite others", "Anna").choose("Players who will join", "2").start()
    code = anna.page.locator(".invite-code").inner_text()
    laptop = device(**LAPTOP).open()
    laptop.excuse("status of 404")
    field = laptop.page.get_by_label("Were you given a code?")
    field.fill("abc/.."), field.press("Enter")
    laptop.sees("No game is waiting with this code")
    field.fill(f" {code.lower().replace('-', ' – ').replace('0', 'o')} "), laptop.tap("Join")
    laptop.page.get_by_label("Your name").fill("Nagyi,")
    laptop.tap("Join the game"), laptop.tap("Rename Nagyi,")
    laptop.page.get_by_role("textbox", name="Name").fill("Nagyi")
    laptop.tap("Save")
    expect(anna.page.locator(".seated bdi")).to_have_text(["Anna", "Nagyi"])

    laptop.tap("Leave the table"), laptop.tap("Not now")
    assert laptop.events("left") == []
    laptop.tap("Leave the table"), laptop.tap("Leave")
    laptop.page.get_by_role("link", name="Sit down again").click()
    expect(laptop.page.get_by_label("Your name")).to_have_value("Nagyi")
    laptop.tap("Join the game")
    laptop.sees("You are in!")


def write_points(phone, category, points):
    phone.box(category).click()
    phone.page.get_by_label("How many points is that?").fill(points)
    phone.tap("Write it in")


def test_boxes_are_written_without_dice_for_a_latecomer_too_and_a_correction_names_the_new_winner(device):
    phone = device().set_up("Real dice", "Anna", "Bélla").choose_rules("Kockapóker Junior").start()
    phone.excuse("status of 4(09|22)")
    write_points(phone, "twos", "5")
    phone.sees("can only hold: 0, 2, 4, 6, 8, 10")
    phone.inspect("points")
    for name in ("Bélla", "Anna"):  # The same entry twice in a row is no repeated request.
        phone.tap("Cross it out")
        expect(phone.heading).to_have_text(f"{name}'s turn")
        phone.box("twos" if name == "Bélla" else "ones").click()
    phone.tap("Enter the dice instead")

    phone.tap("Menu"), phone.tap("Players"), phone.tap("Rename Bélla")
    name = phone.page.get_by_role("textbox", name="Name")
    name.fill("anna"), phone.tap("Save")
    phone.sees("has that name")
    name.fill("Béla"), phone.tap("Save")
    expect(phone.button("Rename Béla")).to_be_visible()
    phone.inspect("players")
    phone.tap("Add a player")
    name.fill("Cili"), phone.tap("Add")
    expect(phone.page.locator(".standings bdi")).to_have_text(["Anna", "Béla", "Cili"])
    for points, after in (("3", "Béla"), ("2", "Cili"), ("1", "Anna")):
        write_points(phone, "ones", points)
        expect(phone.heading).to_have_text(f"{after}'s turn")
    phone.tap("Undo"), phone.tap("Take it back")
    expect(phone.totals()).to_have_text(["3", "2", "0"])

    phone.tap("Menu"), phone.tap("What has happened")
    expect(phone.page.locator(".news li")).to_contain_text(
        [
            "Anna wrote 3 points in Ones.",
            "Cili has joined.",
            "A player is now called Béla.",
            "Béla wrote 0 points in Twos.",
        ]
    )

    game = phone.game()
    while turn := game["turn"]:
        sheet = game["players"][turn["seat"] - 1]["sheet"]
        category = next(box for box, points in sheet.items() if points is None)
        game = phone.move("/scores", {"category": category, "points": 0})
    expect(phone.heading).to_have_text("Anna wins!")
    phone.tap("Ones: 2. Correct it for Béla")
    points = phone.page.get_by_label("Or only the points")
    expect(points).to_have_value("2")
    points.fill("3")
    phone.sees("This changes the winner: Anna and Béla instead of Anna.")
    for face in "11116":
        phone.tap(f"Add a {face}")
    expect(points).to_have_value("")
    phone.sees("This changes the winner: Béla instead of Anna.")
    phone.tap("Correct it")
    expect(phone.heading).to_have_text("Béla wins!")
    phone.set_up("Real dice")
    expect(phone.page.get_by_role("textbox").last).to_have_value("Béla")


@pytest.mark.parametrize(("zone", "hours"), [("Etc/GMT-14", 14), ("Etc/GMT+12", -12)])
def test_a_game_in_progress_is_printed_with_the_devices_date(device, api, zone, hours):
    table = api.new_game()
    phone = device(timezone_id=zone).open(f"/#game={table.id}")
    phone.tap("Menu")
    pdf = phone.client.get(phone.page.get_by_role("link", name="Sheet as PDF").get_attribute("href"))
    # At any time of day, the date in one of the two zones differs from that in UTC.
    local = datetime.fromisoformat(table.created["created_at"]) + timedelta(hours=hours)
    assert f"Game in progress · {local.date()}" in PdfReader(BytesIO(pdf.content)).pages[0].extract_text()
