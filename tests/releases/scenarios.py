"""Requests that leave one of every kind of stored thing in a server's database."""

from kockapoker.play import apps
from tests.support.api import Table, ok
from tests.support.apps import App
from tests.support.rulesets import OUR_GAME, folder_with
from tests.support.server import Server, wait_until


def server_with_own_ruleset(folder):
    return Server(folder, env={"KOCKAPOKER_RULESETS_DIR": str(folder_with(folder, ours=OUR_GAME))})


def fill(api, database_url, webhook_url):
    """Play every scenario, and return what later tests need: credentials, requests and their responses."""
    games, players, retries = play_all_kinds(api)
    games |= play_with_options(api, own_player := api.register("Zsófi"))
    family_games, seat_tokens = play_as_a_family(api, own_player)
    games |= family_games
    record = {
        "games": {name: table.created for name, table in games.items()},
        "players": players,
        "retries": retries,
        "own_ruleset_player": own_player,
        "seat_tokens": seat_tokens,
        "app": play_as_an_app(App(api, database_url, webhook_url)),
        "web_app": play_as_a_web_app(App(api, database_url)),
    }
    paths = ["/v1/games", "/v1/leaderboard", "/v1/rulesets/ours"]
    tokens = {f"/v1/players/{player['id']}": player["token"] for player in (*players, own_player)}
    paths += [table.path + part for table in games.values() for part in ("", "/events?limit=500", "/turns")]
    return record | {"reads": {path: ok(api.get(path, token=tokens.get(path))) for path in [*paths, *tokens]}}


def play_all_kinds(api):
    """Return the games by name, the players, and the moves that were sent with a key."""
    anna, bela, gone = (api.register(name, public=True) for name in ("Anna", "Béla", "Zebulon"))
    games = {
        "waiting": api.new_game(["Győző"], open_seats=2, visibility="public"),
        "playing": api.new_game(["Anna", "Béla", {"bot": "greedy"}], house_rules={"rolls_per_turn": 3}),
        "finished": api.new_game([], open_seats=3),
        "real dice": api.new_game(["Anna"], dice_source="physical", ruleset="yahtzee"),
        "timed out": api.new_game(["Anna"], turn_seconds=1, ruleset="yatzy"),
    }
    ok(games["waiting"].join(bearer=anna["token"]), 201)
    ok(games["waiting"].delete("/players/2", token=anna["token"]))

    finished = games["finished"]
    tokens = {ok(finished.join(bearer=p["token"]), 201)["seat"]: p["token"] for p in (anna, bela, gone)}
    api.delete(f"/v1/players/{gone['id']}", token=gone["token"])
    keyed = [(finished, "/turns/current/rolls", {"salt": "abc"}, anna["token"])]
    keyed += [(games["playing"], "/turns/current/rolls", body, None) for body in ({}, {"keep": []})]
    keyed += [
        (games["real dice"], "/scores", {"category": box, "dice": "44444"}, None)
        for box in ("yahtzee", "fours")
    ]
    retries = []
    for number, (table, part, body, token) in enumerate(keyed):
        request = {
            "path": table.path + part,
            "body": body,
            "token": token or table.host,
            "key": f"key {number}",
        }
        retries.append({"request": request, "answer": ok(api.post(**request))})

    ok(finished.write("chance", token=anna["token"]))
    finished.play_out(tokens)
    games["rematch"] = Table(api, finished.created | {"id": ok(finished.post("/rematch"), 201)["id"]})
    ok(games["real dice"].write("chance", "12345"))
    ok(games["real dice"].delete("/scores/3"))
    ok(games["real dice"].write("chance", "12345"))
    correction = {"category": "chance", "dice": "12346"}
    ok(api.request("PUT", f"{games['real dice'].path}/scores/3", correction, token=games["real dice"].host))
    ok(games["real dice"].delete("/scores/3"))
    games["clock"] = clocked = api.new_game(adjustable_clock=True, first_seat="random")
    for seconds in (600, 0):
        ok(api.request("PATCH", clocked.path, {"turn_seconds": seconds}, token=clocked.host))
    wait_until(lambda: games["timed out"].read()["status"] == "abandoned")
    return games, [anna, bela], retries


