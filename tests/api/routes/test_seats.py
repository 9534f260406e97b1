from kockapoker.store import moderation
from tests.support.api import Table, code, ok
from tests.support.apps import operate

OWN_TOKEN = "my-own_token-" + "x" * 20


def test_joining_takes_the_lowest_free_seat_and_the_last_starts_the_game(api):
    table = api.new_game(["Anna"], open_seats=2)
    assert code(table.roll()) == "game_not_started"
    bela = ok(table.join("Béla"), 201)
    assert (bela["seat"], bela["game"]["status"], bela["game"]["open_seats"]) == (2, "waiting", 1)
    assert code(table.join("BÉLA")) == "name_taken"
    csilla = ok(table.join("Csilla"), 201)
    assert (csilla["seat"], csilla["game"]["status"]) == (3, "playing")
    assert code(table.join("Dani")) == "game_full"
    assert code(table.post("/start")) == "game_already_started"


def test_an_unlisted_game_needs_its_code_however_it_is_typed(api):
    table = api.new_game(["Anna"], open_seats=2)
    assert code(table.join("Béla", invite_code=None)) == "wrong_invite_code"
    assert code(table.join("Béla", invite_code=api.new_game(open_seats=1).invite_code)) == "wrong_invite_code"
    assert "name" in ok(table.join(), 422)["errors"]
    ok(table.join("Béla", invite_code=table.invite_code.lower().replace("-", " ").replace("0", "o")), 201)
    ok(api.new_game(open_seats=1, visibility="public").join("Csilla", invite_code=None), 201)


def test_a_join_sent_again_with_its_own_token_gets_the_same_seat(api):
    table = api.new_game(["Anna"], open_seats=1)
    first = ok(table.join("Béla", token=OWN_TOKEN), 201)
    assert first["token"] == OWN_TOKEN
    assert ok(table.join("Béla", token=OWN_TOKEN), 200) == first
    table.play_turn()
    ok(table.roll(token=OWN_TOKEN))


def test_a_client_chosen_token_must_be_long_and_unused(api):
    table = api.new_game(["Anna"], open_seats=1)
    for token in ("short", "x" * 129, "é" * 40, table.host):
        assert "token" in ok(table.join("Béla", token=token), 422)["errors"]


def test_the_host_never_moves_for_a_seat_that_joined(api):
    table = api.new_game(["Anna"], open_seats=1)
    ok(table.delete("/players/1"))  # Anna's seat is freed, and a guest takes it.
    assert code(table.roll(token=table.seats[0])) == "token_invalid"
    guest = ok(table.join("Béla"), 201)
    assert guest["seat"] == 1
    ok(table.post("/start"))
    assert code(table.roll()) == "not_your_turn"
    assert code(table.delete("/players/1")) == "not_allowed"
    ok(table.roll(token=guest["token"]))


def test_starting_early_drops_the_open_seats_and_keeps_the_numbers(api):
    table = api.new_game([], open_seats=4)
    assert code(table.post("/start")) == "no_players"
    tokens = {seat: ok(table.join(name), 201)["token"] for seat, name in enumerate("ABC", 1)}
    assert code(table.delete("/players/2", token=tokens[1])) == "not_allowed"
    ok(table.delete("/players/2", token=tokens[2]))
    assert code(table.post("/start", token=tokens[1])) == "not_allowed"
    game = ok(table.post("/start"))
    assert ([player["seat"] for player in game["players"]], game["open_seats"]) == ([1, 3], 0)
    assert table.read("/players/3")["name"] == "C"
    assert table.play_turn(tokens[1])["turn"]["seat"] == 3


