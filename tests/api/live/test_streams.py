import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.api import Api, code, ok
from tests.support.contract import validate
from tests.support.processes import check_log, worker_holding
from tests.support.wire import Call, Stream, events_in, parse


def test_a_stream_starts_with_the_whole_game(server, api):
    table = api.new_game()
    game = ok(table.roll())
    with Stream(server, table) as stream:
        assert next(stream) == ("3-game", "game", game)
        headers = stream.response.headers
    assert headers["Content-Type"] == "text/event-stream; charset=utf-8"
    assert (headers["Cache-Control"], headers["X-Accel-Buffering"]) == ("no-store", "no")
    assert headers["Access-Control-Allow-Origin"] == "*"


def test_each_event_comes_under_its_seq_and_type_and_then_the_game(server, api):
    table = api.new_game(["Anna", {"bot": "greedy"}])
    ok(table.roll())
    with Stream(server, table) as stream:
        next(stream)
        game = ok(table.write("chance"))
        messages = [next(stream) for _ in range(4)]
    assert [message[:2] for message in messages] == [
        ("4", "scored"),
        ("5", "rolled"),
        ("6", "scored"),
        ("6-game", "game"),
    ]
    assert [message.data for message in messages] == [*table.events()[3:], game]
    for message in messages:
        validate(message.data, "Game" if message.name == "game" else "Event")


@pytest.mark.parametrize(
    ("last_id", "ids"),
    [
        ("0", ["1", "2", "3", "4", "4-game"]),
        ("2", ["3", "4", "4-game"]),
        ("2-game", ["3", "4", "4-game"]),
        ("4", ["4-game"]),
        ("4-game", ["4-game"]),
        ("", ["4-game"]),
        ("999-game", ["4-game"]),  # This happens after restoring a backup.
    ],
)
def test_a_stream_resumes_just_after_the_last_id(server, api, last_id, ids):
    table = api.new_game()
    table.play_turn()
    with Stream(server, table, last_id) as stream:
        assert [next(stream).id for _ in ids] == ids
        ok(table.roll())
        assert next(stream).id == "5"


def test_a_long_history_is_sent_in_full_before_the_first_game(server, api):
    table = api.new_game([{"bot": "greedy"}] * 20)
    with Stream(server, table, "0") as stream:
        *messages, last = stream
    assert [message.data for message in messages] == table.events()
    assert len(messages) == 603
    assert last.data == table.read()


@pytest.mark.parametrize("ending", ["finished", "abandoned"])
def test_a_stream_ends_with_the_closing_game_and_a_reconnect_gets_204(server, api, ending):
    table = api.new_game(["Anna"])
    with Stream(server, table) as stream:
        next(stream)
        game = table.play_out() if ending == "finished" else ok(table.delete())
        *_earlier, event, closing = stream
    assert (event.name, closing.data) == (ending, game)
    assert api.get(f"{table.path}/stream", headers={"Last-Event-ID": closing.id}).status_code == 204
    for missed_the_closing_game in (event.id, None):
        with Stream(server, table, missed_the_closing_game) as stream:
            assert list(stream) == [closing]


def test_after_the_closing_game_a_rematch_comes_by_long_poll(server, api):
    table = api.new_game([{"bot": "greedy"}])
    version = table.created["version"]
    poll = Call(server, f"{table.path}/events?after={version}&wait=30")
    rematch = ok(table.post("/rematch"), 201)
    [event] = poll.json()["events"]
    assert (event["type"], event["rematch_id"]) == ("rematched", rematch["id"])
    assert api.get(f"{table.path}/stream", headers={"Last-Event-ID": f"{version}-game"}).status_code == 204


def test_after_the_closing_game_an_undo_comes_by_long_poll_and_a_new_stream_goes_on(server, api):
    table = api.new_game(["Anna"], dice_source="physical")
    version = [ok(table.write(category, "22316")) for category in table.created["players"][0]["sheet"]][-1][
        "version"
    ]
    poll = Call(server, f"{table.path}/events?after={version}&wait=30")
    ok(table.delete("/scores/15"))
    [event] = poll.json()["events"]
    assert event["type"] == "undone"
    with Stream(server, table, event["seq"]) as stream:
        assert next(stream).data["status"] == "playing"
        ok(table.write("chance", "66666"))
        assert [message.name for message in stream] == ["scored", "finished", "game"]


