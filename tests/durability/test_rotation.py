"""Rotating an app's key and webhook secret, and revoking its tokens, on real servers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from kockapoker.play import apps
from kockapoker.play.app_keys import CACHE_SECONDS
from kockapoker.play.commit import commit
from kockapoker.play.queries import for_change
from kockapoker.play.service import Service, now
from kockapoker.rules import moves
from kockapoker.rules.events import Change
from kockapoker.store.db.errors import Conflict
from kockapoker.store.revocation import revoke_game_tokens
from tests.support.api import Table, code, ok
from tests.support.apps import App, Receiver, operate
from tests.support.database import sql
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


def is_verified(post, secret):
    try:
        return bool(Webhook(secret).verify(post.body, post.headers))
    except WebhookVerificationError:
        return False


@pytest.mark.ci_database("sqlite")
def test_a_client_notices_nothing_of_a_rotation_with_an_overlap(site):
    verified, stop = [], threading.Event()

    def play():
        while not stop.is_set():
            app.play_turn(app.new_game("Anna").through(site.other))  # This fails on any 401.

    def wait_for_messages():
        time.sleep(CACHE_SECONDS)
        count = len(verified)
        wait_until(lambda: len(verified) > count + 10 or playing.done())

    def check(post):
        verified.append(is_verified(post, app.secret))
        return 204

    with Receiver(check) as receiver, ThreadPoolExecutor(1) as thread:
        app = App(site.api, site.database_url, receiver.url)
        old_key, old_secret, playing = app.key, app.secret, thread.submit(play)
        try:
            key = app.operate(apps.rotate_key, overlap_seconds=3600)
            secret = app.operate(apps.rotate_webhook_secret, overlap_seconds=3600)
            wait_for_messages()
            app.key, app.secret = key, secret
            wait_for_messages()
            assert is_verified(receiver.posts[-1], old_secret)
            past = f"old_key_until = '{now()}', old_webhook_secret_until = '{now()}'"
            sql(app.url, f"UPDATE apps SET {past} WHERE id = '{app.id}'")
            wait_for_messages()
        finally:
            stop.set()
        playing.result()
        app.operate(apps.update, webhook_url=None)
    assert set(verified) == {True}
    assert not is_verified(receiver.posts[-1], old_secret)
    assert code(site.other.get("/v1/app/games", token=old_key)) == "token_invalid"


@pytest.mark.parametrize("ending", [apps.rotate_key, apps.remove])
def test_a_rotation_without_an_overlap_or_a_removal_ends_an_earlier_overlap(site, ending):
    app = App(site.api, site.database_url)
    app.operate(apps.rotate_key, overlap_seconds=3600)
    app.operate(ending)
    assert code(site.api.get("/v1/app/games", token=app.key)) == "token_invalid"


def test_revoked_tokens_and_invite_codes_stay_revoked_in_rematches(site, monkeypatch):
    monkeypatch.setattr("kockapoker.store.apps._GAMES_PER_PAGE", 1)
    monkeypatch.setattr("kockapoker.store.apps._PLAYERS_PER_PAGE", 1)
    app, other = App(site.api, site.database_url), App(site.api, site.database_url)
    anna, bela = app.register("Anna"), app.register("Béla")
    finished, lobby = app.new_game("Guest", anna, bela, seed="a"), app.new_game(open_seats=3)
    untouched = other.new_game(cili := other.register("Cili"))
    guest = ok(lobby.join("Dani"), 201)
    ok(finished.post("/autoplay", token=app.key))
    app.key = app.operate(apps.rotate_key)
    app.operate(apps.revoke_tokens)

    rematch = Table(site.other, finished.created | ok(finished.post("/rematch", token=app.key), 201))
    for token in (finished.host, finished.seats[0], anna["token"], bela["token"]):
        assert (
            code(finished.post("/rematch", token=token)) == code(rematch.roll(token=token)) == "token_invalid"
        )
    assert code(lobby.delete("/players/1", token=guest["token"])) == "token_invalid"
    assert code(lobby.join("Emil")) == "wrong_invite_code"
    ok(lobby.post("/players", {"player_id": anna["id"]}, token=app.key), 201)
    app.play_turn(rematch)
    ok(rematch.roll(token=ok(site.api.post(f"/v1/players/{anna['id']}/token", token=app.key))["token"]))
    ok(untouched.roll(token=cili["token"])), ok(untouched.delete())


def test_a_move_that_was_read_before_a_revocation_does_not_bring_the_tokens_back(site):
    table = App(site.api, site.database_url).new_game("Anna")

    def race(db):
        stored = for_change(db, table.id)
        revoke_game_tokens(db, [table.id], "revoked")
        change = moves.roll(Change(stored.game, now()), [1], moves.RollSpec())
        commit(Service(db, None), stored.game, change, stored.hashes)

    with pytest.raises(Conflict):
        operate(site.database_url, race)
    assert code(table.roll()) == "token_invalid"
