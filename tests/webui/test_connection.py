"""Nothing is lost, and nothing is played twice, when the network or the server fails."""

import pytest

from tests.support.device import expect

pytestmark = pytest.mark.browser

NO_RESPONSE = "Failed to load resource: (net::ERR_|.*status of 503)"


def lose_responses(phone, pattern, times):
    """Let these requests reach the server, but drop their responses. Return the list of them."""
    sent = []

    def lose(route):
        request = route.request
        sent.append(request)
        url = request.url.removeprefix(phone.address)
        phone.client.post(url, headers=request.headers, content=request.post_data).raise_for_status()
        route.abort("connectionreset")

    phone.excuse(NO_RESPONSE)
    phone.page.route(pattern, lose, times=times)
    return sent


@pytest.mark.release
def test_a_restarted_server_loses_nothing_not_even_a_move_made_while_it_was_down(own_server, device):
    anna = device(own_server).set_up("Invite others", "Anna").start()
    bela = device(own_server).join(anna.invite_link(), "Béla")
    anna.throw()
    chance = sum(anna.faces())

    own_server.stop()
    for phone in (anna, bela):
        phone.excuse(NO_RESPONSE)
        expect(phone.page.locator("#connection")).to_contain_text("No connection")
    anna.inspect("no-connection")
    anna.box("chance").click()
    own_server.start()

    for phone in (anna, bela):
        expect(phone.totals()).to_have_text([str(chance), "0"])
        expect(phone.page.locator("#connection")).to_be_empty()
    bela.play_turn()
    anna.sees("Round 2 of 15")


def test_a_phone_that_was_offline_says_so_and_then_catches_up(device):
    phone = device().set_up("Play together").start()
    phone.excuse(NO_RESPONSE)
    phone.context.set_offline(True)
    expect(phone.page.locator("#connection")).to_contain_text("No connection")
    for _ in range(4):
        phone.skip_turn()
    phone.context.set_offline(False)
    phone.sees("Round 3 of 15")
    expect(phone.page.locator("#connection")).to_be_empty()


def test_a_move_whose_response_was_lost_is_sent_again_and_played_once(device):
    phone = device().set_up("Play together").start()
    version = phone.game()["version"]
    lost = lose_responses(phone, "**/rolls?*", times=1)
    with phone.page.expect_response("**/rolls?*") as retried:
        phone.tap("Throw!")
    assert retried.value.headers["idempotency-replayed"] == "true"
    assert lost[0].headers["if-match"] == f'"{version}"'
    expect(phone.button("Throw again")).to_be_enabled()
    assert len(phone.events("rolled")) == 1


def test_a_creation_whose_response_was_lost_makes_no_second_game(device):
    phone = device().set_up("Play together")
    lose_responses(phone, "**/v1/games?*", times=1)
    with phone.page.expect_response("**/v1/games?*") as retried:
        phone.start()
    assert retried.value.status == 200  # A new game would be 201.
    phone.play_turn()


@pytest.mark.release
def test_a_guest_keeps_the_seat_when_the_response_to_joining_is_lost_and_the_page_reloads(device):
    anna = device().set_up("Invite others", "Anna").start()
    bela = device().open(anna.invite_link())
    lose_responses(bela, "**/players?*", times=None)
    bela.page.get_by_label("Your name").fill("Béla")
    bela.tap("Join the game")
    expect(bela.page.locator("#connection")).to_contain_text("No connection")
    bela.page.goto("about:blank")
    bela.page.unroute_all(behavior="wait")

    anna.play_turn()
    bela.page.go_back()
    bela.play_turn()
    assert len(anna.events("joined")) == 1


def test_moves_that_fall_between_the_pages_requests_are_drawn_before_it_waits_again(device):
    phone = device().set_up("Real dice").start()
    boxes = ["ones", "ones", "twos"]
    last = phone.game()["version"] + len(boxes)

    def write(route=None):
        phone.move("/scores", {"dice": "12346", "category": boxes.pop(0)})
        if route:
            route.continue_()

    phone.page.route(f"**/{phone.game_id}?*", write, times=1)
    phone.page.route("**/events?*limit=*", write, times=1)
    with phone.page.expect_request(f"**/events?after={last}&wait=*"):
        write()
    assert phone.totals().all_inner_texts() == ["3", "1"]


def test_a_choice_made_on_dice_that_have_changed_since_is_not_played(device):
    phone = device().set_up("Real dice").start()
    phone.excuse("status of 412")
    phone.type_dice("12346")
    phone.box("fives").click()
    phone.move("/turns/current/rolls", {"dice": "55555"})  # This could come from a second tab.
    expect(phone.box("fives")).to_contain_text("+25")
    phone.tap("Write 0")
    phone.sees("The game has moved on")
    assert phone.events("scored") == []
