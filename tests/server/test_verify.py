import json
import random
import re
import socket
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from kockapoker.rules.audit import Discrepancy
from kockapoker.verify import VerificationError, verify
from tests.support.api import Api, ok
from tests.support.playing import play_with_rerolls, wait_for
from tests.support.processes import database_of
from tests.support.rulesets import verify_events

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="module")
def honest(shared_server):
    with Api(shared_server.url) as api:
        table = api.new_game(["Anna", {"bot": "random"}])
        play_with_rerolls(table, random.Random(1))
        yield table


@pytest.fixture(scope="module")
def timed(shared_server):
    """Return a timed game in which Anna times out and Béla resigns."""
    with Api(shared_server.url) as api:
        table = api.new_game(["Anna", "Béla", {"bot": "greedy"}], turn_seconds=1)
        ok(table.delete("/players/2"))
        wait_for(table, "abandoned")
        yield table


def test_the_dice_of_a_test_game_are_never_called_correct(shared_server):
    with Api(shared_server.url) as api:
        table = api.new_game(["Anna"], seed="a")
        ok(table.post("/autoplay"))
    assert verify(shared_server.url + table.path) == (
        "OK: all 15 scores are correct. This is a test game, so its dice were chosen in advance."
    )


@contextmanager
def forged(server, table, forge, seq=None):
    """Change an event in the database, or without `seq` the game's state, and restore it afterwards."""
    name, column, row = (
        ("events", "body", "game_id = :id AND seq = :seq") if seq else ("games", "state", "id = :id")
    )
    place = {"id": table.id, "seq": seq}

    def store(document):
        with database_of(server) as database:
            database.execute(
                text(f"UPDATE {name} SET {column} = :new WHERE {row}"), place | {"new": document}
            )

    with database_of(server) as database:
        original = database.scalar(text(f"SELECT {column} FROM {name} WHERE {row}"), place)
    document = json.loads(original)
    forge(document)
    store(json.dumps(document))
    try:
        yield
    finally:
        store(original)


def error_message(url, **options):
    with pytest.raises(VerificationError) as failure:
        verify(url, **options)
    return str(failure.value)


def turn_a_die(event):
    event["dice"][event["seq"] % 5] = event["dice"][event["seq"] % 5] % 6 + 1


def add_a_point(event):
    event["points"] += 1


def of_type(table, kind):
    return [event for event in table.events() if event["type"] == kind]


def test_the_command_passes_an_honest_game_and_names_the_turn_of_a_forged_one(server, honest):
    rolls = of_type(honest, "rolled")
    passed = server.run("verify", server.url + honest.path, "--commitment", honest.events()[0]["commitment"])
    assert (passed.returncode, passed.stderr) == (0, "")
    assert passed.stdout == f"OK: the commitment, all {len(rolls)} throws and all 30 scores are correct.\n"
    with forged(server, honest, turn_a_die, rolls[9]["seq"]):
        failed = server.run("verify", server.url + honest.path)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert re.fullmatch(rf"kockapoker: Turn {rolls[9]['turn']}: dice should be .*\n", failed.stderr)


@pytest.mark.parametrize(
    "settings",
    [
        {"ruleset": "yatzy"},
        {"ruleset": "yahtzee"},
        {"house_rules": {"rolls_per_turn": 1, "four_as_two_pairs": True, "five_as_full_house": True}},
    ],
)
def test_honest_games_pass_under_all_rules(server, api, settings):
    table = api.new_game([{"bot": "greedy"}, "Anna", {"bot": "random"}], **settings)
    play_with_rerolls(table, random.Random(2))
    assert verify(server.url + table.path).startswith("OK: the commitment")


def test_a_game_longer_than_a_page_of_events_passes(server, api):
    table = api.new_game([{"bot": "greedy"}] * 19 + [{"bot": "optimal"}])
    assert verify(server.url + table.path).endswith("all 300 scores are correct.")


def test_a_game_with_timeouts_and_resignations_passes(server, timed):
    assert [event["reason"] for event in of_type(timed, "resigned")] == ["asked", "timed_out"]
    assert verify(server.url + timed.path).startswith("OK: the commitment")


def test_a_game_with_joins_leaves_an_erasure_and_a_rematch_passes(server, api):
    table, cili = api.new_game(["Anna", "Dani"], open_seats=3), api.register("Cili")
    ok(table.join("Béla"), 201), ok(table.join(bearer=cili["token"]), 201)
    ok(table.delete("/players/3")), ok(table.post("/start"))
    table.play_turn(), table.play_turn(), ok(table.roll(token=cili["token"]))
    assert api.delete(f"/v1/players/{cili['id']}", token=cili["token"]).status_code == 204
    table.play_out(), ok(table.post("/rematch"), 201)
    assert verify(server.url + table.path).endswith("all 31 throws and all 30 scores are correct.")


def test_a_game_abandoned_before_its_start_passes(server, api):
    table = api.new_game(open_seats=1)
    ok(table.delete())
    assert verify(server.url + table.path).startswith("OK")