def test_a_name_cannot_break_a_message_apart(server, api):
    name = "data: x\u00a0id: 9 🎲"
    with Stream(server, api.new_game([name])) as stream:
        assert next(stream).data["players"][0]["name"] == name


@pytest.mark.slow
def test_a_quiet_stream_gets_a_comment_within_20_seconds(make_server):
    with make_server(workers=1) as server, Api(server.url) as api, Stream(server, api.new_game()) as stream:
        next(stream)
        stream.socket.settimeout(20)
        assert stream.block().startswith(":")
    check_log(server.log)


@pytest.mark.parametrize(
    ("part", "content_type"),
    [("stream", "text/event-stream"), ("events?after=2&wait=60", "application/json")],
)
def test_head_does_not_wait(api, part, content_type):
    table = api.new_game()
    response = api.http.head(f"{table.path}/{part}", timeout=30)
    assert (response.status_code, response.content) == (200, b"")
    assert response.headers["Content-Type"].startswith(content_type)
    assert table.read()["version"] == 2  # The connection is still usable.


def test_a_stream_that_cannot_start_gets_an_ordinary_error(api):
    table = api.new_game()
    assert code(api.get(f"/v1/games/{'0' * 24}/stream")) == "not_found"
    assert list(ok(api.get(f"{table.path}/stream?since=1"), 422)["errors"]) == ["since"]
    for last_id in ("x", "-1", "2-", "2-games", "1.5", "9" * 30):
        refused = api.get(f"{table.path}/stream", headers={"Last-Event-ID": last_id})
        assert list(ok(refused, 422)["errors"]) == ["Last-Event-ID"]


def test_a_move_reaches_the_watchers_on_both_workers(server, api):
    table = api.new_game()
    with ExitStack() as stack:
        by_worker = {}
        for _try in range(300):
            stream = stack.enter_context(Stream(server, table))
            next(stream)
            by_worker[worker_holding(server, stream)] = stream
            if len(by_worker) == 2:
                break
        assert len(by_worker) == 2
        ok(table.roll())
        assert [next(stream).name for stream in by_worker.values()] == ["rolled", "rolled"]


@pytest.mark.slow
def test_a_move_reaches_the_watchers_on_another_instance(server, api, make_server):
    table = api.new_game()
    with make_server(server.database_url, workers=1) as other, Stream(other, table) as stream:
        next(stream)
        poll = Call(other, f"{table.path}/events?after=2&wait=30")
        ok(table.roll())
        assert [next(stream).data] == poll.json()["events"] == table.events()[2:]
    check_log(other.log)


def test_a_watcher_cut_at_random_moments_sees_every_event_once_in_order(server, api):
    table = api.new_game(["Anna", {"bot": "random"}, "Béla"])

    def watch(chance):
        """Watch like a browser, dropping a message that a disconnect has left unfinished."""
        messages, cuts = [], 0
        while True:
            with Stream(server, table, messages[-1].id if messages else "0") as stream:
                if stream.response.status == 204:
                    return messages, cuts
                *blocks, _unfinished = stream.response.read(chance.randint(1, 3000)).split(b"\n\n")
            messages += [parse(block.decode()) for block in blocks if not block.startswith(b":")]
            cuts += 1

    with ThreadPoolExecutor() as pool:
        watchers = [pool.submit(watch, random.Random(seed)) for seed in range(3)]
        game = table.play_out()
    for messages, cuts in (watcher.result() for watcher in watchers):
        assert cuts >= 5
        assert events_in(messages) == table.events()
        assert messages[-1].data == game


@pytest.mark.parametrize(
    ("query", "header", "first_id"),
    [
        ("after=2", None, "3"),
        ("lastEventId=2-game", None, "3"),
        ("after=0", "3", "4"),
        ("after=2&lastEventId=", "", "3"),
    ],
)
def test_a_stream_resumes_after_an_id_in_the_query_unless_the_header_has_one(
    server, api, query, header, first_id
):
    table = api.new_game()
    table.play_turn()
    ok(table.delete())
    headers = {} if header is None else {"Last-Event-ID": header}
    assert api.get(f"{table.path}/stream?{query}", headers=headers).text.count(f"id: {first_id}\n") == 1
    assert f"id: {int(first_id) - 1}\n" not in api.get(f"{table.path}/stream?{query}", headers=headers).text
    assert list(ok(api.get(f"{table.path}/stream?after=soon"), 422)["errors"]) == ["after"]
