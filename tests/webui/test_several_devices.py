"""Inviting, joining, watching, resigning and the rematch."""

import pytest

from tests.support.device import NODE_MODULES, expect

pytestmark = pytest.mark.browser

READ_QR = """async (picture) => {
    await picture.decode();
    const canvas = new OffscreenCanvas(400, 400).getContext("2d");
    canvas.drawImage(picture, 0, 0, 400, 400);
    return jsQR(canvas.getImageData(0, 0, 400, 400).data, 400, 400).data;
}"""


@pytest.fixture
def pair(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().join(anna.invite_link(), "Béla")
    expect(anna.heading).to_have_text("Anna's turn")
    return anna, bela


def test_two_phones_play_a_whole_game_with_a_reload_in_mid_turn_and_then_a_rematch(pair):
    anna, bela = pair
    expect(bela.button("Waiting for Anna")).to_be_disabled()
    anna.throw()
    expect(bela.page.locator(".tile.offered")).to_have_count(15)
    assert bela.faces() == anna.faces()
    expect(bela.offers).to_have_count(0)
    bela.inspect("waiting")
    anna.write_best()

    bela.throw()
    first = bela.faces()
    bela.dice.nth(1).tap()
    bela.dice.nth(3).tap()
    bela.page.reload()
    expect(bela.page.locator(".dice [aria-pressed=true]")).to_have_count(2)
    assert bela.faces() == first
    bela.inspect("held")
    bela.throw()
    assert bela.events("rolled")[-1]["hold"] == [False, True, False, True, False]
    expect(bela.button("Pick a box")).to_be_disabled()
    bela.write_best()

    for _ in range(13):
        anna.skip_turn(), bela.skip_turn()
    anna.sees("Round 15 of 15")
    anna.play_turn()
    bela.play_turn()
    game = anna.game()
    assert game["status"] == "finished"
    for phone in pair:
        expect(phone.heading).to_contain_text(game["players"][game["winners"][0] - 1]["name"])
        expect(phone.page.locator("tfoot td")).to_have_text(
            [str(player["total"]) for player in game["players"]]
        )

    bela.tap("Play again")
    anna.sees("Play again, or no thanks?")
    anna.tap("Play again")
    bela.play_turn()
    anna.play_turn()
    assert anna.game_id == bela.game_id != game["id"]
    assert [event["seat"] for event in anna.events("scored")] == [2, 1]


def test_the_qr_code_holds_the_invite_link_and_no_url_carries_a_secret(device):
    anna, bela = device(), device()
    asked = []
    for phone in (anna, bela):
        phone.page.on("request", lambda request: asked.append(request.url))
    anna.set_up("Invite others", "Anna").choose("Players who will join", "2").start()
    assert anna.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    link = anna.invite_link()
    anna.page.evaluate((NODE_MODULES / "jsqr/dist/jsQR.js").read_text(encoding="utf-8"))
    assert anna.page.get_by_role("img", name="QR code").evaluate(READ_QR) == link
    expect(anna.page.locator(".warning")).to_have_count(0)
    anna.inspect("lobby")
    anna.tap("Copy")
    anna.sees("The link is copied")

    bela.open(link).inspect("join")
    bela.excuse("status of 409")
    bela.page.get_by_label("Your name").fill("anna")
    bela.tap("Join the game")
    bela.sees("has that name")
    expect(bela.page.get_by_label("Your name")).to_have_attribute("aria-invalid", "true")
    bela.join(link, "Béla").sees("You are in")
    code = link.partition("invite=")[2]
    assert code not in bela.page.url

    anna.sees("Béla")
    anna.tap("Start without the others")
    anna.tap("Start now")
    expect(bela.heading).to_have_text("Anna's turn")
    assert [url for url in asked if code in url or not url.startswith(anna.address)] == []


def test_on_localhost_the_lobby_warns_that_the_link_only_works_on_this_device(device):
    laptop = device()
    laptop.address = laptop.server.url
    laptop.set_up("Invite others").start().sees("will not work from other devices")
    laptop.inspect("lobby-localhost")


@pytest.mark.release
def test_a_guest_who_was_removed_does_not_play_for_the_next_one(device):
    anna = device().set_up("Invite others", "Anna").choose("Players who will join", "2").start()
    link = anna.invite_link()
    bela = device().join(link, "Béla")
    anna.tap("Remove Béla")
    anna.tap("Free the seat")
    bela.sees("The host has freed your seat")
    bela.inspect("removed")
    cili = device().join(link, "Cili")
    cili.tap("Leave the table"), cili.tap("Leave")
    anna.sees("Cili has left the table")
    cili.sees("You have left")
    cili.join(link, "Cili")
    anna.tap("Start without the others")
    anna.tap("Start now")
    anna.play_turn()
    expect(cili.button("Throw!")).to_be_enabled()
    expect(bela.button("Waiting for Cili")).to_be_disabled()


@pytest.mark.release
def test_a_watcher_follows_the_game_and_cannot_move(pair, device):
    anna, _ = pair
    anna.tap("Menu")
    anna.inspect("menu")
    anna.tap("Let somebody watch")
    watcher = device().open(anna.page.get_by_label("Link for watching").input_value())
    anna.tap("Close")
    anna.throw()
    expect(watcher.page.locator(".tile.offered")).to_have_count(15)
    watcher.sees("You are watching")
    assert watcher.faces() == anna.faces()
    expect(watcher.page.locator("main button:not([aria-disabled])")).to_have_count(0)
    anna.write_best()
    expect(watcher.totals()).to_have_text([str(player["total"]) for player in anna.game()["players"]])


@pytest.mark.release
def test_stopping_and_ending_the_game_ask_first(pair):
    anna, bela = pair
    bela.tap("Menu"), bela.tap("Players"), bela.tap("Stop here: Béla"), bela.tap("Not now")
    assert bela.events("resigned") == []
    anna.tap("Menu"), anna.tap("End the game"), anna.tap("End it")
    expect(bela.heading).to_have_text("The game ended early")
    bela.sees("The host ended the game.")
    bela.inspect("abandoned")
