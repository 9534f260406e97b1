"""Concurrent requests through two processes."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from tests.support.api import ok
from tests.support.database import sql, writers_held
from tests.support.rulesets import verify_events
from tests.support.server import wait_until

pytestmark = pytest.mark.slow

RACERS = 20
_GATHERING_SECONDS = 0.5


def race(site, requests):
    """Call each function with a client, blocking saves until all have had time to read the same game."""
    with ThreadPoolExecutor(len(requests)) as pool:
        with writers_held(site.database_url):
            sent = [pool.submit(request, site.apis[n % 2]) for n, request in enumerate(requests)]
            time.sleep(_GATHERING_SECONDS)
        return [each.result() for each in sent]


def race_at(site, table, request):
    return race(site, [lambda api, n=n: request(table.through(api), n) for n in range(RACERS)])


def outcomes(responses):
    return Counter(
        response.json()["code"] if response.is_error else response.status_code for response in responses
    )


def winner(responses):
    [won] = [response.json() for response in responses if response.is_success]
    return won


def history(table):
    """Return the types of the game's events, after checking that they have no gaps."""
    events = table.events()
    assert [event["seq"] for event in events] == list(range(1, table.read()["version"] + 1))
    return [event["type"] for event in events]


def test_one_of_many_joins_gets_the_last_seat(site):
    table = site.api.new_game(["Anna"], open_seats=1)
    responses = race_at(site, table, lambda table, n: table.join(f"Guest {n}"))
    assert outcomes(responses) == {201: 1, "game_full": RACERS - 1}
    assert history(table) == ["created", "joined", "started"]
    assert table.read() == winner(responses)["game"]
    table.play_turn()
    ok(table.roll(token=winner(responses)["token"]))


def test_racing_joins_each_get_a_seat_of_their_own(site):
    table = site.api.new_game([], open_seats=RACERS)
    responses = race_at(site, table, lambda table, n: table.join(f"Guest {n}"))
    seated = {ok(response, 201)["seat"]: f"Guest {n}" for n, response in enumerate(responses)}
    assert seated == {player["seat"]: player["name"] for player in table.read()["players"]}
    assert history(table) == ["created", *["joined"] * RACERS, "started"]


def test_a_join_sent_many_times_with_its_token_takes_one_seat(site):
    table = site.api.new_game(["Anna"], open_seats=3)
    responses = race_at(site, table, lambda table, n: table.join("Béla", token="b" * 40))
    assert outcomes(responses) == {201: 1, 200: RACERS - 1}
    assert history(table) == ["created", "joined"]


def test_one_of_many_first_rolls_is_made(site):
    table = site.api.new_game()
    responses = race_at(site, table, lambda table, n: table.roll({"salt": str(n)}))
    assert outcomes(responses) == {200: 1, "keep_required": RACERS - 1}
    assert table.read() == winner(responses)
    assert history(table) == ["created", "started", "rolled"]


def test_one_of_many_rerolls_is_made(site):
    table = site.api.new_game()
    ok(table.roll())
    responses = race_at(site, table, lambda table, n: table.roll({"keep": [], "salt": str(n)}))
    assert outcomes(responses) == {200: 1, "no_rolls_left": RACERS - 1}
    assert table.read() == winner(responses)
    assert history(table) == ["created", "started", "rolled", "rolled"]


def test_one_of_many_writes_is_made_and_the_bot_moves_once(site):
    table = site.api.new_game(["Anna", {"bot": "greedy"}])
    categories = list(ok(table.roll())["turn"]["options"])
    responses = race_at(site, table, lambda table, n: table.write(categories[n % len(categories)]))
    assert outcomes(responses) == {200: 1, "not_rolled": RACERS - 1}
    assert table.read() == winner(responses)
    assert history(table) == ["created", "started", "rolled", "scored", "rolled", "scored"]


def test_concurrent_requests_with_one_key_all_get_the_first_response(site):
    # With three rolls, the rules would allow a second one.
    table = site.api.new_game(house_rules={"rolls_per_turn": 3})
    ok(table.roll())
    responses = race_at(site, table, lambda table, n: table.roll({"keep": []}, key="again"))
    assert [ok(response) for response in responses] == [table.read()] * RACERS
    assert sum("Idempotency-Replayed" in response.headers for response in responses) == RACERS - 1
    assert history(table) == ["created", "started", "rolled", "rolled"]


def test_one_key_on_different_moves_makes_one_of_them(site):
    table = site.api.new_game(house_rules={"rolls_per_turn": 3})
    ok(table.roll())
    responses = race_at(site, table, lambda table, n: table.roll({"keep": [], "salt": str(n)}, key="again"))
    assert outcomes(responses) == {200: 1, "idempotency_key_reused": RACERS - 1}
    assert history(table) == ["created", "started", "rolled", "rolled"]


def test_one_of_many_moves_on_one_version_is_made(site):
    table = site.api.new_game(house_rules={"rolls_per_turn": 3})
    version = {"If-Match": table.roll().headers["ETag"]}
    responses = race_at(site, table, lambda table, n: table.roll({"keep": []}, headers=version))
    assert outcomes(responses) == {200: 1, "stale_version": RACERS - 1}
    assert history(table) == ["created", "started", "rolled", "rolled"]


