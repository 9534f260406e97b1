from kockapoker.play import queries
from kockapoker.play.commit import commit
from kockapoker.rules import moves, seating
from kockapoker.rules.events import Change
from tests.support.api import Table, ok
from tests.support.rulesets import verify_events


def play_with_rerolls(table, chance):
    """Play to the end, using every throw and a salt on some."""
    game = table.read()
    while turn := game["turn"]:
        if turn["rolls_left"]:
            throw = {"salt": chance.choice(["", "a:b", ' "\\ ', chance.randbytes(8).hex()])}
            if turn["dice"]:
                throw["keep"] = chance.sample(turn["dice"], chance.randrange(5))
            game = ok(table.roll(throw))
        else:
            game = ok(table.write(chance.choice(list(turn["options"]))))
    return game


def wait_for(table, kind, count=1):
    """Wait for an event, and return all so far. It only long-polls, so no request triggers the clock."""
    events = []
    while sum(event["type"] == kind for event in events) < count:
        news = table.read(f"/events?after={len(events)}&wait=30&limit=500")["events"]
        assert news, f"gave up waiting for {kind}"
        events += news
    return events


def verified(table):
    verify_events(table.read(), table.events())
    return table.read()


def rematch_of(table, **body):
    return table.as_rematch(ok(table.post("/rematch", body), 201))


def run_out_of_time(table):
    """Do what the turn clock does at the game's deadline, without waiting. The API must be in-process."""
    service = table.api.app.state.service
    game, hashes, _earlier = queries.for_change(service.db, table.id)
    act = moves.time_out if game.turn else seating.end_wait
    commit(service, game, act(Change(game, game.deadline)), hashes)
    return table.read()


def seated(api, *players, open_seats=0, **settings):
    """Return a game that these registered players have joined."""
    table = api.new_game([], open_seats=len(players) + open_seats, **settings)
    for player in players:
        ok(table.join(bearer=player["token"]), 201)
    return table


def matched(api, joined):
    """Return the game of a response from matchmaking. Moves use that seat's token by default."""
    secrets = {"tokens": {"host": joined["token"], "seats": []}, "invite_code": None}
    return Table(api, joined["game"] | secrets)


def record_of(api, player, ruleset="kockapoker"):
    """Return a player's games, wins, full sheets and unfinished games."""
    shown = ok(api.get(f"/v1/players/{player['id']}", token=player["token"]))
    stats = shown["stats"].get(ruleset, {})
    return *(stats.get(name, 0) for name in ("games", "wins", "full_sheets")), shown["unfinished"]
