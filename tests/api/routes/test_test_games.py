"""Games with a chosen seed: repeatable dice, forced dice and autoplay."""

import hashlib

import pytest

from kockapoker.rules import audit
from tests.support.api import Table, code, ok
from tests.support.apps import App
from tests.support.playing import rematch_of, verified
from tests.support.rulesets import verify_events

BOTS = [{"bot": "random"}, {"bot": "greedy"}, {"bot": "optimal"}]


@pytest.fixture
def app(api):
    return App(api, api.database_url)


def timeless(table):
    return [event | {"at": None} for event in table.events()]


def autoplayed(table, **options):
    ok(table.post("/autoplay", **options))
    return table


def test_the_same_seed_gives_the_same_game_and_another_seed_does_not(api):
    first, again, other = (
        autoplayed(api.new_game(["Anna", *BOTS], seed=seed, first_seat="random")) for seed in ("ő", "ő", "o")
    )
    assert timeless(first) == timeless(again) != timeless(other)
    game = verified(first)
    assert (game["test"], game["fairness"]["seed"]) == (True, hashlib.sha256("ő".encode()).hexdigest())
    assert api.new_game().read()["test"] is False


@pytest.mark.parametrize(
    "body",
    [{"seed": ""}, {"seed": "a" * 101}, {"seed": 7}]
    + [{"seed": "a"} | other for other in ({"visibility": "public"}, {"dice_source": "physical"})],
)
def test_a_seed_is_refused_where_it_cannot_work(api, body):
    assert list(ok(api.post("/v1/games", {"players": ["Anna"], **body}), 422)["errors"]) == ["seed"]


def test_forced_dice_are_marked_and_kept_dice_must_stay(api):
    table = api.new_game(["Anna"], seed="a", house_rules={"rolls_per_turn": 3})
    assert ok(table.roll({"dice": "66123"}))["turn"]["dice"] == [6, 6, 1, 2, 3]
    assert code(table.roll({"dice": "66666"})) == "keep_required"
    assert "6 6 _ _ _" in ok(table.roll({"keep": "66", "dice": "16666"}), 422)["errors"]["dice"][0]
    assert ok(table.roll({"keep": "66", "dice": "66666"}))["turn"]["options"]["five_of_a_kind"] == 50
    ok(table.roll({"keep": "6666"}))
    assert code(table.write("chance", "66666")) == "wrong_dice_source"
    assert [event.get("forced") for event in table.events()[2:]] == [True, True, None]
    assert verified(autoplayed(table))["status"] == "finished"


def test_verify_accepts_forced_dice_only_in_a_game_created_as_a_test(api):
    table = api.new_game(["Anna"], seed="a")
    ok(table.roll({"dice": "66666"})), ok(table.delete())
    game, (created, *events) = table.read(), table.events()
    with pytest.raises(audit.Discrepancy, match="another test"):
        verify_events(game | {"test": False}, [created, *events])
    with pytest.raises(audit.Discrepancy, match="wrong_dice_source"):
        verify_events(game | {"test": False}, [created | {"test": False}, *events])


def test_autoplay_counts_the_turns_of_people_and_plays_as_the_greedy_bot(api):
    table = api.new_game(["Anna", {"bot": "random"}, "Béla"], seed="a")
    ok(table.roll({"dice": "23456"}))
    game = ok(table.post("/autoplay", {"turns": 3}, key="1"))
    assert (game["turn"]["round"], game["turn"]["seat"]) == (2, 3)
    assert game["players"][0]["sheet"]["large_straight"] == 40
    assert ok(table.post("/autoplay", {"turns": 3}, key="1")) == game == table.read()
    assert ok(table.post("/autoplay", {"turns": 300}))["status"] == "finished"
    assert code(table.post("/autoplay")) == "game_over"
    person, bot = autoplayed(api.new_game(["Anna"], seed="b")), api.new_game([{"bot": "greedy"}], seed="b")
    assert timeless(person)[1:] == timeless(bot)[1:]


