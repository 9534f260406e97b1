"""A game's latest written turn, in its JSON and in `sheet.txt`."""

import pytest

from tests.support.api import ok

FIELDS = ("number", "seat", "dice", "category", "points", "timed_out")


def test_a_moves_response_shows_the_bots_reply(api):
    table = api.new_game(["Anna", {"bot": "greedy"}])
    assert (table.created["last_turn"], "Last turn" in api.get(f"{table.path}/sheet.txt").text) == (
        None,
        False,
    )
    ok(table.roll())
    first, turn = ok(table.write("chance", key="1")), table.read("/turns/2")
    assert first["last_turn"] == {name: turn[name] for name in FIELDS} == ok(table.roll())["last_turn"]
    assert ok(table.write("ones"))["last_turn"]["number"] == 4
    assert ok(table.write("chance", key="1")) == first


def test_it_follows_corrections_and_never_shows_a_turn_that_was_undone(api):
    table = api.new_game(["Anna"], ruleset="yahtzee", dice_source="physical")
    for category, dice in (("chance", 66666), ("fours", 44123), ("large_straight", 44444)):
        ok(table.write(category, dice))
    assert ok(table.correct(1, "yahtzee", 66666))["last_turn"]["points"] == 40  # It is a joker now.
    corrected = ok(table.correct(3, "ones", points=2))["last_turn"]
    assert corrected == dict(zip(FIELDS, (3, 1, None, "ones", 2, False), strict=True))
    assert ok(table.delete("/scores/3"))["last_turn"] is None


@pytest.mark.sqlite_only
@pytest.mark.parametrize("language", ["en", "hu"])
def test_a_games_own_sheets_can_be_read_back_at_every_step(api, language):
    table = api.new_game(["Ana, Twos 4"], dice_source="physical")
    steps = [
        lambda: table.write("twos", "22316"),
        lambda: table.add_latecomer("Béla; 7"),
        lambda: table.write("full_house", points=25),
        lambda: table.write("sixes", points=0),
        lambda: table.rename(2, "Chance"),
        lambda: table.roll({"dice": "11234"}),
        lambda: table.delete("/players/1"),
        lambda: table.delete("/players/2"),
    ]
    shown = ("name", "resigned", "sheet", "total")
    for step in steps:
        assert step().is_success
        expected = [[player[name] for name in shown] for player in table.read()["players"]]
        for part in ("sheet.txt", "sheet.csv"):
            content = api.get(f"{table.path}/{part}?lang={language}").content
            read = ok(api.post("/v1/sheets", content))["players"]
            assert [[player[name] for name in shown] for player in read] == expected
    lines = api.get(f"{table.path}/sheet.txt").text.splitlines()
    assert "Won by forfeit" in lines[0]
    assert lines[-2] == "Last turn: Chance wrote 0 in Sixes."
    assert api.get(f"{table.path}/sheet.pdf?lang={language}").content.startswith(b"%PDF")