def play_as_an_app(app):
    """Play with an app's key. If its receiver refuses everything, all its messages stay in the outbox."""
    dora, emil = app.register("Dóra"), app.register("Emil")
    app.play_out(app.new_game(dora, emil, external_id="channel 7", metadata={"thread": "42"}))
    creation = {"path": "/v1/games", "body": {"players": [{"player_id": dora["id"]}]}, "key": "message 1"}
    created = ok(app.api.post(**creation, token=app.key), 201)
    paths = ["/v1/app/games", "/v1/app/players", "/v1/leaderboard"]
    return {
        "id": app.id,
        "key": app.key,
        "secret": app.secret,
        "messages": 30 + 1 + 1,  # These are the first game's turns and end, and the second's first turn.
        "turns_in_messages": 30,
        "creation": {"request": creation, "answer": created},
        "reads": {path: app.get(path) for path in paths},
    }


def play_with_options(api, player):
    """Return a test game, a forfeited game and two games of the operator's rule set, by name."""
    games = {
        "test": api.new_game(["Anna", {"bot": "random"}], seed="recorded"),
        "forfeit": api.new_game(win_by_forfeit=True, allow_rematch=False, visibility="public"),
        "own rule set": api.new_game(ruleset="ours"),
        "own rule set, finished": api.new_game([], open_seats=1, ruleset="ours"),
    }
    ok(games["test"].roll({"dice": "66666"})), ok(games["test"].post("/autoplay", {"turns": 2}))
    games["forfeit"].play_turn(), ok(games["forfeit"].delete("/players/1"))
    games["own rule set"].play_turn()
    ok(games["own rule set, finished"].join(bearer=player["token"]), 201)
    games["own rule set, finished"].play_out({1: player["token"]})
    return games


def play_as_a_family(api, private_player):
    """Return games with a claimed win, a declined rematch and changes at the table, and two seats' tokens."""
    won = api.new_game(["Anna"], open_seats=1)
    ok(won.join(bearer=private_player["token"]), 201)
    won.play_turn(), won.play_turn(private_player["token"])
    ok(won.delete("/players/1")), ok(won.delete("/players/2", token=private_player["token"]))
    declined = won.as_rematch(ok(won.post("/rematch"), 201))
    ok(declined.delete("/players/2", token=private_player["token"]))

    family = api.new_game(["Ana", "Béla"], dice_source="physical", seat_recovery=True)
    ok(family.write("full_house", points=25)), ok(family.rename(1, "Anna"))
    tokens = {
        "recovered": ok(family.recover(2, family.seats[0]))["token"],
        "latecomer": ok(family.add_latecomer("Cili"), 201)["token"],
    }
    return {"claimed win": won, "declined rematch": declined, "family": family}, tokens


def play_as_a_web_app(app):
    """Log users in, play a test game and a forfeit, leave a user waiting for a match, and rotate the key."""
    sessions = {name: app.log_in(name, name=name) for name in ("Flóra", "Gergő", "Hanna")}
    flora, gergo, hanna = (session["token"] for session in sessions.values())
    revoked = app.log_in("Flóra")
    app.api.delete(f"/v1/players/{revoked['player_id']}/sessions/{revoked['id']}", token=app.key)

    test_game = app.new_game({"external_id": "Flóra"}, {"bot": "greedy"}, seed="app", rated=True)
    ok(test_game.post("/autoplay", token=app.key))
    ok(app.api.post("/v1/matchmaking", token=flora), 201)
    matched = ok(app.api.post("/v1/matchmaking", token=gergo), 201)
    ok(app.api.delete(f"/v1/games/{matched['game']['id']}/players/{matched['seat']}", token=gergo))
    search = {"pool": "evening", "wait_seconds": 3600}
    waiting = ok(app.api.post("/v1/matchmaking", search, token=hanna), 201)

    paths = [
        "/v1/app/games",
        "/v1/app/players",
        "/v1/leaderboard",
        f"/v1/players/{revoked['player_id']}/sessions",
    ]
    return {
        "old_key": app.key,
        "key": app.operate(apps.rotate_key, overlap_seconds=24 * 3600),
        "sessions": sessions,
        "revoked_session": revoked,
        "search": search,
        "waiting_game_id": waiting["game"]["id"],
        "reads": {path: app.get(path) for path in paths},
    }