def test_racing_rematches_make_one_game(site):
    table = site.api.new_game(["Anna"])
    table.play_out()
    [(before,)] = sql(site.database_url, "SELECT count(*) FROM games")
    responses = race_at(site, table, lambda table, n: table.post("/rematch"))
    assert outcomes(responses) == {201: 1, 200: RACERS - 1}
    assert {response.json()["id"] for response in responses} == {table.read()["rematch_id"]}
    assert history(table)[-2:] == ["finished", "rematched"]
    assert sql(site.database_url, "SELECT count(*) FROM games") == [(before + 1,)]


def test_a_turn_is_ended_by_its_player_or_by_one_clock(site):
    tables = []
    for _table in range(6):
        tables.append(site.api.new_game(turn_seconds=2))
        deadline = ok(tables[-1].roll())["turn"]["deadline"]
    with ThreadPoolExecutor(4) as pool, writers_held(site.database_url):
        # Both clocks are waiting to save the first game's timeout when the moves start. Two games get no
        # move.
        time.sleep(max(0, datetime.fromisoformat(deadline).timestamp() + 0.3 - time.time()))
        sent = [
            pool.submit(table.through(site.apis[n % 2]).write, "chance", token=table.seats[0])
            for n, table in enumerate(tables[:4])
        ]
        time.sleep(_GATHERING_SECONDS)
    responses = [each.result() for each in sent]
    assert set(outcomes(responses)) <= {200, "not_your_turn"}
    for table, moved in zip(
        tables, [*(response.is_success for response in responses), False, False], strict=True
    ):
        wait_until(lambda table=table: table.read()["turn"]["number"] > 1)
        shown, events = ok(table.delete()), table.events()
        verify_events(shown, events)
        first_turn = [event["type"] for event in events if event.get("turn") == 1]
        assert first_turn == (["rolled", "scored"] if moved else ["rolled", "timed_out", "scored"])


def _erasing(player):
    return lambda api: api.delete(f"/v1/players/{player['id']}", token=player["token"])


def _check_erased(site, player):
    stored = sql(site.database_url, "SELECT state FROM games UNION ALL SELECT body FROM events")
    assert [text for (text,) in stored if player["id"] in text or player["name"] in text] == []
    assert site.api.get(f"/v1/players/{player['id']}").status_code == 404


@pytest.mark.parametrize("place", [0, 10])
def test_erasure_against_joining_leaves_the_name_nowhere(site, place):
    player = site.api.register("Zsófia")
    tables = [site.api.new_game(["Anna"], open_seats=1 + n % 2) for n in range(10)]
    requests = [lambda api, table=table: table.through(api).join(bearer=player["token"]) for table in tables]
    requests.insert(place, _erasing(player))
    responses = race(site, requests)
    assert responses.pop(place).status_code == 204
    assert set(outcomes(responses)) <= {201, "token_invalid"}
    _check_erased(site, player)
    for table, response in zip(tables, responses, strict=True):
        assert history(table)[-1] == ("erased" if response.is_success else "created")


def test_erasure_against_moves_leaves_valid_games_that_continue(site):
    player = site.api.register("Zsombor")
    tables = [site.api.new_game(["Anna"], open_seats=1) for _table in range(6)]
    for table in tables:
        ok(table.join(bearer=player["token"]), 201)
        table.play_turn()
    moves = [lambda api, table=table: table.through(api).roll(token=player["token"]) for table in tables]
    responses = race(site, [_erasing(player), _erasing(player), *moves])
    assert 204 in outcomes(responses[:2]).keys() <= {204, "not_found"}
    assert set(outcomes(responses[2:])) <= {200, "token_invalid", "not_allowed"}
    _check_erased(site, player)
    for table, response in zip(tables, responses[2:], strict=True):
        assert history(table)[5:] == ["rolled"] * response.is_success + ["resigned", "erased"]
        table.play_turn()
        verify_events(ok(table.delete()), table.events())


def test_games_of_the_same_players_that_finish_at_once_all_count(site):
    players = [site.api.register(name, public=True) for name in ("Anna", "Béla")]
    tables, last_moves = [site.api.new_game([], open_seats=2) for _table in range(2)], []
    for table, order in zip(tables, (players, players[::-1]), strict=True):
        tokens = [player["token"] for player in order]
        for token in tokens:
            ok(table.join(bearer=token), 201)
        for turn in range(29):
            table.play_turn(tokens[turn % 2])
        [category] = ok(table.roll(token=tokens[1]))["turn"]["options"]
        last_moves.append(
            lambda api, t=table, category=category, by=tokens[1]: t.through(api).write(category, token=by)
        )

    seats = [seat for response in race(site, last_moves) for seat in ok(response)["players"]]

    entries = ok(site.api.get("/v1/leaderboard?limit=500"))["entries"]
    for player in players:
        own = [seat for seat in seats if seat["player_id"] == player["id"]]
        totals, wins = [seat["total"] for seat in own], sum(seat["rank"] == 1 for seat in own)
        stats = ok(site.api.get(f"/v1/players/{player['id']}"))["stats"]["kockapoker"]
        assert stats == {
            "games": 2,
            "wins": wins,
            "full_sheets": 2,
            "best": max(totals),
            "mean": sum(totals) / 2,
        }
        assert [entry["total"] for entry in entries if entry["player_id"] == player["id"]] == [max(totals)]
