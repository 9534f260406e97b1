"""A database that a release wrote opens whole, and its games go on."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from kockapoker.play import apps, queries
from kockapoker.settings import database_url
from kockapoker.store import maintenance
from kockapoker.store.migrate import migrate
from tests.releases.record import record_into
from tests.support.api import Api, Table, code, ok
from tests.support.apps import Receiver, operate
from tests.support.playing import record_of, verified
from tests.support.server import wait_until

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/games.db"))
# This is what today's code would record, so that a release's tests have run before it is recorded.
UNRELEASED = pytest.param("unreleased", marks=pytest.mark.release)


def as_known(now, then):
    """Return a response as an older client sees it, without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known, now, then))
    return now


def numbers(version):
    return [int(part) for part in version.split(".")]


def since(version):
    """Return a mark that runs a test with this release and the later ones only."""
    names = [folder.name for folder in RELEASES if numbers(folder.name) >= numbers(version)]
    return pytest.mark.parametrize("restored", [*names, UNRELEASED], indirect=True)


@pytest.fixture(scope="session")
def unreleased(tmp_path_factory):
    record_into(folder := tmp_path_factory.mktemp("release") / "unreleased")
    return folder


@pytest.fixture(params=[*(folder.name for folder in RELEASES), UNRELEASED])
def restored(request, tmp_path, new_database, time_machine):
    """Return the URL of a release's data, and its record. PostgreSQL gets the data by `copy-database`."""
    folder, target = Path(__file__).with_name(request.param), new_database()
    if request.param == "unreleased":
        folder = request.getfixturevalue("unreleased")
    record = json.loads((folder / "record.json").read_text("utf-8"))
    # Sessions, waits, overlaps and webhook messages expire, so the tests run just after the recording.
    recorded_at = datetime.fromisoformat(record["games"]["waiting"]["created_at"])
    time_machine.move_to(recorded_at + timedelta(minutes=10), tick=True)
    url = f"sqlite:///{shutil.copy(folder / 'games.db', tmp_path)}"
    migrate(database_url(url))
    if not target.startswith("sqlite"):
        maintenance.copy(database_url(url), database_url(target))
        url = target
    return url, record


@pytest.fixture
def release(restored, open_app):
    url, record = restored
    if "app" in record:  # Its URL names a port that is no longer ours.
        operate(url, apps.update, record["app"]["id"], webhook_url=None)
    app = open_app(url)
    yield Api(app=app), record
    app.close()


def test_every_release_is_recorded():
    assert [folder.name for folder in RELEASES] == ["1.0.0", "1.1.0", "1.2.0", "2.0.0"]


def tokens_by_path(record):
    players = filter(None, [*record["players"], record.get("own_ruleset_player")])
    return {f"/v1/players/{player['id']}": player["token"] for player in players}


@pytest.mark.parametrize("restored", ["1.0.0", "1.1.0", "1.2.0"], indirect=True)
@pytest.mark.ci_database("sqlite")
def test_players_from_before_the_choice_are_private(release):
    api, record = release
    assert ok(api.get("/v1/leaderboard"))["entries"] == [] != record["reads"]["/v1/leaderboard"]["entries"]
    for path, token in tokens_by_path(record).items():
        assert code(api.get(path)) == "token_required"
        assert as_known(ok(api.get(path, token=token)), record["reads"][path]) == record["reads"][path]


def test_everything_reads_as_it_did_once_those_players_choose_to_be_public(release):
    api, record = release
    tokens = tokens_by_path(record)
    for path, token in tokens.items():
        if "public" not in record["reads"][path]:
            ok(api.request("PATCH", path, {"public": True}, token))
    for path, then in record["reads"].items():
        assert as_known(ok(api.get(path, token=tokens.get(path))), then) == then, path


@pytest.mark.ci_database("sqlite")
def test_every_retry_still_gets_its_first_answer(release):
    api, record = release
    for retry in record["retries"]:
        answer = api.post(**retry["request"])
        assert answer.headers["Idempotency-Replayed"] == "true"
        assert as_known(ok(answer), retry["answer"]) == retry["answer"]


def test_every_unfinished_game_goes_on_with_its_old_tokens(release):
    api, record = release
    games = {name: Table(api, created) for name, created in record["games"].items()}
    anna, bela = record["players"]
    found = api.get(f"/v1/invites/{games['waiting'].invite_code}")
    assert found.status_code == (
        200 if "rated" in games["waiting"].created else 404
    )  # Codes came with 2.0.0.
    ok(games["waiting"].join("Csilla"), 201)
    ok(games["playing"].write("chance", token=games["playing"].seats[0]))
    assert games["playing"].play_out()["status"] == "finished"
    assert ok(games["real dice"].delete("/scores/2"))["players"][0]["total"] == 50
    assert games["rematch"].play_out({1: anna["token"], 2: bela["token"]})["status"] == "finished"
    assert ok(api.get("/v1/me", token=anna["token"]))["stats"]["kockapoker"]["games"] == 2
    assert len(ok(api.get(f"/v1/players/{bela['id']}/games", token=bela["token"]))["games"]) == 2


