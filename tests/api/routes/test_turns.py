import pytest

from tests.support.api import code, ok


def refused(table, response_of):
    """Return an error's code, after checking that the request changed nothing."""
    before = table.read(), table.events()
    error = code(response_of())
    assert (table.read(), table.events()) == before
    return error


def test_the_first_roll_sent_twice_leaves_the_reroll(api):
    table = api.new_game()
    ok(table.roll())
    assert refused(table, table.roll) == "keep_required"
    assert ok(table.roll({"keep": []}))["turn"]["rolls_left"] == 0


def test_nothing_is_kept_or_written_before_the_first_roll(api):
    table = api.new_game()
    assert refused(table, lambda: table.roll({"keep": [1]})) == "not_rolled"
    assert refused(table, lambda: table.roll({"hold": [True] + [False] * 4})) == "not_rolled"
    assert refused(table, lambda: table.write("chance")) == "not_rolled"
    assert ok(table.roll({"keep": []}))["turn"]["rolls_left"] == 1


def test_kept_dice_keep_their_positions_and_the_turn_records_it(api):
    table = api.new_game(house_rules={"rolls_per_turn": 3})
    first = ok(table.roll())["turn"]["dice"]
    second = ok(table.roll({"keep": f"{first[1]},{first[0]}", "salt": "s"}))["turn"]["dice"]
    third = ok(table.roll({"hold": [False, True, False, False, True]}))["turn"]["dice"]
    assert (second[:2], third[1], third[4]) == (first[:2], second[1], second[4])
    assert table.read("/turns/current")["rolls"] == [
        {"dice": first, "hold": [False] * 5, "salt": ""},
        {"dice": second, "hold": [True, True, False, False, False], "salt": "s"},
        {"dice": third, "hold": [False, True, False, False, True], "salt": ""},
    ]


def test_a_reroll_cannot_cheat(api):
    table = api.new_game()
    dice = ok(table.roll())["turn"]["dice"]
    absent = min(set(range(1, 7)) - set(dice))
    assert refused(table, lambda: table.roll({"keep": [absent]})) == "dice_not_on_table"
    assert refused(table, lambda: table.roll({"keep": dice})) == "nothing_to_roll"
    assert refused(table, lambda: table.roll({"dice": "66666"})) == "wrong_dice_source"
    assert refused(table, lambda: table.write("yahtzee", dice="66666")) == "wrong_dice_source"
    for points in (0, 50):
        assert refused(table, lambda points=points: table.write("ones", points=points)) == "wrong_dice_source"


@pytest.mark.parametrize(
    "body",
    [{"keep": ""}, {"kep": []}, {"keep": [], "hold": [False] * 5}, {"hold": [0] * 5}, {"hold": [False] * 4}]
    + [{"keep": [], "salt": salt} for salt in ("x" * 65, "só", "a\n", 5)],
)
def test_an_invalid_reroll_does_not_use_up_the_reroll(api, body):
    table = api.new_game()
    ok(table.roll())
    assert refused(table, lambda: table.roll(body)) == "invalid_input"


@pytest.mark.parametrize("category", ["", " ", None, "sevens", 1, "one_pair"])
def test_a_category_that_names_no_category_of_the_game_leaves_the_turn_open(api, category):
    table = api.new_game(ruleset="yahtzee")
    ok(table.roll())
    assert refused(table, lambda: table.write(category)) == "invalid_input"


def test_a_zero_fills_its_category_and_passes_the_turn(api):
    table = api.new_game(["Anna"], dice_source="physical")
    game = ok(table.write("Nagy póker", "22316"))
    assert (game["players"][0]["sheet"]["five_of_a_kind"], game["turn"]["round"]) == (0, 2)
    assert refused(table, lambda: table.write("five_of_a_kind", "66666")) == "box_filled"


def test_a_moves_errors_are_reported_in_a_fixed_order(api):
    table = api.new_game()
    anna, bela = table.seats
    ok(table.roll(token=anna))
    ok(table.roll({"keep": []}, token=anna, key="used"))
    rolls, stale, cheat = "/turns/current/rolls", {"If-Match": '"1"'}, {"dice": "66666"}
    nowhere = f"/v1/games/{'0' * 24}{rolls}"
    assert code(api.post(nowhere, {"keep": 7})) == "invalid_input"
    assert code(api.post(nowhere, cheat)) == "not_found"
    response = api.post(table.path + rolls, cheat, headers=stale)
    assert (code(response), response.headers["WWW-Authenticate"]) == ("token_required", "Bearer")
    assert code(table.roll(cheat, token=api.new_game().host, headers=stale)) == "token_invalid"
    assert code(table.roll(cheat, token=anna, key="used", headers=stale)) == "idempotency_key_reused"
    assert code(table.roll(cheat, token=bela, headers=stale)) == "stale_version"
    assert code(table.roll(cheat, token=bela)) == "not_your_turn"
    assert code(table.roll(cheat, token=anna)) == "no_rolls_left"
    ok(table.delete())
    assert code(table.roll(cheat, token=bela, headers=stale)) == "stale_version"
    assert code(table.roll(cheat, token=bela)) == "game_over"


def test_turns_are_listed_oldest_first_with_the_current_one(api):
    table = api.new_game()
    table.play_turn()
    table.play_turn()
    first = table.read("/turns?limit=2")
    rest = table.read(f"/turns?limit=2&cursor={first['next_cursor']}")
    assert [(turn["number"], turn["round"], turn["seat"]) for turn in first["turns"]] == [
        (1, 1, 1),
        (2, 1, 2),
    ]
    assert rest == {"turns": [table.read("/turns/current")], "next_cursor": None}
    assert (rest["turns"][0]["rolls"], rest["turns"][0]["category"]) == ([], None)
    assert table.read("/turns/2") == first["turns"][1]
