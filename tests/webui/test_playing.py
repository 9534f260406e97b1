"""Games on one device, with the server's dice."""

import re

import pytest

from tests.support.device import LAPTOP, click_and_then, expect

pytestmark = pytest.mark.browser

ADVICE = re.compile("Keep|Throw all|best box")


def test_a_game_starts_in_two_taps_and_fits_a_small_phone(device):
    phone = device().open()
    phone.inspect("home")
    phone.page.get_by_role("link", name="Play together").tap()
    phone.button("Start the game").tap()
    expect(phone.heading).to_have_text("Player 1's turn")
    phone.inspect("first-turn")

    phone.throw()
    turn = phone.game()["turn"]
    assert phone.faces() == turn["dice"]
    shown = phone.offers.evaluate_all(
        "tiles => tiles.map((t) => [t.dataset.box, Number(t.querySelector('.tile-points').textContent)])"
    )
    assert dict(shown) == turn["options"]
    phone.assert_fits()
    phone.page.set_viewport_size({"width": 740, "height": 360})
    phone.assert_fits()
    phone.inspect("on-its-side")


def test_a_game_against_a_robot_shows_its_moves_and_ends_with_a_review(device):
    phone = device().set_up("Play a robot", "Anna")
    phone.page.get_by_text("Master").click()
    phone.inspect("setup-robot")
    phone.start().play_turn()

    robots = phone.events("scored")[-1]
    latest = phone.page.locator(".latest li")
    expect(latest).to_contain_text(re.compile(rf"Robot 1.*\+{robots['points']}$"))
    expect(latest.get_by_role("img")).to_have_accessible_name(", ".join(map(str, robots["dice"])))
    phone.inspect("robot-moved")

    for _ in range(13):
        phone.skip_turn()
    phone.sees("Round 15 of 15")
    phone.play_turn()
    game = phone.game()
    assert [player["bot"] for player in game["players"]] == [None, "optimal"]
    expect(phone.heading).to_contain_text(game["players"][game["winners"][0] - 1]["name"])
    expect(phone.page.locator(".ranking b")).to_have_text(
        [f"{total} points" for total in sorted((player["total"] for player in game["players"]), reverse=True)]
    )
    figures = phone.page.locator(".chart b")
    expect(figures).to_have_count(4)
    reviewed = [part for one in phone.game("/review")["players"] for part in (one["luck"], -one["mistakes"])]
    assert [int(text.replace("−", "-")) for text in figures.all_inner_texts()] == pytest.approx(
        reviewed, abs=1
    )
    shown, par = [int(text.replace("−", "-")) for text in figures.all_inner_texts()], 215
    phone.sees(f"gives {par} points")
    assert [par + sum(shown[:2]), par + sum(shown[2:])] == [player["total"] for player in game["players"]]
    last = phone.events("scored")[-1]
    expect(phone.page.locator(".latest li")).to_contain_text(
        re.compile(rf"Robot 1Master.*\+{last['points']}$")
    )
    expect(phone.page.locator(".ranking")).to_contain_text("Master")
    phone.inspect("results")

    pdf = phone.page.get_by_role("link", name="Sheet as PDF").get_attribute("href")
    assert phone.client.get(pdf).content.startswith(b"%PDF")
    phone.page.set_viewport_size(LAPTOP["viewport"])
    phone.inspect("results-laptop")


def test_a_double_tap_makes_one_move(device):
    phone = device().set_up("Play together").start()
    spot = phone.page.locator("#throw").bounding_box()
    # In the hard case, the first tap's response is drawn before the second tap lands.
    click_and_then(
        phone.page.locator("#throw"), "button.tile:not([aria-disabled])", "element.click()", clicks=2
    )
    expect(phone.button("Throw again")).to_be_enabled()
    assert len(phone.events("rolled")) == 1

    phone.box("chance").dblclick()
    expect(phone.heading).to_have_text("Player 2's turn")
    expect(phone.button("Throw!")).to_be_enabled()
    assert len(phone.events("scored")) == 1
    assert phone.page.locator("#throw").bounding_box() == spot  # The button has not moved.


