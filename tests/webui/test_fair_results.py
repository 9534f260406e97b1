"""The last player left has won, and a rematch is an offer."""

import pytest

from tests.support.api import ok
from tests.support.device import expect

pytestmark = pytest.mark.browser


def finished_game(api, **options):
    table = api.new_game(ruleset="kockapoker_junior", seed="a", **options)
    ok(table.post("/autoplay"))
    return table


def test_a_child_stops_with_the_points_in_view_and_the_last_player_chooses_when_to_stop(device):
    phone = device().set_up("Real dice", "Anna", "Béla", "Cili").start()
    for dice in ("11123", "22345", "66655"):
        phone.move("/scores", {"dice": dice, "category": "chance"})
    phone.stop_playing("Cili")
    phone.sees("Cili has stopped playing.")
    expect(phone.page.locator(".standings li").last).to_contain_text("stopped28")
    phone.stop_playing("Béla")
    phone.sees("You have won. Finish your sheet, or stop here?")
    phone.inspect("won")
    phone.tap("Finish my sheet")
    phone.page.reload()
    phone.type_dice("11123"), phone.box("ones").click()
    phone.sees("Round 3 of 15")
    phone.stop_playing("Anna")
    expect(phone.heading).to_have_text("Anna wins!")
    expect(phone.page.locator(".ranking b")).to_have_text(["11 points", "16 points", "28 points"])
    expect(phone.button("Undo the last turn")).to_have_count(0)
    phone.tap("What has happened")
    newest = phone.page.locator(".news li").first
    expect(newest).to_have_text("Anna has won, because everybody else stopped playing.")


def test_a_rematch_is_declined_offered_again_and_accepted(device, api):
    table = finished_game(api)
    anna, bela = (device().open(f"/#game={table.id}&token={token}") for token in table.seats)
    anna.tap("Play again")
    bela.sees("Play again, or no thanks?")
    expect(bela.button("No thanks")).to_be_in_viewport(ratio=1)
    bela.inspect("rematch-offer")
    bela.tap("No thanks")
    bela.sees("The rematch has lapsed")
    expect(anna.heading).to_have_text("No rematch this time")
    expect(anna.page.locator(".sheet, .ranking b")).to_have_count(0)
    declined = anna.game_id
    anna.tap("Play again")
    bela.sees("Play again, or no thanks?")
    bela.tap("Play again")
    bela.sees("Round 1 of 6")
    assert anna.game_id == bela.game_id == table.read()["rematch_id"] != declined
    expect(bela.page.get_by_role("dialog")).to_have_count(0)


def test_a_rematch_that_began_meanwhile_asks_first_and_an_old_result_leads_to_a_new_game(device, api):
    table = finished_game(api)
    phone = device().open(f"/#game={table.id}&token={table.seats[1]}")
    phone.sees("now plays for Béla")
    phone.page.goto("about:blank")
    declined = ok(table.post("/rematch"), 201)
    phone.open(f"/#game={declined['id']}").sees("Play again, or no thanks?")
    phone.tap("No thanks")
    expect(phone.heading).to_have_text("No rematch this time")

    phone.page.goto("about:blank")
    played = table.as_rematch(ok(table.post("/rematch"), 201))
    ok(played.post("/autoplay"))
    phone.open(f"/#game={table.id}")
    expect(phone.button("Play again")).to_be_visible()
    expect(phone.page.locator("body")).not_to_contain_text("rematch")
    phone.tap("Play again")
    phone.sees("Round 1 of 6")
    assert phone.game_id == played.read()["rematch_id"]
    assert [player["name"] for player in phone.game()["players"]] == ["Anna", "Béla"]


def test_a_rematch_has_only_lapsed_if_too_few_took_it_up(device, api):
    table = finished_game(api, players=["Anna", "Béla", "Cili"])
    lapsed = table.as_rematch(ok(table.post("/rematch"), 201))
    ok(lapsed.delete("/players/3")), ok(lapsed.delete("/players/2"))
    phone = device().open(f"/#game={table.id}&token={table.seats[0]}")
    phone.sees("The rematch has lapsed")
    ended = table.as_rematch(ok(table.post("/rematch"), 201))
    ok(ended.delete("/players/3")), ended.play_turn(), ended.play_turn(), ok(ended.delete())
    expect(phone.open(f"/#game={ended.id}").heading).to_have_text("The game ended early")


def test_playing_again_on_one_device_brings_back_the_child_who_went_to_bed(device, api):
    table = api.new_game(["Anna", "Béla", "Cili"], ruleset="kockapoker_junior")
    ok(table.delete("/players/3")), table.play_out()
    phone = device().open(f"/#game={table.id}&token={table.host}")
    phone.tap("Play again")
    expect(phone.page.locator(".standings bdi")).to_have_text(["Anna", "Béla", "Cili"])
    phone.sees("Round 1 of 6")
