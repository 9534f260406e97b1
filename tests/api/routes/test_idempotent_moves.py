import pytest

from tests.support.api import Table, code, ok


def assert_replayed(again, first):
    assert "Idempotency-Replayed" not in first.headers
    assert again.headers["Idempotency-Replayed"] == "true"
    assert (again.status_code, again.content) == (first.status_code, first.content)
    assert again.headers["ETag"] == first.headers["ETag"]


@pytest.mark.parametrize("ruleset", ["kockapoker", "yahtzee"])
def test_every_move_gets_its_first_response_again_after_the_game_has_ended(api, ruleset):
    table = api.new_game(["Anna", {"bot": "random"}], ruleset=ruleset, turn_seconds=600)
    sent, game = [], table.created
    while turn := game["turn"]:
        part, body = "/turns/current/rolls", {"keep": []}
        if turn["rolls_left"] == 0:
            part, body = "/scores", {"category": next(iter(turn["options"]))}
        options = {"key": f"move {len(sent)}", "headers": {"If-Match": f'"{game["version"]}"'}}
        sent.append((part, body, options, table.post(part, body, **options)))
        game = ok(sent[-1][-1])
    for part, body, options, first in sent:
        assert_replayed(table.post(part, body, **options), first)
    assert table.read() == game


def test_the_same_body_may_be_spaced_and_ordered_differently(api):
    table = api.new_game()
    first = table.roll(b'{"keep":[],"salt":"a"}', key="k")
    assert_replayed(table.roll(b'{ "salt": "a", "keep": [] }', key="k"), first)


def test_a_key_cannot_be_used_for_another_body_or_route(api):
    table = api.new_game()
    ok(table.roll(key="k"))
    assert code(table.roll({"keep": []}, key="k")) == "idempotency_key_reused"
    assert code(table.delete(key="k")) == "idempotency_key_reused"
    assert code(table.post("/rematch", key="k")) == "idempotency_key_reused"
    assert table.read()["version"] == 3


def test_keys_are_scoped_by_token_and_by_game(api):
    player = api.register("Anna")["token"]
    for _game in range(2):
        table = api.new_game([], open_seats=1)
        ok(table.join(bearer=player), 201)
        assert "Idempotency-Replayed" not in table.roll(token=player, key="k").headers
    table = api.new_game()
    ok(table.roll(key="k"))
    assert code(table.roll(token=table.seats[0], key="k")) == "keep_required"


def test_an_error_response_is_not_replayed(api):
    table = api.new_game()
    assert code(table.write("chance", key="k")) == "not_rolled"
    ok(table.roll())
    ok(table.write("chance", key="k"))


def test_leaving_starting_and_abandoning_can_be_retried(api):
    table = api.new_game(open_seats=1)
    moves = [
        lambda: table.delete("/players/2", token=table.seats[1], key="leave"),
        lambda: table.post("/start", key="start"),
        lambda: table.delete(key="abandon"),
    ]
    responses = [move() for move in moves]
    for move, first in zip(moves, responses, strict=True):
        assert first.status_code == 200
        assert_replayed(move(), first)


def test_a_retried_rematch_shows_the_new_game_as_it_began(api):
    table = api.new_game([{"bot": "greedy"}, "Anna"])
    table.play_out()
    first = table.post("/rematch", key="k")
    ok(Table(api, table.created | {"id": ok(first, 201)["id"]}).roll(key="k"))
    assert_replayed(table.post("/rematch", key="k"), first)


def test_a_replaced_token_replays_nothing(api):
    player, table = api.register("Anna"), api.new_game([], open_seats=1)
    ok(table.join(bearer=player["token"]), 201)
    ok(table.roll(token=player["token"], key="k"))
    ok(api.post(f"/v1/players/{player['id']}/token", token=player["token"]))
    assert code(table.roll(token=player["token"], key="k")) == "token_invalid"


@pytest.mark.parametrize("key", ["", "x" * 256, "a\tb"])
def test_an_unusable_key_is_refused(api, key):
    assert "Idempotency-Key" in ok(api.new_game().roll(headers={"Idempotency-Key": key}), 422)["errors"]


@pytest.mark.parametrize(
    ("tag", "status"),
    [
        ('"2"', 200),
        ("2", 200),
        ('W/"2"', 200),
        ('"1", "2"', 200),
        ("*", 200),
        ('"1"', 412),
        ('"3"', 412),
        ("", 412),
    ],
)
def test_a_move_is_made_only_on_the_version_that_it_names(api, tag, status):
    table = api.new_game()
    ok(table.roll(headers={"If-Match": tag}), status)
    assert table.read()["version"] == (3 if status == 200 else 2)