def test_a_resigned_seat_keeps_its_sheet_and_its_turns_number_but_cannot_win(api):
    table = api.new_game(["Anna", "Béla"], dice_source="physical")
    ok(table.write("yahtzee", "66666"))
    ok(table.write("yahtzee", "12345"))
    game = ok(table.delete("/players/1", token=table.seats[0]))
    assert [(player["resigned"], player["total"], player["rank"]) for player in game["players"]] == [
        (True, 50, None),
        (False, 0, 1),
    ]
    assert (game["turn"]["number"], game["turn"]["seat"]) == (4, 2)
    assert code(table.delete("/players/1")) == "cannot_resign"


def test_a_full_sheet_cannot_resign_and_the_last_other_seat_ends_the_game_by_resigning(api):
    table = api.new_game()
    for _turn in range(29):
        table.play_turn()
    assert code(table.delete("/players/1")) == "cannot_resign"
    game = ok(table.delete("/players/2"))
    assert (game["status"], game["winners"]) == ("finished", [1])


def test_with_no_human_left_the_game_is_abandoned(api):
    table = api.new_game(["Anna", {"bot": "greedy"}])
    assert code(table.delete("/players/2")) == "not_allowed"
    assert ok(table.delete("/players/1"))["status"] == "abandoned"
    assert [turn["seat"] for turn in table.read("/turns")["turns"]] == [1]


def test_a_rematch_is_made_once_and_every_token_keeps_exactly_its_rights(api):
    table = api.new_game(["Anna", "Béla"], open_seats=1, house_rules={"rolls_per_turn": 1}, turn_seconds=600)
    guest = ok(table.join("Csilla"), 201)["token"]
    assert code(table.post("/rematch")) == "game_not_finished"
    ok(table.delete("/players/2"))
    old = table.play_out({3: guest})
    new = ok(table.post("/rematch", token=guest), 201)
    assert ok(table.post("/rematch"), 200) == new
    assert (table.read()["rematch_id"], table.events()[-1]["type"]) == (new["id"], "rematched")
    assert [(player["seat"], player["total"]) for player in new["players"]] == [(1, 0), (3, 0)]
    assert (new["house_rules"], new["turn_seconds"]) == (old["house_rules"], 600)
    assert new["fairness"]["commitment"] != old["fairness"]["commitment"]
    again = Table(api, table.created | {"id": new["id"]})
    assert code(again.roll(token=table.seats[1])) == "token_invalid"
    again.play_turn(table.seats[0])
    assert code(again.roll()) == "not_your_turn"
    again.play_turn(guest)
    again.play_turn()


def test_a_token_can_look_up_its_seats(api):
    anna, stranger, table = api.register("Cili"), api.register("Dani"), api.new_game(open_seats=1)
    ok(table.join(bearer=anna["token"]), 201)
    tokens = [table.host, table.seats[1], anna["token"], stranger["token"]]
    rights = [ok(api.get(f"{table.path}/me", token=token)) for token in tokens]
    assert [(each["seats"], each["is_host"]) for each in rights] == [
        ([1, 2], True),
        ([2], False),
        ([3], False),
        ([], False),
    ]
    assert code(api.get(f"{table.path}/me", token="nobody's")) == "token_invalid"


def test_a_game_whose_rematch_was_removed_gets_a_new_one(api):
    table = api.new_game([{"bot": "greedy"}])
    removed = ok(table.post("/rematch", key="first"), 201)["id"]
    operate(api.database_url, moderation.remove_game, removed)
    new = ok(table.post("/rematch"), 201)["id"]
    assert ok(table.post("/rematch"))["id"] == table.read()["rematch_id"] == new != removed


def test_a_retry_whose_rematch_was_removed_gets_a_new_one_once(api):
    table = api.new_game([{"bot": "greedy"}])
    removed = ok(table.post("/rematch", key="first"), 201)["id"]
    operate(api.database_url, moderation.remove_game, removed)
    new, again = table.post("/rematch", key="first"), table.post("/rematch", key="first")
    assert ok(new, 201)["id"] == ok(again, 201)["id"] == table.read()["rematch_id"] != removed
    assert ("Idempotency-Replayed" in new.headers, "Idempotency-Replayed" in again.headers) == (False, True)
