"""Swiss rounds and a ladder for an app's users. It needs httpx, dice_client.py, DICE_URL and DICE_KEY.

    python tournament.py swiss NAME ROUNDS USER_ID…
    python tournament.py ladder POOL

It stores nothing. If it is stopped, the same command carries on.
"""

import os
import sys
from collections import defaultdict

from dice_client import ApiError, Client

SETTINGS = {
    "turn_seconds": int(os.environ.get("TURN_SECONDS", 60)),
    "grace_seconds": int(os.environ.get("GRACE_SECONDS", 300)),
    "win_by_forfeit": True,
    "allow_rematch": False,
    "rated": True,
}
BYE = None
SUSPICIOUS_MISTAKES = 1  # Expected points lost in an average game

dice = Client(os.environ["DICE_URL"], os.environ["DICE_KEY"])


def results(game):
    """Return each user's points: 1 for a win, a half for a tie, and 0 in an abandoned game."""
    winners = game["winners"]
    return {p["external_id"]: 1 / len(winners) if p["seat"] in winners else 0 for p in game["players"]}


def pair(ranked, met):
    """Pair each user with the next one whom they have not met. Return None if that is impossible."""
    if not ranked:
        return []
    first, *rest = ranked
    for other in rest:
        if other not in met[first] and (pairs := pair([u for u in rest if u != other], met)) is not None:
            return [(first, other), *pairs]
    return None


def play_round(name, number, pairs):
    """Create the games that don't exist yet, and return the round's games once they are over."""

    def games():
        # A user can give a matched game any `external_id`, as its pool. Only the key can set `metadata`.
        listed = dice.items("app/games", external_id=name, limit=500)
        return [game for game in listed if game["metadata"].get("round") == str(number)]

    seated = {user for game in games() for user in results(game)}
    for users in pairs:
        if BYE not in users and seated.isdisjoint(users):
            own = {"external_id": name, "metadata": {"round": str(number)}}
            dice.post("games", {"players": [{"external_id": user} for user in users], **own, **SETTINGS})
    for game in games():
        for _message in dice.follow(game["id"], game["version"]):
            pass
    return games()


def mistakes(games):
    """Return the expected points that each user lost in each game in which they filled their sheet."""
    lost = defaultdict(list)
    for game in (game for game in games if game["status"] == "finished"):
        users = {player["seat"]: player["external_id"] for player in game["players"]}
        for review in dice.get(f"games/{game['id']}/review")["players"]:
            lost[users[review["seat"]]].append(review["mistakes"])
    return lost


def swiss(name, rounds, *users):
    points, met, withdrawn, games = dict.fromkeys(users, 0), defaultdict(set), set(), []

    def standings():
        """Rank the users by their points, and then by their opponents' points."""
        return sorted(points, key=lambda u: (-points[u], -sum(points.get(other, 0) for other in met[u])))

    for number in range(1, int(rounds) + 1):
        ranked = [user for user in standings() if user not in withdrawn]
        if len(ranked) < 2 or not (pairs := pair(ranked + [BYE] * (len(ranked) % 2), met)):
            break
        for first, second in pairs:
            met[first].add(second)
            met[second].add(first)
        played = play_round(name, number, pairs)
        games += played
        won = {user: share for game in played for user, share in results(game).items()}
        # Whoever has not stayed is withdrawn, or each later opponent would have to wait for the clock.
        finished = [game for game in played if game["status"] == "finished"]
        stayed = {p["external_id"] for game in finished for p in game["players"] if not p["resigned"]}
        for user in ranked:
            points[user] += 1 if (user, BYE) in pairs else won.get(user, 0)
            if user not in stayed and (user, BYE) not in pairs:
                withdrawn.add(user)
    for user in standings():
        print(f"{points[user]:4g}  {user}{' (withdrawn)' * (user in withdrawn)}")
    for user, lost in mistakes(games).items():
        if user and len(lost) >= 2 and sum(lost) / len(lost) < SUSPICIOUS_MISTAKES:
            print(f"{user} played like the coach in {len(lost)} games.")


def ladder(pool):
    """Print Elo ratings from the pool's matches. Users choose a match's settings, so those are checked."""
    ratings = defaultdict(lambda: 1500)
    games = dice.items("app/games", external_id=pool, status="finished", limit=500)
    for game in sorted(games, key=lambda game: game["updated_at"]):
        won = results(game)  # A bot and an erased user have no `external_id`.
        if game["rated"] and game["ruleset"] == "kockapoker" and len(won) == 2 and None not in won:
            first, second = won
            change = 32 * (won[first] - 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / 400)))
            ratings[first] += change
            ratings[second] -= change
    for user in sorted(ratings, key=ratings.get, reverse=True):
        print(f"{ratings[user]:4.0f}  {user}")


try:
    match sys.argv[1:]:
        case ["swiss", name, rounds, *users] if rounds.isdecimal() and len(users) >= 2:
            swiss(name, rounds, *users)
        case ["ladder", pool]:
            ladder(pool)
        case _:
            sys.exit(__doc__)
except ApiError as error:
    sys.exit(str(error))
