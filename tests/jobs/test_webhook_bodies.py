"""What a webhook message says: the turns since the previous one, changed seats, and resent games."""

import random

import pytest

from kockapoker.documents.webhooks import DEFAULT_TYPES, TYPES
from kockapoker.play import apps, webhooks
from kockapoker.play.commit import commit
from kockapoker.play.queries import for_change
from kockapoker.play.service import Service, now
from kockapoker.rules import moves
from kockapoker.rules.events import Change
from tests.support.api import ok
from tests.support.apps import App, Receiver, operate
from tests.support.database import sql
from tests.support.server import wait_until

FIELDS = ("number", "round", "seat", "dice", "category", "points", "timed_out")


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def app(own_api, receiver):
    return App(own_api, own_api.database_url, receiver.url)


def received(app, receiver, table):
    wait_until(lambda: app.operate(apps.find).waiting == 0)
    return [message for message in receiver.messages(app, 0) if message["data"]["game"]["id"] == table.id]


def kept_turns(messages):
    turns = []
    for data in (message["data"] for message in messages):
        turns = data["turns"] if data["revised"] else turns + data["turns"]
    return turns


def written_turns(table):
    turns = table.read("/turns?limit=500")["turns"]
    return [{name: turn[name] for name in FIELDS} for turn in turns if turn["category"]]


def time_out(app, table):
    """Do what the clock does, without waiting for the deadline."""

    def run(db):
        stored = for_change(db, table.id)
        commit(Service(db, None), stored.game, moves.time_out(Change(stored.game, now())), stored.hashes)

    operate(app.url, run)


def play_at_random(app, table, chance):
    """Make random moves, legal or not, until the game is over."""
    while turn := (game := table.read())["turn"]:
        draw, dice, real_dice = chance.random(), chance.choices(range(1, 7), k=5), not game["fairness"]
        sheet = game["players"][turn["seat"] - 1]["sheet"]
        category = chance.choice([category for category in sheet if sheet[category] is None])
        if draw < 0.01 or (turn["round"] == 12 and not game["players"][0]["resigned"]):
            table.delete(f"/players/{1 if turn['round'] == 12 else chance.randint(1, 3)}")
        elif draw < 0.12:
            table.delete(f"/scores/{turn['number'] - 1}") if real_dice else time_out(app, table)
        elif draw < 0.22 and real_dice:
            table.correct(chance.randint(1, turn["number"]), category, dice)
        else:
            ok(table.roll({"dice": dice} if real_dice else None))
            ok(table.write(category))
    table.correct(1, "chance", "12346")


@pytest.mark.slow
@pytest.mark.parametrize(
    "events",
    [DEFAULT_TYPES, *(pytest.param(types, marks=pytest.mark.release) for types in (TYPES, TYPES[1:]))],
    ids=",".join,
)
@pytest.mark.ci_database("postgres")
def test_a_receiver_that_keeps_the_turns_ends_with_the_games_own_list(app, receiver, events):
    app.operate(apps.update, events=",".join(events))
    chance, seen = random.Random(len(events[0]) + len(events)), set()
    with_bots = ["Anna", {"bot": "random"}, "Béla", {"bot": "greedy"}]
    tables = [app.new_game(*with_bots, seed=seed, turn_seconds=600, first_seat=2) for seed in "ab"]
    tables += [app.new_game("Anna", "Béla", "Cili", dice_source="physical") for _game in range(2)]
    for table in tables:
        play_at_random(app, table, chance)
        messages = received(app, receiver, table)
        assert kept_turns(messages) == written_turns(table)
        assert {message["type"] for message in messages} <= set(events)
        seen |= {event["type"] for event in table.events()}
    assert {"timed_out", "resigned", "undone", "corrected"} <= seen


def test_only_the_message_after_an_undo_or_a_correction_is_revised(app, receiver):
    table = app.new_game("Anna", dice_source="physical")
    ok(table.write("ones", "11234")), ok(table.correct(1, "twos", "11234"))
    ok(table.write("threes", "11234")), ok(table.write("fours", "11234")), ok(table.delete("/scores/3"))
    lists = [message["data"] for message in received(app, receiver, table)]
    assert [(data["revised"], [turn["category"] for turn in data["turns"]]) for data in lists] == [
        (False, []),
        (False, ["ones"]),
        (True, ["twos", "threes"]),
        (False, ["fours"]),
        (True, ["twos", "threes"]),
    ]


