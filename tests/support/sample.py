"""A sample of everything that a database can hold, and a check that it is all there."""

from kockapoker.play import apps
from tests.support.api import Api, ok
from tests.support.apps import App, Receiver
from tests.support.database import sql
from tests.support.rulesets import OUR_GAME, folder_with


class Sample:
    def __init__(self, api):
        self.player = api.register("Győző 🎲", public=True)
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
        assert ok(api.get(f"/v1/invites/{self.waiting.invite_code}")) == {"game_id": self.waiting.id}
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


class AppSample:
    """An app with a player, a game created with an idempotency key, and a queued webhook message."""

    def __init__(self, open_app, url):
        service = open_app(url)
        service.close()  # This stops any sender from touching the message.
        self.app = App(Api(app=service), url, "http://127.0.0.1:1/never-reached")
        self.body = {"players": [{"player_id": self.app.register("Cili")["id"]}], "metadata": {"a": "ő"}}
        self.created = self._create(self.app.api)
        sql(url, "UPDATE outbox SET due_at = '9999'")
        service.db.close()

    def check_play_goes_on(self, api, url):
        self.app.api, self.app.url = api, url
        assert self._create(api) == self.created
        assert [player["external_id"] for player in self.app.get("/v1/app/players")["players"]] == [
            "user Cili"
        ]
        with Receiver() as receiver:
            self.app.operate(apps.update, webhook_url=receiver.url)
            assert receiver.messages(self.app, 1)[0]["data"]["game"]["metadata"] == {"a": "ő"}

    def _create(self, api):
        return ok(api.post("/v1/games", self.body, token=self.app.key, key="once"), 201)


class WebAppSample:
    """A session, a waiting matched game, and a game with the operator's own rule set."""

    def __init__(self, open_app, url, folder):
        service = open_app(url, RULESETS_DIR=folder_with(folder, ours=OUR_GAME))
        service.close()
        api = Api(app=service)
        player = api.register("Dani")
        token = ok(api.post(f"/v1/players/{player['id']}/token", token=player["token"]))["token"]
        self.session = ok(api.post(f"/v1/players/{player['id']}/sessions", token=token), 201)["token"]
        self.search = {"ruleset": "ours", "wait_seconds": 3600}
        self.match = ok(api.post("/v1/matchmaking", self.search, token=self.session, key="1"), 201)
        service.db.close()

    def check_play_goes_on(self, api):
        assert ok(api.post("/v1/matchmaking", self.search, token=self.session, key="1"), 201) == self.match
        assert ok(api.delete(f"/v1/games/{self.match['game']['id']}/players/1", token=self.session))
