"""Many receivers that hang cost a server with little memory and few files nothing but some sockets."""

import socket
import time
from contextlib import closing
from datetime import datetime

import psutil
import pytest

from kockapoker.play import apps
from kockapoker.settings import database_url
from kockapoker.store.db.database import Database
from tests.support.api import Api, ok
from tests.support.apps import App, Receiver
from tests.support.database import sql
from tests.support.processes import check_log, workers_of
from tests.support.server import COMMAND, Server, command_with_constants, wait_until

APPS = 200
CAPPED = ["sh", "-c", 'ulimit -v 2097152 && ulimit -n 1024 && exec "$@"', "sh"]
FORMS = [
    pytest.param(4, command_with_constants({"play.webhooks.TIMEOUT_SECONDS": 3}), id="short"),
    pytest.param(32, [COMMAND], id="full", marks=pytest.mark.release),
]


def queue_messages(server, api, webhook, games):
    """Queue a message for each game of each app, and then let them all become due at once."""
    with closing(Database(database_url(server.database_url))) as db:
        keys = [apps.create(db, "Stuck", webhook, 100)["key"] for _app in range(APPS)]
    sql(server.database_url, f"UPDATE apps SET paused_until = '9999' WHERE webhook_url = '{webhook}'")
    for key in keys * games:
        ok(
            api.http.post(
                "/v1/games", json={"players": ["Anna"]}, headers={"Authorization": f"Bearer {key}"}
            ),
            201,
        )
    sql(server.database_url, "UPDATE apps SET paused_until = NULL")


@pytest.mark.slow
@pytest.mark.parametrize(("games", "command"), FORMS)
def test_200_apps_whose_receivers_hang_take_no_thread_and_stop_nothing(tmp_path, games, command):
    delays = []

    def confirm(post):
        delays.append(time.time() - datetime.fromisoformat(post.json["timestamp"]).timestamp())
        return 204

    def play_a_turn():
        before = len(delays)
        healthy.play_turn(healthy.new_game("Anna"))
        wait_until(lambda: len(delays) == before + 2)
        ok(api.get("/healthz"))

    def all_have_timed_out():
        play_a_turn()
        assert worker.num_threads() <= threads + 2  # The pools for requests start threads on demand.
        return sql(url, "SELECT count(*) FROM apps WHERE failure LIKE 'no response%'") == [(APPS,)]

    with (
        Server(tmp_path, command=[*CAPPED, *command]) as server,
        Api(server.url) as api,
        Receiver(confirm) as receiver,
        socket.create_server(("127.0.0.1", 0), backlog=4096) as hanging,  # It never accepts a connection.
    ):
        url, [worker] = server.database_url, workers_of(server)
        assert worker.rlimit(psutil.RLIMIT_AS)[0] == 2**31
        healthy = App(api, url, receiver.url)
        play_a_turn()
        threads = worker.num_threads()
        delays.clear()
        queue_messages(server, api, f"http://127.0.0.1:{hanging.getsockname()[1]}/", games)
        wait_until(all_have_timed_out, 60)
        play_a_turn()
    assert max(delays) < 2
    assert sql(url, f"SELECT failure FROM apps WHERE id = '{healthy.id}'") == [(None,)]
    assert sql(url, f"SELECT count(*) FROM outbox WHERE app_id != '{healthy.id}'") == [(APPS * games,)]
    check_log(server.log)
