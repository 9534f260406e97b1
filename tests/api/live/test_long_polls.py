import time

from tests.support.api import code, ok
from tests.support.wire import Call


def test_a_long_poll_responds_at_once_if_there_are_events(server, api):
    table = api.new_game()
    assert Call(server, f"{table.path}/events?wait=60").json() == {"events": table.events(), "version": 2}


def test_a_long_poll_waits_for_its_own_games_next_event(server, api):
    table, other = api.new_game(), api.new_game()
    poll = Call(server, f"{table.path}/events?after=2&wait=60")
    other.play_turn()
    assert not poll.is_answered
    ok(table.roll())
    assert poll.json() == {"events": table.events()[2:], "version": 3}
    assert poll.response.headers["Content-Type"] == "application/json"


def test_a_long_poll_gives_an_empty_list_only_when_the_time_is_up(api):
    table, started = api.new_game(), time.monotonic()
    assert table.read("/events?after=2&wait=1") == {"events": [], "version": 2}
    assert time.monotonic() - started > 0.99


def test_a_long_poll_keeps_to_its_limit_and_tells_that_there_is_more(server, api):
    table = api.new_game(["Anna", {"bot": "greedy"}])
    ok(table.roll())
    poll = Call(server, f"{table.path}/events?after=3&wait=60&limit=2")
    ok(table.write("chance"))
    assert poll.json() == {"events": table.events()[3:5], "version": 6}


def test_a_long_poll_for_a_later_event_waits_through_the_earlier_ones(server, api):
    table = api.new_game()
    poll = Call(server, f"{table.path}/events?after=3&wait=60")
    table.play_turn()
    assert [event["seq"] for event in poll.json()["events"]] == [4]


def test_a_move_that_races_with_a_long_poll_is_never_missed(server, api):
    table = api.new_game(["Anna"], dice_source="physical")
    for version in range(2, 42):
        poll = Call(server, f"{table.path}/events?after={version}&wait=30")
        ok(table.delete("/scores/1") if version % 2 else table.write("chance", "22316"))
        assert [event["seq"] for event in poll.json()["events"]] == [version + 1]


def test_a_long_poll_that_cannot_start_gets_an_ordinary_error(api):
    assert code(api.get(f"/v1/games/{'0' * 24}/events?wait=60")) == "not_found"
    assert list(ok(api.get(f"{api.new_game().path}/events?wait=61"), 422)["errors"]) == ["wait"]
