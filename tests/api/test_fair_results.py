"""Whatever the others do, an honest player keeps their results."""

import random
import secrets
from collections import Counter

import pytest

from tests.support.api import ok
from tests.support.apps import App
from tests.support.playing import matched, record_of, run_out_of_time, seated, verified

RULES = {"ruleset": "kockapoker_junior", "turn_seconds": 3600}
GAMES = 12


class Evening:
    """Games of one honest player against others who quit, stall and ask for rematches at random."""

    def __init__(self, api, kind):
        self.api, self.kind, self.chance = api, kind, random.Random(kind)
        self.app = App(api, api.database_url)
        register = self.app.register if kind == "app" else api.register
        self.honest, self.absent, *self.others = map(register, ("Honest", "Absent", "Béla", "Cili"))
        self.expected, self.totals, self.endings = Counter(), [], Counter()

    def new_game(self):
        rivals = self.chance.sample([self.absent, *self.others], self.chance.randint(1, 2))
        players = self.chance.sample([self.honest, *rivals], 1 + len(rivals))
        options = RULES | {"win_by_forfeit": self.chance.random() < 0.5}
        if self.kind == "app":
            return self.app.new_game(*players, **options)
        if self.kind != "matched":
            return seated(self.api, *players, visibility=self.kind, **options)
        search = RULES | {"pool": secrets.token_hex(8), "seats": len(players)}
        joins = [ok(self.api.post("/v1/matchmaking", search, token=each["token"]), 201) for each in players]
        return matched(self.api, joins[-1] | {"token": players[-1]["token"]})

    def play(self, table, is_honest_away=False):
        game, has_played = table.read(), False
        by_id = {each["id"]: each for each in (self.honest, self.absent, *self.others)}
        players = {seat["seat"]: by_id[seat["player_id"]] for seat in game["players"]}
        own = next((seat for seat, player in players.items() if player is self.honest), None)
        for _step in range(200):
            if not game["turn"]:
                break
            seat, luck = game["turn"]["seat"], self.chance.random()
            if luck < 0.05:
                quitter = self.chance.choice([each for each in players if each != own])
                table.delete(f"/players/{quitter}", token=players[quitter]["token"])
            elif luck < 0.08:
                is_refused = table.delete().is_error
                assert is_refused == (self.kind in ("public", "matched"))
            elif players[seat] is self.absent or (is_honest_away if seat == own else luck < 0.3):
                run_out_of_time(table)
            else:
                table.play_turn(players[seat]["token"])
                has_played |= seat == own
            game = table.read()
        assert game["status"] in ("finished", "abandoned")
        self.endings[game["status"], game["forfeited"]] += 1
        if has_played:
            self.count(verified(table), own)
        counts = [self.expected[name] for name in ("games", "wins", "full_sheets")]
        assert record_of(self.api, self.honest, RULES["ruleset"]) == (*counts, 0)

        asked = table.post("/rematch", token=self.chance.choice(list(players.values()))["token"])
        if asked.status_code == 201 and self.chance.random() < 0.6:
            self.play(table.as_rematch(asked.json()), is_honest_away=self.chance.random() < 0.5)

    def count(self, game, own):
        [seat] = [seat for seat in game["players"] if seat["seat"] == own]
        is_full = None not in seat["sheet"].values()
        self.totals += [seat["total"]] * is_full
        self.expected.update(
            games=game["status"] == "finished", wins=own in game["winners"], full_sheets=is_full
        )
        rivals = [other for other in game["players"] if other is not seat and not other["resigned"]]
        if game["status"] == "finished" and own not in game["winners"]:
            assert is_full
            assert max(other["total"] for other in rivals) > seat["total"]
        if game["status"] == "abandoned" and self.kind in ("public", "matched"):
            assert game["rematch_of"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["unlisted", "public", "matched", "app"])
@pytest.mark.ci_database("sqlite")
def test_quitting_stalling_and_rematches_cost_an_honest_player_nothing(api, kind, monkeypatch):
    evening = Evening(api, kind)
    monkeypatch.setattr("kockapoker.play.tokens.new_seed", lambda: evening.chance.randbytes(32).hex())
    for _game in range(GAMES):
        evening.play(evening.new_game())
    honest, absent = (
        ok(api.get(f"/v1/players/{player['id']}", token=player["token"]))
        for player in (evening.honest, evening.absent)
    )
    stats, totals = honest["stats"][RULES["ruleset"]], evening.totals
    assert (stats["best"], stats["mean"]) == (max(totals), round(sum(totals) / len(totals), 2))
    assert (absent["stats"], absent["unfinished"]) == ({}, 0)
    assert {("finished", True), ("finished", False)} <= evening.endings.keys()
