from kockapoker.rules import audit
from tests.support.api import Table, ok


def play_with_rerolls(table, chance):
    """To the end, with every throw used, and a salt on some."""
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
    """The events up to then. It asks with long polls alone, so no request prompts the clock."""
    events = []
    while sum(event["type"] == kind for event in events) < count:
        news = table.read(f"/events?after={len(events)}&wait=30&limit=500")["events"]
        assert news, f"gave up waiting for {kind}"
        events += news
    return events


def verified(table):
    audit.check(table.read(), table.events())
    return table.read()


def rematch_of(table, **body):
    return Table(table.api, table.created | ok(table.post("/rematch", body), 201))
