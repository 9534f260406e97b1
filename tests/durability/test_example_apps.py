"""The example programs for apps, unmodified."""

import os
import random
import re
import runpy
import shutil
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, groupby
from pathlib import Path
from queue import SimpleQueue

import pytest
from standardwebhooks import Webhook

from kockapoker.play import apps
from tests.support.api import ok
from tests.support.apps import App, Receiver
from tests.support.contract import ROOT
from tests.support.database import sql
from tests.support.server import COMMAND, environment, wait_until
from tests.support.site import Site

pytestmark = [pytest.mark.slow, pytest.mark.ci_database("sqlite")]

EXAMPLES = ROOT / "docs/examples"
GAMES = int(os.environ.get("WEBHOOK_GAMES", "10"))
KILLS = 1 if GAMES < 100 else 5
TIMEOUT_SECONDS = 900  # This only keeps a broken test from hanging.


class Chat:
    """A chat service and its users, who play when they are told that it is their turn."""

    def __init__(self, monkeypatch, site, app, chat_url):
        settings = {"DICE_URL": site.urls[-1], "DICE_KEY": app.key, "DICE_WEBHOOK_SECRET": app.secret}
        for name, value in (settings | {"CHAT_URL": chat_url, "no_proxy": "*"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.syspath_prepend(EXAMPLES)
        program = runpy.run_path(str(EXAMPLES / "chat_bot.py"))
        self.bot, self._sent = program["app"], threading.local()
        hooks = program["dice"].http.event_hooks["request"]
        hooks.append(lambda request: self._sent.requests.add(request.headers["Idempotency-Key"]))
        self.bot.logger.disabled = True  # It logs each request that reaches a dead server.
        self.news = defaultdict(SimpleQueue)
        self.turns_played = 0
        self._ids, self._heard = count(), set()

    def hear(self, post):
        if post.json["id"] not in self._heard:
            self._heard.add(post.json["id"])
            self.news[post.json["channel"]].put(post.json["text"])
        return 204

    def say(self, channel, user, text, mentions=()):
        message = {
            "id": next(self._ids),
            "channel": channel,
            "user": user,
            "text": text,
            "mentions": mentions,
        }
        while True:
            self._sent.requests = set()  # A retry has the same key, so it counts once.
            response = self.bot.test_client().post("/command", json=message)
            assert len(self._sent.requests) <= 2
            if response.status_code == 200:
                return response.json["text"]
            time.sleep(0.3)

    def play(self, channel):
        """Play a game of two users with the same name, and return the lines that were announced."""
        first, second = ({"id": f"{number}-{channel}", "name": "Anna"} for number in (1, 2))
        self.say(channel, first, "new @Anna", [second])
        heard = [self.news[channel].get(timeout=TIMEOUT_SECONDS)]
        while turn := re.fullmatch(r"Round \d+: your turn, (.*)\.", heard[-1]):
            user = {"Anna": first, "Anna (2)": second}[turn[1]]
            category = re.search(r"'(\w+)'", self.say(channel, user, "roll"))[1]
            assert self.say(channel, user, f"score {category}") == "Written."
            self.turns_played += 1
            heard += self.news[channel].get(timeout=TIMEOUT_SECONDS).splitlines()
        return heard


def test_every_turn_is_announced_in_order_through_failures_and_kills(tmp_path, new_database, monkeypatch):
    chance, failed = random.Random(1), []

    def flaky(post):
        """Fail sometimes, half the time before the bot sees the message and half after."""
        draw = chance.random()
        if draw >= 1 / 6:
            status = chat.bot.test_client().post("/webhook", data=post.body, headers=post.headers).status_code
        Webhook(app.secret).verify(post.body, post.headers)
        verified.append(post)
        if draw < 1 / 3:
            failed.append(post)
            return 500
        return status

    verified, channels = [], [str(number) for number in range(GAMES)]
    with Receiver(flaky) as hook, Receiver() as service, Site(tmp_path, new_database()) as site:
        app = App(site.api, site.database_url, hook.url)
        chat = Chat(monkeypatch, site, app, service.url)
        service.respond = chat.hear
        for channel in channels:
            assert chat.news[channel].empty()
        users = ThreadPoolExecutor(GAMES)
        games = [users.submit(chat.play, channel) for channel in channels]
        for kill in range(1, KILLS + 1):
            share = kill / (KILLS + 1)
            wait_until(lambda share=share: chat.turns_played >= share * 30 * GAMES, TIMEOUT_SECONDS)
            site.crash()
        heard = [game.result() for game in games]
        wait_until(lambda: app.operate(apps.find).waiting == 0, TIMEOUT_SECONDS)
        assert sql(site.database_url, "SELECT status, count(*) FROM games GROUP BY status") == [
            ("finished", GAMES)
        ]
        assert "You have no game" in chat.say("another channel", {"id": "1-0", "name": "Anna"}, "roll")
        turns = {
            game["external_id"]: app.get(f"/v1/games/{game['id']}/turns")["turns"]
            for game in app.get("/v1/app/games", limit=500)["games"]
        }
        assert (
            chat.bot.test_client().post("/webhook", data=b"{} ", headers=hook.posts[0].headers).status_code
            == 401
        )

    assert len(verified) == len(hook.posts)
    by_channel = defaultdict(list)
    for post in hook.posts:
        by_channel[post.json["data"]["game"]["external_id"]].append(post)
    for channel, said in zip(channels, heard, strict=True):
        names = ["Anna", "Anna (2)"]
        assert said[1::2] == [
            f"{names[turn['seat'] - 1]} wrote {turn['dice']} into {turn['category']} for {turn['points']}."
            for turn in turns[channel]
        ]
        assert said[:-1:2] == [
            f"Round {number}: your turn, {name}." for number in range(1, 16) for name in names
        ]
        assert said[-1].startswith("Game over. Winners: Anna")
        own = by_channel[channel]
        # A message may be repeated, but never after a later one, and always unchanged.
        once = [body for (_id, body), _twins in groupby((p.headers["webhook-id"], p.body) for p in own)]
        assert len(once) == len(set(once)) == 31
    print(
        f"\n{GAMES} games, {KILLS} kills: "
        f"{31 * GAMES} messages in {len(hook.posts)} attempts, {len(failed)} failed"
    )


def test_the_bot_plays_all_its_games_on_one_connection(site):
    app = App(site.api, site.database_url)
    robi = app.register("Robi")
    tables = [app.new_game(robi, {"bot": "greedy"}) for _game in range(3)]
    real_dice = app.new_game(robi, "Anna", dice_source="physical")
    command = [
        sys.executable,
        EXAMPLES / "bot.py",
        site.urls[-1].removeprefix("http://"),
        robi["id"],
        robi["token"],
    ]
    with subprocess.Popen(command, env=environment(no_proxy="*"), stderr=subprocess.PIPE, text=True) as bot:
        try:
            wait_until(lambda: all(table.read()["status"] == "finished" for table in tables), 90)
            assert real_dice.read()["players"][0]["resigned"]
            table = app.new_game("Anna", robi)
            for _round in range(15):
                table.play_turn()
                wait_until(lambda: (table.read()["turn"] or {"seat": 1})["seat"] == 1)
            assert table.read("/review")["players"][1]["mistakes"] == 0
            ok(site.api.post(f"/v1/players/{robi['id']}/token", token=app.key))
            app.new_game(robi)
            assert bot.wait(30) == 1
        finally:
            bot.kill()
        [error] = bot.stderr.read().splitlines()
        assert "This token is not valid" in error


def test_the_pytest_example_of_the_testing_guide_passes(tmp_path):
    shutil.copy(EXAMPLES / "dice_client.py", tmp_path)
    example = shutil.copy(EXAMPLES / "test_integration.py", tmp_path)
    env = environment(no_proxy="*", PATH=f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", example], cwd=tmp_path, env=env, capture_output=True
    )
    assert (done.returncode, b"1 passed" in done.stdout) == (0, True), done.stdout.decode()
