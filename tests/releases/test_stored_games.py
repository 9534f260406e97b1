"""A database that a release wrote opens whole, and its games go on."""

import json
import shutil
from pathlib import Path

import pytest

from kockapoker.settings import database_url
from kockapoker.store import maintenance as upkeep
from kockapoker.store.migrate import migrate
from tests.support.api import Api, Table, ok

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/games.db"))


def as_known(now, then):
    """An answer as an older client sees it: without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known, now, then))
    return now


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, new_database, open_app):
    """A client of the release's data, and what was recorded of it. PostgreSQL gets it by `copy-database`."""
    url, target = f"sqlite:///{shutil.copy(request.param / 'games.db', tmp_path)}", new_database()
    if not target.startswith("sqlite"):
        migrate(database_url(url))
        upkeep.copy(database_url(url), database_url(target))
        url = target
    return Api(app=open_app(url)), json.loads((request.param / "record.json").read_text("utf-8"))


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