def test_only_the_host_of_a_started_test_game_may_autoplay(api):
    table = api.new_game(seed="a")
    assert code(table.post("/autoplay", token=table.seats[0])) == "not_allowed"
    assert code(api.new_game().post("/autoplay")) == "not_allowed"
    assert code(api.new_game(seed="a", open_seats=1).post("/autoplay")) == "game_not_started"


def test_a_rematch_is_a_test_game_with_the_hash_of_the_old_seed(api):
    first = autoplayed(api.new_game(seed="a"))
    game = autoplayed(rematch_of(first)).read()
    expected = hashlib.sha256(hashlib.sha256(b"a").digest()).hexdigest()
    assert (game["test"], game["fairness"]["seed"]) == (True, expected)


def test_no_retry_or_rematch_brings_chosen_dice_into_an_ordinary_game(api, app):
    body = {"players": [{"bot": "greedy"}], "token": "t" * 32}
    ordinary = Table(api, ok(api.post("/v1/games", body), 201))
    assert code(api.post("/v1/games", body | {"seed": "a"})) == "invalid_input"
    assert code(ordinary.post("/rematch", {"seed": "a"})) == "invalid_input"
    assert rematch_of(ordinary).read()["test"] is False
    ok(api.post("/v1/games", {"players": ["Anna"]}, token=app.key, key="1"), 201)
    retry = api.post("/v1/games", {"players": ["Anna"], "seed": "a"}, token=app.key, key="1")
    assert code(retry) == "idempotency_key_reused"
    assert code(api.new_game().roll({"dice": "66666"})) == "wrong_dice_source"


def test_a_test_game_never_counts_for_a_public_player(api, app):
    anna = api.register("Anna", public=True)
    own = api.post("/v1/games", {"players": [{"player_id": anna["id"]}], "seed": "a"}, token=anna["token"])
    joined, abandoned = (api.new_game(["Béla"], open_seats=1, seed="a") for _game in range(2))
    of_an_app = app.new_game("Béla", open_seats=1, seed="a", rated=True)
    for table in (joined, abandoned, of_an_app):
        ok(table.join(bearer=anna["token"]), 201)
    autoplayed(rematch_of(autoplayed(Table(api, ok(own, 201))))), autoplayed(joined)
    autoplayed(of_an_app, token=app.key), ok(abandoned.delete())
    player = ok(api.get(f"/v1/players/{anna['id']}"))
    assert (player["stats"], player["unfinished"]) == ({}, 0)
    assert ok(api.get("/v1/leaderboard", params={"player_id": anna["id"]}))["entries"] == []
    assert app.get("/v1/leaderboard")["entries"] == []


def test_an_app_may_rate_a_test_game_for_its_players_and_only_its_key_may_choose_dice(api, app):
    anna = app.register("Anna")
    autoplayed(app.new_game(anna, seed="unrated"), token=app.key)
    assert app.get(f"/v1/players/{anna['id']}")["stats"] == {}
    table = app.new_game("Guest", anna, seed="a", rated=True)
    others = [table.host, table.seats[0], anna["token"]]
    for token in others:
        assert code(table.roll({"dice": "66666"}, token=token)) == "not_allowed"
        assert code(table.post("/autoplay", token=token)) == "not_allowed"
    ok(table.roll({"dice": "66666", "seat": 1}, token=app.key)), ok(table.write("chance"))
    total = ok(table.post("/autoplay", token=app.key))["players"][1]["total"]
    assert [code(table.post("/rematch", token=token)) for token in others] == ["not_allowed"] * 3
    assert ok(table.post("/rematch", token=app.key), 201)["rated"] is True
    assert [entry["total"] for entry in app.get("/v1/leaderboard")["entries"]] == [total]
    assert ok(api.get("/v1/leaderboard", params={"player_id": anna["id"]}))["entries"] == []
