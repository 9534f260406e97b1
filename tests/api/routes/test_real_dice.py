from tests.support.api import code, ok


def real_table(api, *names, **settings):
    return api.new_game(names or ["Anna", "Béla"], dice_source="physical", **settings)


def test_real_rolls_have_the_same_limit_and_a_mistyped_one_is_fixed_when_scoring(api):
    table = real_table(api)
    assert table.created["fairness"] is None
    assert code(table.roll()) == code(table.roll({"dice": "12345", "keep": [1]})) == "wrong_dice_source"
    assert code(table.write("chance")) == "not_rolled"
    ok(table.roll({"dice": "12345"}))
    assert ok(table.roll({"dice": "66655"}))["turn"]["options"]["full_house"] == 25
    assert code(table.roll({"dice": "66665"})) == "no_rolls_left"
    assert ok(table.write("póker", "66665"))["players"][0]["total"] == 24
    turn = table.read("/turns/1")
    assert (len(turn["rolls"]), turn["dice"]) == (2, [6, 6, 6, 6, 5])


def test_a_mistake_is_undone_and_typed_again_and_the_events_keep_both(api):
    table = real_table(api)
    assert code(table.delete("/scores/1")) == "cannot_undo"
    ok(table.write("sixes", "66655"))
    ok(table.roll({"dice": "12345"}))
    game = ok(table.delete("/scores/1", token=table.seats[0]))
    assert (game["turn"], game["players"]) == (table.created["turn"], table.created["players"])
    assert ok(table.write("sixes", "66665"))["players"][0]["total"] == 24
    assert [event["type"] for event in table.events()[2:]] == ["scored", "rolled", "undone", "scored"]
    assert [(turn["points"], turn["rolls"]) for turn in table.read("/turns")["turns"]] == [
        (24, []),
        (None, []),
    ]


def test_only_the_latest_turn_can_be_undone_by_the_host_or_its_seat(api):
    table = real_table(api, "Anna", open_seats=1)
    guest = ok(table.join("Béla"), 201)["token"]
    ok(table.write("ones", "11111"))
    ok(table.write("ones", "11112", token=guest))
    assert code(table.delete("/scores/1")) == code(table.delete("/scores/3")) == "cannot_undo"
    assert code(table.delete("/scores/2", token=table.seats[0])) == "not_allowed"
    assert code(table.delete("/scores/1", token=guest, headers={"If-Match": '"1"'})) == "not_allowed"
    ok(table.delete("/scores/2"))
    assert ok(table.delete("/scores/1"))["turn"]["number"] == 1


def test_the_turn_that_ended_the_game_can_be_undone(api):
    table = real_table(api, "Anna")
    for category in table.created["players"][0]["sheet"]:
        game = ok(table.write(category, "22316"))
    assert game["winners"] == [1]
    game = ok(table.delete("/scores/15"))
    assert (game["status"], game["winners"], game["turn"]["round"]) == ("playing", [], 15)


def test_a_turn_with_the_servers_dice_cannot_be_undone(api):
    table = api.new_game()
    table.play_turn()
    assert code(table.delete("/scores/1")) == "cannot_undo"


def test_a_joker_is_forced_and_undoing_it_removes_its_bonus(api):
    table = real_table(api, "Anna", ruleset="yahtzee")
    ok(table.write("yahtzee", "44444"))
    assert ok(table.roll({"dice": "44444"}))["turn"]["options"] == {"fours": 20}
    assert code(table.write("large_straight")) == "box_not_allowed"
    [anna] = ok(table.write("fours"))["players"]
    assert (anna["bonuses"], anna["total"]) == ({"upper": 0, "extra_five_of_a_kind": 100}, 170)
    assert ok(table.delete("/scores/2"))["players"][0]["total"] == 50
