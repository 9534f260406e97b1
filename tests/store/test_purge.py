import fcntl

import pytest

from kockapoker.play.service import now
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import add_seconds
from kockapoker.settings import database_url
from kockapoker.store import maintenance
from kockapoker.store.db import write_lock
from tests.support.api import code, ok
from tests.support.database import command, contents, said, sql, verified_games
from tests.support.sample import Sample


def age(url, table, days):
    sql(url, f"UPDATE games SET updated_at = '{add_seconds(now(), -days * 86400)}' WHERE id = '{table.id}'")


@pytest.mark.slow
def test_purge_reports_what_it_deleted_and_keeps_the_standings(own_api):
    url, sample = own_api.database_url, Sample(own_api)
    for table, days in ((sample.finished, 400), (sample.running, 30.1), (sample.waiting, 29.9)):
        age(url, table, days)
    before, standings = contents(url), sample.standings(own_api)
    events = len(sample.finished.events() + sample.running.events())
    going = f"2 games, with {events} events and 1 retry record."

    assert said(command(url, "purge", "--older-than", 30, "--dry-run")) == f"Would remove {going}"
    assert contents(url) == before
    assert said(command(url, "purge", "--older-than", 30)) == f"Removed {going}"

    assert list(verified_games(url)) == [sample.waiting.id]
    assert code(own_api.get(sample.finished.path)) == code(sample.running.roll(key="first")) == "not_found"
    assert sample.standings(own_api) == standings
    own = f"/v1/players/{sample.player['id']}"
    assert ok(own_api.get(f"{own}/games", token=sample.token))["games"] == []
    assert own_api.delete(own, token=sample.token).status_code == 204
    maintenance.purge(database_url(url), "9999", dry_run=False)
    assert contents(url)["erasures"] == [{"player_id": sample.player["id"]}]


def test_a_game_that_moves_during_a_purge_stays(own_api, monkeypatch):
    url, purge_batch = own_api.database_url, maintenance._purge_batch
    moving, *others = (own_api.new_game() for _game in range(5))
    for table in (moving, *others):
        age(url, table, 2)

    def purge_after_a_move(*arguments):
        moving.play_turn()
        return purge_batch(*arguments)

    monkeypatch.setattr(maintenance, "_GAMES_PER_BATCH", 2)
    monkeypatch.setattr(maintenance, "_purge_batch", purge_after_a_move)
    removed = maintenance.purge(database_url(url), add_seconds(now(), -86400), dry_run=False)
    assert (removed["games"], removed["events"]) == (4, 8)
    assert list(verified_games(url)) == [moving.id]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "required: --older-than"), (["--older-than=-1"], "give a whole number from 0 to 36500, not '-1'")],
)
def test_purge_needs_a_number_of_days(tmp_path, arguments, cause):
    done = command(f"sqlite:///{tmp_path}/games.db", "purge", *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.slow
def test_purge_takes_only_the_given_statuses(own_api):
    url, playing, abandoned = own_api.database_url, own_api.new_game(), own_api.new_game()
    own_api.new_game(open_seats=1), ok(abandoned.delete())
    done = command(url, "purge", "--older-than", 0, "--status", "waiting", "--status", "abandoned")
    assert said(done).startswith("Removed 2 games")
    assert list(verified_games(url)) == [playing.id]


def test_purge_queues_at_the_workers_write_lock(tmp_path, api_on, monkeypatch):
    url = f"sqlite:///{tmp_path}/games.db"
    table = api_on(url).new_game()
    monkeypatch.setattr(write_lock, "DB_TIMEOUT_SECONDS", 0.1)
    with (tmp_path / "games.db-lock").open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        with pytest.raises(Unavailable):
            maintenance.purge(database_url(url), "9999", dry_run=False)
    assert list(verified_games(url)) == [table.id]
