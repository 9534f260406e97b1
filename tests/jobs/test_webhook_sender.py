import threading
from datetime import datetime

import pytest
from standardwebhooks import WebhookVerificationError

from kockapoker import score
from kockapoker.jobs import webhook_delivery
from kockapoker.play import apps, webhooks
from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.settings import database_url
from kockapoker.store import maintenance, outbox
from tests.support.api import Api, ok
from tests.support.apps import App, Receiver
from tests.support.database import contents, sql
from tests.support.server import free_port, wait_until

NOON = "2026-03-15T12:00:00.000000Z"


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def app(own_api, receiver):
    return App(own_api, own_api.database_url, receiver.url)


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(webhooks, "_FIRST_DELAYS_SECONDS", (0.05,) * 100)


def told(messages):
    return [(m["type"], (m["data"]["game"]["turn"] or {}).get("seat")) for m in messages]


def delivered_all(app):
    return wait_until(lambda: app.operate(apps.find).waiting == 0)


def test_messages_for_each_turn_and_the_end_arrive_in_order_with_the_game_as_it_was(
    app, receiver, quick_retries
):
    receiver.respond = lambda post: 500  # This delays every message until long after its move.
    table = app.new_game(
        app.register("Anna"), {"bot": "greedy"}, "Béla", external_id="7", metadata={"a": "b"}
    )
    summaries = app.get("/v1/app/games")["games"]
    for _turn in range(30):
        app.play_turn(table)
        summaries += app.get("/v1/app/games")["games"]
    assert {post.json["data"]["game"]["version"] for post in receiver.posts} <= {summaries[0]["version"]}
    receiver.respond = lambda post: 200
    delivered_all(app)
    by_id = {
        p.headers["webhook-id"]: m for p, m in zip(receiver.posts, receiver.messages(app, 31), strict=True)
    }
    assert [message["data"]["game"] for message in by_id.values()] == summaries
    assert told(by_id.values()) == [("game.turn", 1), ("game.turn", 3)] * 15 + [("game.finished", None)]
    assert [message["timestamp"] for message in by_id.values()] == [game["updated_at"] for game in summaries]
    assert contents(app.url)["outbox"] == []


def test_only_a_start_a_resignation_an_undo_and_an_early_end_send_messages(app, receiver):
    table = app.new_game("Anna", "Béla", "Cili", open_seats=2, dice_source="physical")
    ok(table.join("Dani"), 201), ok(table.post("/start")), ok(table.roll({"dice": "22316"}))
    ok(table.write("chance")), ok(table.delete("/scores/1"))
    ok(table.delete("/players/3")), ok(table.delete("/players/1")), ok(table.delete())
    app.api.new_game()
    delivered_all(app)
    assert told(receiver.messages(app, 5)) == [
        *(("game.turn", s) for s in (1, 2, 1, 2)),
        ("game.abandoned", None),
    ]


def test_a_correction_after_the_end_sends_the_new_result(app, receiver):
    table = app.new_game("Anna", "Béla", dice_source="physical")
    for category in score("12346"):
        for seat in (1, 2):
            ok(table.post("/scores", {"dice": "12346", "category": category, "seat": seat}))
    ok(app.api.request("PUT", f"{table.path}/scores/2", {"dice": "11111", "category": "ones"}, token=app.key))
    delivered_all(app)
    results = [(m["type"], m["data"]["game"]["winners"]) for m in receiver.messages(app, 32)[30:]]
    assert results == [("game.finished", [1, 2]), ("game.finished", [2])]


@pytest.mark.slow
def test_turns_and_endings_caused_by_the_clock_send_messages(app, receiver):
    app.new_game("Anna", turn_seconds=1)
    assert told(receiver.messages(app, 4)) == [("game.turn", 1)] * 3 + [("game.abandoned", None)]


def test_a_game_of_bots_gives_one_message_and_so_does_its_rematch(app, receiver):
    ok(app.new_game({"bot": "greedy"}, external_id="7").post("/rematch"), 201)
    delivered_all(app)
    messages = receiver.messages(app, 2)
    assert [(m["type"], m["data"]["game"]["external_id"]) for m in messages] == [("game.finished", "7")] * 2


@pytest.mark.parametrize("status", [302, 307, 404, 503])
def test_only_a_2xx_counts_and_a_retry_has_the_same_id(app, receiver, quick_retries, status):
    receiver.respond = lambda post: status if len(receiver.posts) < 3 else 200
    app.new_game("Anna")
    receiver.messages(app, 3), delivered_all(app)
    assert len({(post.path, post.headers["webhook-id"], post.body) for post in receiver.posts}) == 1
    assert (len(receiver.posts), app.operate(apps.find).failure) == (3, f"status {status}")


