"""A database that a release wrote opens whole, and its games go on."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from kockapoker.play import apps
from kockapoker.settings import database_url
from kockapoker.store import maintenance as upkeep
from kockapoker.store.migrate import migrate
from tests.support.api import Api, Table, ok
from tests.support.apps import Receiver, operate
from tests.support.playing import verified

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/games.db"))


def as_known(now, then):
    """An answer as an older client sees it: without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known, now, then))
    return now


def restored(folder, tmp_path, target):
    """The URL of the release's data, and what was recorded of it. PostgreSQL gets it by `copy-database`."""
    url = f"sqlite:///{shutil.copy(folder / 'games.db', tmp_path)}"
    record = json.loads((folder / "record.json").read_text("utf-8"))
    migrate(database_url(url))
    if not target.startswith("sqlite"):
        upkeep.copy(database_url(url), database_url(target))
        url = target
    return url, record


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, new_database, open_app):
    url, record = restored(request.param, tmp_path, new_database())
    if "app" in record:  # its URL names a port that is no longer ours
        operate(url, apps.update, record["app"]["id"], webhook_url=None)
    return Api(app=open_app(url)), record


def test_there_is_a_release_to_hold_to():
    assert RELEASES


def test_everything_reads_as_it_did(release):
    api, record = release
    for path, then in record["reads"].items():
        assert as_known(ok(api.get(path)), then) == then, path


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
    ok(games["waiting"].join("Csilla"), 201)
    ok(games["playing"].write("chance", token=games["playing"].seats[0]))
    assert games["playing"].play_out()["status"] == "finished"
    assert ok(games["real dice"].delete("/scores/2"))["players"][0]["total"] == 50
    assert games["rematch"].play_out({1: anna["token"], 2: bela["token"]})["status"] == "finished"
    assert ok(api.get(f"/v1/players/{anna['id']}"))["stats"]["kockapoker"]["games"] == 2
    assert len(ok(api.get(f"/v1/players/{bela['id']}/games", token=bela["token"]))["games"]) == 2


@pytest.mark.parametrize("folder", RELEASES[1:], ids=lambda folder: folder.name)  # the first had no apps
def test_an_app_keeps_its_key_its_lists_and_its_waiting_webhooks(folder, tmp_path, new_database, open_app):
    url, record = restored(folder, tmp_path, new_database())
    app = SimpleNamespace(**record["app"])
    with Receiver() as receiver:
        operate(url, apps.update, app.id, webhook_url=receiver.url)
        api = Api(app=open_app(url))
        messages = receiver.messages(app, app.messages)
    labelled = [message["type"] for message in messages if message["data"]["game"]["external_id"]]
    assert labelled == ["game.turn"] * 30 + ["game.finished"]
    if folder.name == "1.1.0":
        assert [message["data"]["turns"] for message in messages] == [[]] * app.messages
    for path, then in app.reads.items():
        assert as_known(ok(api.get(path, token=app.key)), then) == then, path
    again = ok(api.post(**app.creation["request"], token=app.key), 201)
    assert as_known(again, app.creation["answer"]) == app.creation["answer"]


def test_games_whose_events_lack_later_fields_pass_verify(release):
    api, record = release
    for name in ("waiting", "real dice", "finished", "timed out"):
        table = Table(api, record["games"][name])
        table.delete()
        assert verified(table)["status"] in ("finished", "abandoned")
