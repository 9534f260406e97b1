"""The example of docs/tournament.md, unmodified, with scripted users."""

import runpy
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.api import code, ok
from tests.support.apps import App
from tests.support.contract import ROOT
from tests.support.server import environment, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

CLIENT = runpy.run_path(str(ROOT / "docs/examples/dice_client.py"))
TIMEOUT_SECONDS = 600  # This only keeps a broken test from hanging.


@pytest.fixture
def app(site):
    return App(site.api, site.database_url)


@contextmanager
def tournament(site, app, *arguments, turn_seconds="60"):
    env = environment(
        DICE_URL=site.urls[0], DICE_KEY=app.key, TURN_SECONDS=turn_seconds, GRACE_SECONDS="2", no_proxy="*"
    )
    command = [sys.executable, ROOT / "docs/examples/tournament.py", *arguments]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(process):
    printed, _errors = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == 0
    return printed.splitlines()


def users_of(game):
    return [player["external_id"] for player in game["players"]]


def play_turn(user, dice, game):
    path = f"games/{game['id']}"
    if user == "leaver" and game["turn"]["round"] == 3:
        return dice.request("DELETE", f"{path}/players/{game['turn']['seat']}")
    game = dice.roll(game)
    if user != "coached":
        options = game["turn"]["options"]
        return dice.score(game, category=max(options, key=options.get))
    while (best := dice.get(f"{path}/advice", limit=1)["moves"][0])["action"] == "keep":
        game = dice.roll(game, keep=best["keep"])
    return dice.score(game, category=best["category"])


def play(user, url, session, organiser):
    """Play a user's games through their session until the tournament is over."""
    dice = CLIENT["Client"](url, session["token"])
    while organiser.poll() is None:
        for game in dice.items(f"players/{session['player_id']}/games", my_turn=True, wait=2):
            try:
                play_turn(user, dice, game)
            except CLIENT["ApiError"] as error:
                if error.code != "stale_version":  # On a busy machine, the clock may move first.
                    raise


@pytest.mark.parametrize("rounds", [3, pytest.param(5, marks=pytest.mark.release)])
def test_the_standings_of_twelve_users_agree_with_their_games(site, app, rounds, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    users = ["coached", "user1", "absent", "user2", "leaver", *(f"user{number}" for number in range(3, 10))]
    sessions = {user: app.log_in(user, name=user) for user in users}
    del sessions["absent"]
    arguments = ("swiss", "cup", str(rounds), *users)
    with ThreadPoolExecutor(len(users)) as threads:
        with tournament(site, app, *arguments, turn_seconds="5") as organiser:
            playing = [
                threads.submit(play, user, site.urls[0], sessions[user], organiser) for user in sessions
            ]
            printed = output_of(organiser)
        for user in playing:
            user.result()

    games = app.get("/v1/app/games", limit=500)["games"]
    assert Counter(game["metadata"]["round"] for game in games) == {"1": 6} | {
        str(number): 5 for number in range(2, rounds + 1)
    }
    assert len({frozenset(users_of(game)) for game in games}) == len(games)
    assert sorted(users_of(game) for game in games if game["forfeited"]) == [
        ["absent", "user2"],
        ["leaver", "user3"],
    ]
    points = Counter()
    for game in games:
        totals = {p["external_id"]: p["total"] for p in game["players"] if not p["resigned"]}
        best = [user for user in totals if totals[user] == max(totals.values())]
        points.update(dict.fromkeys(best, 1 / len(best)))
    *table, suspect = printed
    rows = [line.split() for line in table]
    assert {row[1]: float(row[0]) for row in rows} == {user: points[user] for user in users}
    assert [float(row[0]) for row in rows] == sorted((points[user] for user in users), reverse=True)
    assert {row[1] for row in rows if "(withdrawn)" in row} == {"absent", "leaver"}
    assert suspect == f"coached played like the coach in {rounds} games."

    with tournament(site, app, *arguments) as again:
        assert output_of(again) == printed
    assert app.get("/v1/app/games", limit=500)["games"] == games


def match(app, winner, loser, pool):
    """Let two users find each other, and one of them resign."""
    for user in (winner, loser):
        token = app.log_in(user, name=user)["token"]
        seated = ok(app.api.post("/v1/matchmaking", {"pool": pool}, token=token), 201)
    ok(app.api.delete(f"/v1/games/{seated['game']['id']}/players/{seated['seat']}", token=token))


def test_a_restart_a_bye_an_erasure_and_a_match_under_its_name_leave_a_tournament_right(site, app):
    def next_game():
        [game] = wait_until(lambda: app.get("/v1/app/games", status="playing")["games"])
        return game

    players = {user: app.register(user, user) for user in "abc"}
    match(app, "b", "a", pool="cup")
    with tournament(site, app, "swiss", "cup", "3", *players):
        first = next_game()
    with tournament(site, app, "swiss", "cup", "3", *players) as organiser:
        assert users_of(first) == ["a", "b"]
        assert site.api.delete(f"/v1/players/{players['b']['id']}", token=app.key).is_success
        second = next_game()
        assert users_of(second) == ["a", "c"]
        token = app.log_in("c")["token"]
        ok(site.api.delete(f"/v1/games/{second['id']}/players/2", token=token))
        assert output_of(organiser) == ["   2  a", "   1  c (withdrawn)", "   0  b (withdrawn)"]
    assert code(site.api.post(f"/v1/games/{second['id']}/rematch", token=token)) == "not_allowed"


def test_the_ladder_rates_the_matches_of_its_pool_in_order(site, app):
    match(app, "a", "b", pool="ladder")
    match(app, "c", "a", pool="ladder")
    match(app, "b", "c", pool="casual")
    with tournament(site, app, "ladder", "ladder") as ladder:
        # Equals exchange 16 points. An opponent who is 16 points ahead is worth 16.7.
        assert output_of(ladder) == ["1517  c", "1499  a", "1484  b"]
