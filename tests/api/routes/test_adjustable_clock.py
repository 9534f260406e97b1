"""Starting, changing and stopping the turn clock during a game."""

from datetime import datetime

from tests.support.api import code, ok
from tests.support.playing import verified


def seconds_left(game):
    deadline, now = (datetime.fromisoformat(time) for time in (game["turn"]["deadline"], game["updated_at"]))
    return (deadline - now).total_seconds()


def test_the_host_starts_changes_and_stops_the_clock(api):
    table = api.new_game(adjustable_clock=True)
    rolled = ok(table.roll())["turn"]
    first = ok(table.set_clock(600, key="again"))
    assert (seconds_left(first), first["turn"]["dice"]) == (600, rolled["dice"])
    assert seconds_left(ok(table.write("chance"))) == 600
    assert seconds_left(ok(table.set_clock("900"))) == 900
    stopped = ok(table.set_clock(0))
    assert (stopped["turn_seconds"], stopped["turn"]["deadline"], table.play_turn()["turn"]["deadline"]) == (
        None,
    ) * 3
    assert ok(table.set_clock(600, key="again")) == first
    assert [e["turn_seconds"] for e in table.events() if e["type"] == "clock_changed"] == [600, 900, None]
    assert {code(table.set_clock(seconds)) for seconds in (9, -1, None)} == {"invalid_input"}
    assert code(table.set_clock(60, table.seats[0])) == code(api.new_game().set_clock(60)) == "not_allowed"
    ok(table.delete())
    assert (code(table.set_clock(60)), verified(table)["turn_seconds"]) == ("game_over", None)
