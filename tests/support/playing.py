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
    return Table(table.api, table.created | ok(table.post("/rematch", body), 201))