@since("1.1.0")
def test_an_app_keeps_its_key_its_lists_and_its_waiting_webhooks(restored, open_app):
    url, record = restored
    app = SimpleNamespace(**record["app"])
    with Receiver() as receiver:
        operate(url, apps.update, app.id, webhook_url=receiver.url)
        api = Api(app=open_app(url))
        messages = receiver.messages(app, app.messages)
    labelled = [message["type"] for message in messages if message["data"]["game"]["external_id"]]
    assert labelled == ["game.turn"] * 30 + ["game.finished"]
    turns = sum(len(message["data"]["turns"]) for message in messages)
    assert turns == record["app"].get("turns_in_messages", 0)  # Version 1.1.0 queued none.
    for path, then in app.reads.items():
        assert as_known(ok(api.get(path, token=app.key)), then) == then, path
    again = ok(api.post(**app.creation["request"], token=app.key), 201)
    assert as_known(again, app.creation["answer"]) == app.creation["answer"]


@pytest.mark.ci_database("sqlite")
def test_games_whose_events_lack_later_fields_pass_verify(release):
    api, record = release
    for name in ("waiting", "real dice", "finished", "timed out"):
        table = Table(api, record["games"][name])
        table.delete()
        assert verified(table)["status"] in ("finished", "abandoned")


@since("1.2.0")
@pytest.mark.ci_database("sqlite")
def test_sessions_and_an_old_key_work_until_they_expire(release, time_machine):
    api, record = release
    app = SimpleNamespace(**record["web_app"])
    for key in (app.key, app.old_key):
        for path, then in app.reads.items():
            assert as_known(ok(api.get(path, token=key)), then) == then, path
    session = app.sessions["Flóra"]
    games = f"/v1/players/{session['player_id']}/games"
    assert len(ok(api.get(games, token=session["token"]))["games"]) == 2
    assert code(api.get(games, token=app.revoked_session["token"])) == "token_invalid"

    time_machine.shift(timedelta(days=1))
    assert code(api.get(games, token=session["token"])) == "token_expired"
    wait_until(lambda: api.get(games, token=app.old_key).is_error)  # A worker remembers a key for a moment.
    assert code(api.get(games, token=app.old_key)) == "token_invalid"
    ok(api.get(games, token=app.key))


@since("1.2.0")
@pytest.mark.ci_database("sqlite")
def test_a_waiting_matched_game_still_takes_an_opponent(release):
    api, record = release
    app = SimpleNamespace(**record["web_app"])
    game = ok(api.post("/v1/matchmaking", app.search, token=app.sessions["Gergő"]["token"]), 201)["game"]
    assert (game["id"], game["status"]) == (app.waiting_game_id, "playing")


@since("1.2.0")
@pytest.mark.ci_database("sqlite")
def test_a_test_game_a_forfeit_and_a_rule_set_without_its_file_keep_their_meaning(release):
    api, record = release
    test_game, forfeit, own = (
        Table(api, record["games"][name]) for name in ("test", "forfeit", "own rule set")
    )
    ok(test_game.post("/autoplay"))
    assert (verified(test_game)["test"], test_game.read()["players"][0]["sheet"]["five_of_a_kind"]) == (
        True,
        50,
    )
    assert (verified(forfeit)["forfeited"], forfeit.read()["winners"]) == (True, [2])
    sheet = own.play_out()["players"][0]["sheet"]
    assert list(sheet) == ["full_house", "sixes", "five_of_a_kind", "chance"]
    assert None not in sheet.values()


@since("1.2.0")
@pytest.mark.ci_database("sqlite")
def test_an_apps_rated_test_game_is_rated_at_every_version(release):
    api, record = release
    listed = record["web_app"]["reads"]["/v1/app/games"]["games"]
    db = api.app.state.service.db
    [game] = [queries.game(db, each["id"]) for each in listed if each["test"]]
    assert (game.setup.rated, queries.game_at_version(db, game, 2).setup.rated) == (True, True)


@since("2.0.0")
@pytest.mark.ci_database("sqlite")
def test_who_is_public_a_claimed_win_and_a_declined_rematch_keep_their_meaning(release):
    api, record = release
    public, private = record["players"][0], record["own_ruleset_player"]
    assert [api.get(f"/v1/players/{each['id']}").status_code for each in (public, private)] == [200, 401]
    assert ok(api.get("/v1/leaderboard?ruleset=ours"))["entries"] == []
    won, declined = (Table(api, record["games"][name]) for name in ("claimed win", "declined rematch"))
    assert (verified(won)["forfeited"], won.read()["winners"]) == (True, [2])
    assert (verified(declined)["status"], declined.events()[-1]["reason"]) == ("abandoned", "declined")
    assert record_of(api, private) == (1, 1, 0, 0)
    ok(won.post("/rematch", token=private["token"]), 201)


@since("2.0.0")
@pytest.mark.ci_database("sqlite")
def test_a_renamed_guest_a_recovered_seat_a_latecomer_and_a_turn_without_dice_play_on(release):
    api, record = release
    family, tokens = Table(api, record["games"]["family"]), record["seat_tokens"]
    assert (family.events()[0]["players"][0]["name"], family.read()["last_turn"]["dice"]) == ("Anna", None)
    ok(family.write("ones", points=3, token=tokens["recovered"]))
    ok(family.write("twos", points=4, token=tokens["latecomer"]))
    ok(family.correct(1, "chance", points=30)), ok(family.delete())
    assert [player["total"] for player in verified(family)["players"]] == [30, 3, 4]
