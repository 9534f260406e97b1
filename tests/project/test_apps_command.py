import json

import pytest
from standardwebhooks import Webhook

from kockapoker.documents.webhooks import DEFAULT_TYPES
from tests.support.api import Api, code, ok
from tests.support.apps import Receiver
from tests.support.contract import validate
from tests.support.database import command, contents, error_message, said, sql
from tests.support.server import free_port, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/games.db"


def test_an_app_is_created_changed_and_removed(url, open_app, tmp_path):
    def apps(*arguments):
        return [json.loads(line) for line in said(command(url, "apps", *arguments)).splitlines()]

    hook = f"http://127.0.0.1:{free_port()}/hook"
    [made] = apps("create", "Csevegő", "--webhook", hook)
    assert list(made) == ["id", "name", "key", "webhook_secret"]
    assert (made["key"][:4], made["webhook_secret"][:6]) == ("kpa_", "whsec_")
    served = open_app(url)
    api = Api(app=served)
    ok(api.post("/v1/games", {"players": ["Anna"]}, token=made["key"]), 201)
    wait_until(lambda: contents(url)["apps"][0]["failure"])
    [listed] = apps("list")
    assert listed.pop("last_failure")["reason"].startswith("no connection")
    settings = {"id": made["id"], "name": "Csevegő", "webhook": hook, "limit_factor": 100}
    assert listed == settings | {"events": list(DEFAULT_TYPES), "waiting": 1, "expired": 0} | dict.fromkeys(
        ["paused_until", "old_key_until", "old_webhook_secret_until"]
    )
    said(command(url, "backup", tmp_path / "backup.db"))
    backup = contents(f"sqlite:///{tmp_path}/backup.db")
    assert (len(backup["outbox"]), made["key"] in str(backup)) == (1, False)

    [updated] = apps("update", made["id"], "--no-webhook", "--limit-factor", 5)
    assert (updated["webhook"], updated["limit_factor"], updated["waiting"]) == (None, 5, 0)
    [secret] = apps("rotate", made["id"], "--webhook-secret")
    assert secret["webhook_secret"] == contents(url)["apps"][0]["webhook_secret"] != made["webhook_secret"]
    [rotated] = apps("rotate", made["id"])
    assert len(ok(api.get("/v1/app/games", token=rotated["key"]))["games"]) == 1
    assert "Add --yes" in error_message(command(url, "apps", "remove", made["id"]))
    apps("remove", made["id"], "--yes")
    assert "No app has the id" in error_message(command(url, "apps", "rotate", made["id"]))
    assert code(api.post("/v1/games", {"players": ["Anna"]}, token=rotated["key"])) == "token_invalid"
    served.close()


@pytest.mark.parametrize(
    "option",
    [
        ["--webhook", "example.org/hook"],
        ["--limit-factor", "0"],
        ["--events", "game.turns"],
        ["--events", ","],
    ],
)
def test_a_wrong_option_is_named_and_makes_nothing(url, tmp_path, option):
    done = command(url, "apps", "create", "Bot", *option)
    assert (done.returncode, f"argument {option[0]}: give" in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_it_never_upgrades_a_database_that_an_older_release_may_be_serving(url):
    sql(url, "CREATE TABLE games (id)", "CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    assert "Run `kockapoker migrate` first" in error_message(command(url, "apps", "create", "Bot"))


def test_a_ping_is_signed_and_its_result_is_the_exit_status(url):
    with Receiver() as receiver:
        made = json.loads(said(command(url, "apps", "create", "Bot", "--webhook", receiver.url)))
        assert json.loads(said(command(url, "apps", "test", made["id"])))["status"] == 204
        receiver.respond = lambda post: 410
        refused = command(url, "apps", "test", made["id"])
    unreachable = command(url, "apps", "test", made["id"])
    assert (refused.returncode, json.loads(refused.stdout)["status"]) == (1, 410)
    assert (unreachable.returncode, "Connection refused" in json.loads(unreachable.stdout)["error"]) == (
        1,
        True,
    )
    ping = Webhook(made["webhook_secret"]).verify(receiver.posts[0].body, receiver.posts[0].headers)
    validate(ping, "Ping")
    assert (ping["type"], contents(url)["apps"][0]["webhook_url"]) == ("ping", receiver.url)


def test_the_options_for_events_overlap_and_resending(url):
    def apps(*arguments):
        return json.loads(said(command(url, "apps", *arguments)))

    app_id = apps("create", "Bot", "--events", "Game.Finished, game.seats_changed,")["id"]
    apps("rotate", app_id, "--overlap", "0.5")
    listed = apps("list")
    assert (listed["events"], bool(listed["old_key_until"])) == (
        ["game.finished", "game.seats_changed"],
        True,
    )
    assert "has no webhook" in error_message(command(url, "apps", "resend", app_id, "--since", "2026-01-31"))
    hook = f"http://127.0.0.1:{free_port()}/"
    assert apps("update", app_id, "--events", "game.turn", "--webhook", hook)["events"] == ["game.turn"]
    resent = apps("resend", app_id, "--since", "2026-01-31 14:00+01:00")
    assert (resent["since"], resent["queued"]) == ("2026-01-31T13:00:00.000000Z", 0)
    for wrong in (["--overlap", "-1"], ["--overlap", "nan"], ["--overlap", "1", "--revoke-tokens"]):
        assert command(url, "apps", "rotate", app_id, *wrong).returncode == 2
