import hashlib
import hmac
import json
from collections import Counter

from kockapoker.rules import fair
from kockapoker.rules.dice import HOLD_NONE
from kockapoker.rules.turns import turns_of
from tests.support.rules import SEED, Table
from tests.support.rulesets import YATZY


def by_the_formula(turn, roll, salt):
    number = int(hmac.new(bytes(range(32)), f"{turn}:{roll}:{salt}".encode(), hashlib.sha256).hexdigest(), 16)
    dice = []
    for _ in range(5):
        number, rest = divmod(number, 6)
        dice.append(rest + 1)
    return dice


def test_the_commitment_is_the_hash_of_the_seeds_bytes():
    assert Table("Anna").events[0]["commitment"] == hashlib.sha256(bytes(range(32))).hexdigest()


def test_every_roll_of_a_game_follows_from_the_seed():
    table = Table("Anna", "Béla", rules=YATZY)
    while table.game.turn:
        table.roll()
        table.roll(hold=(True, False, False, True, False), salt=f"a:b {table.game.version}")
        table.roll(keep=table.game.turn.dice[:1])
        table.write(next(iter(table.game.options())))
    turns = turns_of(table.events, table.game.rules)
    assert [len(turn.rolls) for turn in turns] == [3] * 30
    for turn in turns:
        lying = [None] * 5
        for number, roll in enumerate(turn.rolls, 1):
            rolled = by_the_formula(turn.number, number, roll.salt)
            lying = [old if held else new for old, new, held in zip(lying, rolled, roll.hold, strict=True)]
            assert list(roll.dice) == lying


def test_a_salt_changes_the_roll():
    assert len({Table("Anna").roll(salt=salt).turn.dice for salt in ("", "a", "b")}) == 3


def test_every_face_is_equally_frequent_in_every_position():
    rolls = [fair.roll(SEED, turn, 1, "", None, HOLD_NONE) for turn in range(1, 6001)]
    counts = Counter((place, face) for dice in rolls for place, face in enumerate(dice))
    assert len(counts) == 30
    # Fair dice exceed 52.6 once in a thousand tries (chi-squared, 25 degrees of freedom).
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 52.6


def test_the_seed_is_in_no_event_and_no_printed_game():
    table = Table("Anna")
    table.play_out()
    assert SEED not in json.dumps(table.events) + repr(table.game)