def test_with_real_dice_the_scores_are_checked_through_every_undo(server, api):
    table = api.new_game(["Anna"], dice_source="physical", ruleset="yahtzee")
    ok(table.write("five_of_a_kind", "66666"))
    ok(table.write("sixes", "66666")), ok(table.delete("/scores/2"))  # This undoes a joker.
    ok(table.roll({"dice": "11111"}))
    for category, points in table.read()["players"][0]["sheet"].items():
        if points is None:
            ok(table.write(category, "22316"))
    ok(table.delete("/scores/13")), ok(table.write("chance", "12345"))
    url = server.url + table.path
    assert (
        verify(url)
        == "OK: all 15 scores are correct. The game used real dice, so the throws cannot be checked."
    )
    last = of_type(table, "scored")[-1]["seq"]
    for forge in (add_a_point, turn_a_die, lambda event: event.update(dice=[9, 1, 1, 2, 2])):
        with forged(server, table, forge, last):
            assert error_message(url).startswith("Turn 13: ")


@pytest.mark.parametrize(
    ("kind", "forge"), [("rolled", turn_a_die), ("scored", turn_a_die), ("scored", add_a_point)]
)
def test_one_die_or_score_changed_in_the_events_is_found(server, honest, kind, forge):
    events = of_type(honest, kind)
    for event in [events[0], events[1], events[14], events[-1]]:
        with forged(server, honest, forge, event["seq"]):
            assert error_message(server.url + honest.path).startswith(f"Turn {event['turn']}: ")


def test_one_score_changed_in_the_state_is_found(server, honest):
    event = of_type(honest, "scored")[6]

    def forge(state):
        state["seats"][event["seat"] - 1]["sheet"][event["category"]] += 1

    with forged(server, honest, forge):
        assert error_message(server.url + honest.path).startswith(f"Turn 7: {event['category']} should hold")


@pytest.mark.parametrize(
    ("seq", "changes", "words"),
    [
        (None, {"seed": "00" * 32}, "does not match the commitment"),
        (None, {"seed": None}, "seed is not revealed"),
        (None, {"status": "abandoned"}, "should be finished"),
        (1, {"commitment": "00" * 32}, "does not match the commitment"),
        (1, {"dice_source": "physical"}, "another dice_source"),
        (3, {"seat": 2}, "Turn 1: the rules refuse this move (not_your_turn)"),
        (3, {"type": "finished", "winners": [1]}, "Turn 1: type should be 'abandoned', not 'finished'"),
        (3, {"type": "created"}, "Turn 1: this event is not a valid move"),
        (3, {"seq": 4}, "events are missing"),
    ],
)
def test_no_other_forgery_gets_round_the_checks(server, honest, seq, changes, words):
    with forged(server, honest, lambda document: document.update(changes), seq):
        assert words in error_message(server.url + honest.path)


def test_forged_winners_are_found(server, honest):
    with forged(server, honest, lambda event: event.update(winners=[]), honest.read()["version"]):
        assert error_message(server.url + honest.path).startswith("Turn 30: winners should be")


def test_a_turn_that_the_clock_took_too_early_is_found(server, timed):
    event = of_type(timed, "timed_out")[1]
    with forged(server, timed, lambda event: event.update(at=timed.created["created_at"]), event["seq"]):
        assert error_message(server.url + timed.path) == f"Turn {event['turn']}: its time had not run out."


def test_a_server_that_shows_the_commitment_but_keeps_its_seed_fails(honest):
    game = honest.read()
    game["fairness"]["seed"] = None
    with pytest.raises(Discrepancy, match="seed is not revealed"):
        verify_events(game, honest.events())


def test_a_commitment_other_than_the_noted_one_fails(server, honest):
    assert "not the one that you noted" in error_message(server.url + honest.path, commitment="00" * 32)


def test_a_url_may_be_spelled_loosely(server, honest):
    url = server.url + honest.path
    for spelling in (url.removeprefix("http://"), f"{url}/", f"{url}?lang=hu#top", f" {url}\n"):
        assert verify(spelling).startswith("OK")
    assert verify(f"{server.url}/#game={honest.id}&invite=ABCDE-12345").startswith("OK")


def test_a_bad_url_gets_a_clear_message(server, api, honest, tmp_path):
    url = server.url + honest.path
    no_games = ["", honest.id, server.url, f"{server.url}/v1/games", f"{url}/events", f"{url} x"]
    for typed in [*no_games, f"file://{tmp_path}{honest.path}", url.replace("http", "ftp")]:
        assert error_message(typed).startswith("Give a game's http or https URL")
    assert error_message(f"{url}0").endswith("404. Check the game's id.")
    assert "is not over" in error_message(server.url + api.new_game().path)
    assert "is not a valid game" in error_message(f"{url}é")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert error_message(f"127.0.0.1:{deaf.getsockname()[1]}{honest.path}").startswith("Cannot reach")
    assert error_message(f"http://127.0.0.1:port{honest.path}").startswith("Cannot reach")