def test_a_410_turns_the_webhook_off(app, receiver):
    receiver.respond = lambda post: 410
    table = app.new_game("Anna")
    app.play_turn(table)
    wait_until(lambda: app.operate(apps.find).webhook_url is None)
    app.play_turn(table)
    assert (len(receiver.posts), contents(app.url)["outbox"]) == (1, [])
    assert "410" in app.operate(apps.find).failure


def test_a_410_from_a_url_that_was_replaced_meanwhile_loses_nothing(app, receiver):
    replaced = threading.Event()
    with Receiver(lambda post: replaced.wait(30) and 410) as old:
        app.operate(apps.update, webhook_url=old.url)
        app.new_game("Anna")
        first = old.messages(app, 1)
        app.operate(apps.update, webhook_url=receiver.url)
        replaced.set()
        assert receiver.messages(app, 1) == first


def test_a_message_left_from_before_the_webhook_was_off_is_never_sent(app, receiver):
    app.operate(apps.update, webhook_url=f"http://127.0.0.1:{free_port()}")
    app.new_game("Anna")
    sql(app.url, "UPDATE apps SET webhook_url = NULL")  # This happens when a move races `--no-webhook`.
    app.operate(apps.update, webhook_url=receiver.url)
    assert contents(app.url)["outbox"] == []


def test_a_receiver_that_hangs_delays_no_move_and_no_other_app(app, receiver, monkeypatch):
    free = threading.Event()
    with Receiver(lambda post: free.wait(30) and 204) as hanging:
        stuck = App(app.api, app.url, hanging.url)
        tables = [stuck.new_game("Anna") for _game in range(40)]
        hanging.messages(stuck, 32)
        stuck.play_turn(tables[0])
        app.new_game("Anna")
        receiver.messages(app, 1)
        assert len(hanging.posts) == 32
        free.set()
        delivered_all(stuck)
    assert len(hanging.posts) == 41


@pytest.mark.sqlite_only
def test_without_shared_attempts_a_hanging_app_gets_one_and_a_confirming_app_more(app, receiver, monkeypatch):
    monkeypatch.setattr(webhook_delivery, "_SHARED_ATTEMPTS", 0)
    free, both = threading.Event(), threading.Barrier(2, timeout=10)
    with Receiver(lambda post: free.wait(30) and 204) as hanging:
        stuck = App(app.api, app.url, hanging.url)
        sql(app.url, "UPDATE apps SET paused_until = '9999'")
        for each in [stuck, app] * 3:
            each.new_game("Anna")
        # The second and third messages are only confirmed if they are sent at the same time.
        receiver.respond = lambda post: (len(receiver.posts) > 1 and both.wait(), 204)[1]
        sql(app.url, "UPDATE apps SET paused_until = NULL")
        delivered_all(app)
        assert (len(receiver.posts), len(hanging.posts)) == (3, 1)
        free.set()
        delivered_all(stuck)


def test_a_response_that_comes_too_late_is_a_failure(own_api, monkeypatch, quick_retries):
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.2)
    with Receiver(lambda post: (len(late.posts) == 1 and threading.Event().wait(1)) or 204) as late:
        app = App(own_api, own_api.database_url, late.url)
        app.new_game("Anna")
        late.messages(app, 2), delivered_all(app)
    assert app.operate(apps.find).failure == "no response within 0.2 s"


def test_a_queued_message_contains_no_name_and_an_erased_name_is_never_sent(app, receiver):
    app.operate(apps.update, webhook_url=f"http://127.0.0.1:{free_port()}/")
    anna = app.register("Titkos Anna")
    table = app.new_game(anna, "Rejtett Rozi")
    wait_until(lambda: "no connection" in (app.operate(apps.find).failure or ""))
    waiting = str(contents(app.url)["outbox"])
    assert table.id in waiting
    assert [secret for secret in ("Titkos", "Rejtett", anna["id"]) if secret in waiting] == []
    app.api.delete(f"/v1/players/{anna['id']}", token=app.key)
    sql(app.url, "UPDATE outbox SET due_at = '9999' WHERE due_at IS NOT NULL AND attempts > 0")
    app.operate(apps.update, webhook_url=receiver.url)  # This brings the retry forward.
    for message in receiver.messages(app, 2):
        assert [player["name"] for player in message["data"]["game"]["players"]] == [
            "Player 1",
            "Rejtett Rozi",
        ]
        assert message["data"]["game"]["fairness"]["seed"] is None


