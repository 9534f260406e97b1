"""Finding a game by its invite code alone."""

from urllib.parse import quote

import pytest

from kockapoker.play import tokens
from kockapoker.store import moderation
from tests.support.api import code, ok
from tests.support.apps import operate


def find(api, invite_code):
    return api.get(f"/v1/invites/{quote(invite_code)}")


def test_every_spelling_that_joins_a_game_also_finds_it(own_api, monkeypatch):
    monkeypatch.setattr(tokens, "as_invite_code", lambda token: "AB011-XYZ90")
    table = own_api.new_game([], open_seats=9)
    for number, typed in enumerate(["AB011-XYZ90", "ab011xyz90", " abOIl xyz9o ", "A-B-0-1-1 X Y Z 9 0"]):
        assert ok(find(own_api, typed)) == {"game_id": table.id}
        ok(table.join(f"Guest {number}", invite_code=typed), 201)
    assert code(find(own_api, "AB011-XYZ91")) == code(find(own_api, "AB011")) == "not_found"


@pytest.mark.parametrize("ending", ["filled", "started", "abandoned", "removed"])
def test_only_a_waiting_game_is_found(api, ending):
    table = api.new_game(open_seats=1)
    assert find(api, table.invite_code).headers["Cache-Control"] == "no-store"
    {
        "filled": lambda: ok(table.join("Cili"), 201),
        "started": lambda: ok(table.post("/start")),
        "abandoned": lambda: ok(table.delete()),
        "removed": lambda: operate(api.database_url, moderation.remove_game, table.id),
    }[ending]()
    assert code(find(api, table.invite_code)) == "not_found"


def test_a_code_that_another_game_has_is_drawn_again(own_api, monkeypatch):
    codes = iter(["AAAAA-AAAAA", "AAAAA-AAAAA", "BBBBB-BBBBB"])
    monkeypatch.setattr(tokens, "as_invite_code", lambda token: next(codes))
    for table in [own_api.new_game(open_seats=1) for _game in range(2)]:
        assert ok(find(own_api, table.invite_code)) == {"game_id": table.id}