def test_seat_changes_are_sent_to_apps_that_opt_in_with_the_seats_as_they_were(app, receiver):
    app.operate(apps.update, events=",".join(TYPES))
    sql(
        app.url, "UPDATE apps SET paused_until = '9999'"
    )  # The seats change again before any message is sent.
    table = app.new_game("Anna", open_seats=3)

    def join(name):
        return ok(table.post("/players", {"external_id": f"user {name}", "name": name}, token=app.key), 201)

    join("Béla"), ok(table.delete("/players/2"))
    cili = join("Cili")["game"]["players"][1]
    join("Dani"), join("Emil"), ok(table.delete("/players/3", token=app.key))
    app.api.delete(f"/v1/players/{cili['player_id']}", token=app.key)
    sql(app.url, "UPDATE apps SET paused_until = NULL")
    messages = received(app, receiver, table)
    assert [message["type"] for message in messages] == [
        *["game.seats_changed"] * 4,
        "game.turn",
        *["game.seats_changed"] * 2,
    ]
    guests = [[(p["name"], p["external_id"]) for p in m["data"]["game"]["players"][1:]] for m in messages]
    erased = ("Player 2", None)
    assert guests[:4] == [[("Player 2", "user Béla")], [], [erased], [erased, ("Dani", "user Dani")]]
    assert "Cili" not in str(messages)


def test_a_waiting_test_game_whose_events_do_not_say_that_it_is_rated_is_sent_as_rated(app, receiver):
    app.operate(apps.update, events=",".join(TYPES))
    table = app.new_game("Anna", open_seats=2, seed="a", rated=True)
    sql(app.url, """UPDATE events SET body = replace(body, '"rated":true,', '')""")  # As 1.2.0 stored it
    assert "rated" not in table.events()[0]
    ok(table.join("Béla"), 201)
    assert [message["data"]["game"]["rated"] for message in received(app, receiver, table)] == [True]


def test_a_resend_has_every_turn_of_each_game_that_changed(app, receiver, monkeypatch):
    monkeypatch.setattr("kockapoker.store.apps._GAMES_PER_PAGE", 2)
    old = app.new_game("Anna")
    since = now()
    playing, finished, abandoned = app.new_game("Anna"), app.new_game({"bot": "greedy"}), app.new_game("Anna")
    waiting = app.new_game("Anna", open_seats=1)
    app.play_turn(playing), app.play_turn(playing), ok(abandoned.delete())
    received(app, receiver, old)
    earlier = {post.headers["webhook-id"] for post in receiver.posts}
    receiver.posts.clear()
    sql(app.url, "UPDATE apps SET paused_until = '9999'")
    assert [app.operate(webhooks.resend, since=since) for _time in range(2)] == [3, 0]
    sql(app.url, "UPDATE apps SET paused_until = NULL")
    for table, kind in [(playing, "game.turn"), (finished, "game.finished"), (abandoned, "game.abandoned")]:
        [message] = received(app, receiver, table)
        assert (message["type"], message["data"]["revised"]) == (kind, True)
        assert message["data"]["turns"] == written_turns(table)
    assert received(app, receiver, old) == received(app, receiver, waiting) == []
    assert earlier.isdisjoint(post.headers["webhook-id"] for post in receiver.posts)


def test_messages_tell_of_a_latecomer_a_rename_a_turn_without_dice_and_a_forfeit(app, receiver):
    app.operate(apps.update, events=",".join(TYPES))
    sql(app.url, "UPDATE apps SET paused_until = '9999'")
    table = app.new_game("Oldname", dice_source="physical", seat_recovery=True)
    ok(table.write("chance", points=20)), ok(table.add_latecomer("Béla"), 201), ok(table.rename(1, "Anna"))
    ok(table.recover(2)), ok(app.api.request("PATCH", table.path, {"external_id": "7"}, app.key))
    (
        ok(table.write("ones", points=0)),
        ok(table.write("twos", "22316")),
        ok(table.correct(3, "twos", points=6)),
    )
    ok(table.delete("/players/1")), ok(table.delete("/players/2"))
    sql(app.url, "UPDATE apps SET paused_until = NULL")
    messages = received(app, receiver, table)
    games = [message["data"]["game"] for message in messages]
    assert [message["type"].removeprefix("game.") for message in messages] == [
        *["turn", "turn", "seats_changed", "seats_changed", "turn", "turn", "turn", "finished"]
    ]
    assert [[player["name"] for player in game["players"]] for game in games] == [["Anna"]] * 2 + [
        ["Anna", "Béla"]
    ] * 6
    assert messages[1]["data"]["turns"][0]["dice"] is None
    assert kept_turns(messages) == written_turns(table)
    assert (games[-1]["forfeited"], games[-1]["winners"], games[-1]["external_id"]) == (True, [2], "7")