@pytest.mark.release
def test_a_double_tap_on_the_last_box_starts_no_rematch(device):
    phone = device().set_up("Real dice")
    phone.tap("Remove Player 2")
    *others, last = phone.start().game()["players"][0]["sheet"]
    for category in others:
        phone.move("/scores", {"dice": "12346", "category": category})
    phone.sees("Round 15 of 15")
    phone.type_dice("12346")
    is_under_the_finger = """
        const {x, y, width, height} = document.querySelector(".primary").getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).matches(".primary")"""
    assert click_and_then(phone.box(last), ".ranking", is_under_the_finger) is False
    phone.tap("Play again")
    phone.sees("this sheet cannot be corrected")
    phone.tap("Play again")
    phone.sees("Round 1 of 15")


@pytest.mark.release
def test_the_hint_is_the_coachs_best_move(device):
    phone = device().set_up("Play together").start()
    phone.throw()
    best = phone.game("/advice")["moves"][0]
    phone.tap("Hint")
    expect(phone.page.locator(".note.hinted")).to_have_text(ADVICE)
    held = [
        face for face, die in zip(phone.faces(), phone.dice.all(), strict=True) if die.locator(".tag").count()
    ]
    assert sorted(held) == best.get("keep", [])

    phone.throw()
    phone.tap("Hint")
    best = phone.game("/advice")["moves"][0]
    expect(phone.page.locator(".tile.hinted")).to_have_attribute("data-box", best["category"])
    phone.inspect("hint")


@pytest.mark.release
def test_the_hint_waits_while_the_coach_builds_a_table(own_server, device):
    phone = device(own_server).set_up("Play together").choose_rules("Yahtzee").start()
    phone.excuse("status of 503")
    phone.throw()
    with phone.page.expect_response("**/advice?*") as first:
        phone.tap("Hint")
    assert first.value.status == 503
    phone.sees("The coach is thinking")
    expect(phone.page.locator("#connection")).to_be_empty()
    expect(phone.page.locator(".note.hinted")).to_have_text(ADVICE, timeout=120_000)


def test_the_clock_counts_down_and_the_server_finishes_the_turn(device):
    phone = device().set_up("Play together").choose("Time for a turn", "30 s")
    phone.inspect("setup-options")
    phone.start()
    expect(phone.page.get_by_role("timer")).to_have_text(re.compile(r"0:2\d"))

    game = phone.client.post("/v1/games", json={"players": ["Anna", "Béla"], "turn_seconds": 2}).json()
    phone.open(f"/#game={game['id']}").sees("ran out of time")


def test_a_refused_setup_says_why_and_keeps_the_names(device):
    phone = device().set_up("Play together", "Anna", "Béla", "anna")
    phone.excuse("status of 422")
    with phone.page.expect_response("**/v1/games?*") as refused:
        phone.tap("Start the game")
    [[reason]] = refused.value.json()["errors"].values()
    expect(phone.page.locator(".fault")).to_have_text(reason)
    expect(phone.page.locator("[aria-invalid]")).to_have_accessible_name("Player 3")
    expect(phone.page.locator("[aria-invalid]")).to_be_focused()
    expect(phone.page.locator(".person:has([aria-invalid]) .fault")).to_be_in_viewport(ratio=1)
    phone.tap("Remove Player 1")
    phone.start()
    assert [player["name"] for player in phone.game()["players"]] == ["Béla", "anna"]


@pytest.mark.release
def test_the_start_page_leads_back_to_a_game_and_a_dead_link_says_so(device):
    laptop = device(**LAPTOP).set_up("Play a robot", "Anna", "Béla").choose("Number of robots", "2").start()
    for _ in range(8):
        laptop.skip_turn()
    laptop.sees("Round 5 of 15")
    laptop.inspect("latest-laptop")
    laptop.throw()
    laptop.dice.first.click()
    laptop.inspect("play-laptop")
    laptop.page.get_by_role("link", name="start page").click()
    laptop.sees("Your games")
    laptop.inspect("home-laptop")
    laptop.page.get_by_role("link", name="Play on").click()
    expect(laptop.dice.first).to_have_attribute("aria-pressed", "true")

    laptop.excuse("status of 404")
    laptop.open("/#game=no-such-game").sees("This game is not here")
    laptop.inspect("dead-link")