def test_expired_messages_are_dropped_and_counted_without_an_attempt(app, receiver, monkeypatch):
    monkeypatch.setattr(webhook_delivery, "_EXPIRY_CHECK_SECONDS", 0.1)
    monkeypatch.setattr(outbox, "_EXPIRED_PER_BATCH", 7)
    free = threading.Event()
    with Receiver(lambda post: free.wait(30) and 500) as hanging:
        app.operate(apps.update, webhook_url=hanging.url)
        tables = [app.new_game("Anna") for _game in range(50)]
        hanging.messages(app, 32)  # Every attempt that the app may have is now under way.
        sql(app.url, f"UPDATE outbox SET queued_at = '{add_seconds(now(), -webhooks.EXPIRY_SECONDS)}'")
        wait_until(lambda: app.operate(apps.find).expired == 18)
        app.play_turn(tables[0])
        app.operate(apps.update, webhook_url=receiver.url)
        free.set()
        delivered_all(app)
    assert (len(hanging.posts), app.operate(apps.find).expired) == (32, 50)
    assert [message["data"]["game"]["turn"]["number"] for message in receiver.messages(app, 1)] == [2]


def test_a_message_is_dropped_within_an_hour_of_its_expiry():
    assert webhook_delivery._EXPIRY_CHECK_SECONDS + webhooks.LEASE_SECONDS < 3600


def test_retries_come_within_5_seconds_at_first_then_back_off_with_jitter():
    due = [datetime.fromisoformat(webhooks.retry_at(failures, NOON)) for failures in range(1, 200)]
    delays = [(each - datetime.fromisoformat(NOON)).total_seconds() for each in due]
    assert max(delays[:5]) < 5
    assert 1800 <= min(delays[20:]) < max(delays) <= 3600


@pytest.mark.parametrize(
    ("status", "asked", "seconds"), [(429, "600", 600), (503, "Fri, 31 Dec 2100 23:59:59 GMT", 3600)]
)
def test_retry_after_pauses_all_of_an_apps_messages(app, receiver, quick_retries, status, asked, seconds):
    receiver.respond = lambda post: f"HTTP/1.1 {status} Busy\r\nRetry-After: {asked}\r\n\r\n".encode()
    earliest = add_seconds(now(), seconds)
    app.new_game("Anna")
    assert earliest <= wait_until(lambda: app.operate(apps.find).paused_until) <= add_seconds(now(), seconds)
    app.new_game("Béla")
    with Receiver() as prompt:
        other = App(app.api, app.url, prompt.url)
        other.play_out(other.new_game("Cili"))
        prompt.messages(other, 16)
    assert len(receiver.posts) == 1
    receiver.respond = lambda post: 204
    sql(app.url, f"UPDATE apps SET paused_until = '{now()}'")
    delivered_all(app)
    assert len(receiver.posts) == 3


def test_a_new_secret_signs_from_then_on(app, receiver):
    secret = app.operate(apps.rotate_webhook_secret)
    app.new_game("Anna")
    with pytest.raises(WebhookVerificationError):
        receiver.messages(app, 1)
    app.secret = secret
    assert told(receiver.messages(app, 1)) == [("game.turn", 1)]


def test_the_backlog_shows_in_the_metrics_survives_a_copy_and_is_deleted_by_a_purge(
    open_app, new_database, receiver
):
    source, target = new_database(), new_database()
    served = open_app(source, METRICS_TOKEN="token")
    app = App(Api(app=served), source, f"http://127.0.0.1:{free_port()}/")
    body = {"players": [{"player_id": app.register("Anna")["id"]}], "external_id": "7"}
    created = app.api.post("/v1/games", body, token=app.key, key="1")
    assert "\nkockapoker_webhooks_waiting 1.0\n" in app.api.get("/metrics", token="token").text
    wait_until(lambda: app.operate(apps.find).failure)
    served.close()
    sql(source, "UPDATE outbox SET due_at = '9999'")
    maintenance.copy(database_url(source), database_url(target))
    assert contents(target) == contents(source)

    assert maintenance.purge(database_url(source), "9999", dry_run=False)["games"] == 1
    assert [name for name, rows in contents(source).items() if rows] == ["apps", "players", "app_players"]
    served = open_app(target)
    app.api, app.url = Api(app=served), target
    app.operate(apps.update, webhook_url=receiver.url)
    assert receiver.messages(app, 1)[0]["data"]["game"]["external_id"] == "7"
    assert app.api.post("/v1/games", body, token=app.key, key="1").content == created.content
    served.close()
