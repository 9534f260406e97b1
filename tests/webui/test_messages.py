"""The web UI says what has happened, and why."""

import re
from typing import get_args, get_type_hints

import pytest

from kockapoker.rules.event_types import Event
from tests.support.api import Api, ok
from tests.support.apps import App
from tests.support.device import expect
from tests.support.playing import wait_for

pytestmark = pytest.mark.browser

WORDS = """async (id) => {
    const {GameClient} = await import("./table/game-client.js");
    const {describeEvent} = await import("./table/parts/words.js");
    const client = new GameClient(id, () => {});
    await client.load();
    return client.events.map((event) => [event.type, event.reason ?? null, describeEvent(client, event)]);
}"""


def games_with_every_event(api, app):
    erased, paper = api.register("Dani"), api.new_game(["Anna", "Béla"], open_seats=2, dice_source="physical")
    ok(paper.join("Cili"), 201), ok(paper.delete("/players/3")), ok(paper.join(bearer=erased["token"]), 201)
    ok(paper.post("/start")), ok(paper.roll({"dice": 22316})), ok(paper.write("twos"))
    ok(paper.correct(1, "ones", 22316)), ok(paper.delete("/scores/1")), ok(paper.delete("/players/2"))
    api.delete(f"/v1/players/{erased['id']}", token=erased["token"])
    for category in paper.created["players"][0]["sheet"]:
        ok(paper.write(category, 22316))
    declined = paper.as_rematch(ok(paper.post("/rematch"), 201))
    ok(declined.delete("/players/2"))
    noted = app.new_game("Anna", "Béla", seat_recovery=True)
    ok(api.request("PATCH", noted.path, {"external_id": "a"}, app.key))
    ok(noted.rename(2, "Bence")), ok(noted.post("/players/2/token"))
    idle, ended = api.new_game(["Anna"], turn_seconds=1), api.new_game(adjustable_clock=True)
    ok(ended.set_clock(60)), ok(ended.set_clock(0)), ok(ended.delete()), wait_for(idle, "abandoned")
    return paper, declined, noted, idle, ended


def test_every_event_has_words_in_both_languages(device, webui_server):
    with Api(webui_server.url) as api:
        tables = games_with_every_event(api, App(api, webui_server.database_url))
    told = {}
    for language in ("en", "hu"):
        page = device().open(f"/?lang={language}").page
        told[language] = [event for table in tables for event in page.evaluate(WORDS, table.id)]
    kinds = {get_args(get_type_hints(event)["type"])[0] for event in get_args(Event)}
    assert {kind for kind, _reason, _words in told["en"]} == kinds
    for (kind, _reason, english), (*_same, hungarian) in zip(*told.values(), strict=True):
        assert english != hungarian, kind
        assert all(
            words and not re.search("undefined|null|NaN|false|[{}]", words) for words in (english, hungarian)
        )
    by_reason = {(kind, reason): words for kind, reason, words in told["en"] if reason}
    assert (len(by_reason), len(set(by_reason.values()))) == (7, 7)
    assert ["left", None, "The host has freed Player 3's seat."] in told["en"]
    assert ["seat_recovered", None, "The host can now play for Bence, or hand the seat back."] in told["en"]


@pytest.mark.release
def test_a_player_is_warned_of_the_clock_and_on_coming_back_hears_what_it_did(device, webui_server):
    phone = device()
    with Api(webui_server.url) as api:
        table = api.new_game(["Anna"], open_seats=1, turn_seconds=2)
        phone.open(f"/#game={table.id}&token={table.seats[0]}").sees("A turn may take 2 s.")
        phone.sees("You are in!")
        ok(table.join("Béla"), 201)
        phone.sees("Hurry!")
        phone.page.goto("about:blank")
        wait_for(table, "resigned")
    phone.page.go_back()
    missed = phone.page.get_by_role("dialog", name="While you were away")
    expect(missed).to_contain_text("Anna ran out of time, so the game wrote a box.Anna wrote")
    expect(missed).to_contain_text("Once more in a row means out")
    expect(missed).to_contain_text("Anna ran out of time three times in a row, and is out.")
    phone.inspect("away")
    phone.tap("All right")
    expect(phone.page.locator("#app")).not_to_contain_text("stopped")
    phone.sees("timed out")


def test_practice_gives_the_reason_for_a_zero(device):
    phone = device().set_up("Real dice")
    phone.page.get_by_role("switch", name="Practise adding").check()
    phone.start().type_dice("44416")
    phone.box("full_house").click()
    phone.page.get_by_label("How many points is that?").fill("25")
    phone.tap("Check")
    phone.sees("There is no pair and three of a kind here, so it is 0.")
    phone.inspect("practice-zero")


@pytest.mark.release
def test_how_to_play_and_the_blank_sheet_follow_the_chosen_rules_and_house_rules_are_not_forgotten(device):
    phone = device().set_up("Play together").choose("Throws in a turn", "1")
    phone.page.get_by_role("switch", name="Four equal dice").check()
    phone.choose_rules("Yahtzee").tap("How to play")
    for words in (
        "Take turns",
        "up to 3 throws",
        "a box gets a 0",
        "After 13 rounds",
        "Upper bonus: +35",
        "are a joker",
    ):
        phone.sees(words)
    expect(phone.page.locator(".rules .dice-row")).to_have_count(13)
    assert "ruleset=yahtzee" in phone.page.get_by_role("link", name="blank sheet").get_attribute("href")
    phone.tap("Close")
    phone.choose_rules("Kockapóker").start()
    assert phone.game()["house_rules"] == {
        "rolls_per_turn": 1,
        "four_as_two_pairs": True,
        "five_as_full_house": False,
    }
    phone.open().tap("How to play"), phone.tap(re.compile("^Kockapóker Rounds"))
    phone.sees("A turn has up to 2 throws.")  # The start page describes a game without house rules.
    assert "four_as_two_pairs" not in phone.page.locator("dialog a").get_attribute("href")
    phone.set_up("Play together").sees("Throws in a turn: 1 · Four equal dice are also two pairs")


def test_a_test_game_says_so_while_it_is_played_and_after_it(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(seed="a")
        phone = device().open(f"/#game={table.id}&token={table.host}")
        phone.sees("This is a test game")
        phone.inspect("test-game")
        ok(table.post("/autoplay"))
        expect(phone.page.locator(".screen-results .test-notice")).to_be_visible()


def test_a_forfeit_shows_the_winner_and_offers_no_rematch_that_is_not_allowed(device, webui_server):
    with Api(webui_server.url) as api:
        table = api.new_game(win_by_forfeit=True, allow_rematch=False)
        phone = device().open(f"/#game={table.id}&token={table.seats[0]}")
        phone.throw()
        ok(table.delete("/players/2"))
    expect(phone.heading).to_contain_text("Anna")
    phone.sees("Anna has won, because everybody else stopped playing.")
    expect(phone.page.locator("button.primary")).to_have_count(0)
    phone.inspect("forfeit")
