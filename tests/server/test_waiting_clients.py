"""What a waiting client costs the server."""

from contextlib import ExitStack

import psutil
import pytest
from sqlalchemy import text

from tests.support.api import Api, ok
from tests.support.processes import check_log, database_of, workers_of
from tests.support.server import wait_until
from tests.support.wire import Call, Stream, events_in

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

PLACES = 400


def database_connections(server):
    if server.database_url.startswith("sqlite"):
        files = [file.path for worker in workers_of(server) for file in worker.open_files()]
        return sum(path.endswith("games.db") for path in files)
    with database_of(server) as database:
        return database.scalar(
            text("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
        )


def test_hundreds_wait_without_a_thread_or_a_connection_and_release_their_slots(make_server, new_database):
    def admitted():
        stream = stack.enter_context(Stream(server, table))
        return stream.response.status == 200 and stream

    with make_server(new_database(), workers=1, MAX_STREAMS=str(PLACES)) as server, Api(server.url) as api:
        [worker] = workers_of(server)
        table = api.new_game()
        poll = f"{table.path}/events?after=2&wait=60"
        with ExitStack() as stack:
            for _client in range(PLACES // 2):
                stack.enter_context(Call(server, poll))
                next(admitted())
            wait_until(lambda: not admitted())
            wait_until(lambda: worker.num_threads() < 25)
            assert 1 <= database_connections(server) < 25
        for _client in range(20):  # These clients leave before their response, or never wanted one.
            Stream(server, table).close()
            Call(server, poll).close()
            api.http.head(f"{table.path}/stream")
        with ExitStack() as stack:
            # This is sooner than any heartbeat.
            streams = [wait_until(admitted, 10) for _client in range(PLACES)]
            ok(table.roll())
            assert all(events_in(stream.until(3))[0]["type"] == "rolled" for stream in streams)
        wait_until(lambda: not any(c.status == psutil.CONN_CLOSE_WAIT for c in worker.net_connections()))
    check_log(server.log)


@pytest.mark.release
def test_the_server_stops_producing_for_a_client_that_stops_reading(server, api):
    """A client that reads gets the game after each move. For the other, nothing is built or queued."""
    table = api.new_game([f"{number:02}" + "🎲" * 38 for number in range(20)], dice_source="physical")
    categories = list(table.created["players"][0]["sheet"])
    with Stream(server, table, narrow=True) as stalled, Stream(server, table) as reader:
        next(stalled), next(reader)
        for category in categories:
            for seat in range(1, 21):
                move = {"seat": seat, "category": category, "dice": "22316"}
                headers = {"Authorization": f"Bearer {table.host}"}
                game = Call(server, f"{table.path}/scores", headers, "POST", move).json()
                reader.until(game["version"])
        messages = list(stalled)
    assert events_in(messages) == table.events()[2:]
    versions = [message.data["version"] for message in messages if message.name == "game"]
    assert [version for version in versions if version > 200] == [303]
