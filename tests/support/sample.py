"""A little of everything that a database can hold, and the proof that it is all there."""

from tests.support.api import ok


class Sample:
    def __init__(self, api):
        self.player = api.register("Győző 🎲")
        self.token = self.player["token"]
        self.finished = api.new_game([{"bot": "greedy"}], open_seats=1, visibility="public")
        ok(self.finished.join(bearer=self.token), 201)
        self.finished.play_out({2: self.token})
        self.waiting = api.new_game(["Anna"], open_seats=1)
        self.running = api.new_game(ruleset="yatzy", turn_seconds=3600)
        self.rolled = ok(self.running.roll(key="first"))
        ok(self.running.roll({"keep": []}))
        self.shown = self._read(api)

    def standings(self, api):
        paths = [f"/v1/players/{self.player['id']}", "/v1/leaderboard", "/v1/leaderboard?period=day"]
        return [ok(api.get(path)) for path in paths]

    def check_play_goes_on(self, api):
        assert self._read(api) == self.shown
        running = self.running.through(api)
        assert ok(running.roll(key="first")) == self.rolled
        ok(running.write("chance", token=running.seats[0]))
        ok(self.waiting.through(api).join(bearer=self.token), 201)
        ok(self.finished.through(api).post("/rematch", token=self.token), 201)

    def _read(self, api):
        tables = [table.through(api) for table in (self.finished, self.waiting, self.running)]
        lists = ["/v1/games", f"/v1/players/{self.player['id']}/games"]
        return (
            [(table.read(), table.events()) for table in tables],
            [ok(api.get(path, token=self.token)) for path in lists],
            self.standings(api),
        )
