import random

import pytest

from kockapoker.language import translate
from kockapoker.rules.errors import InvalidInput
from kockapoker.rules.rulesets import HouseRules
from kockapoker.rules.sheet import bonuses
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.paper import Column, add_up
from tests.support.rules import Table
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for

SIXTY_THREE = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18}
EXTRA = "extra_five_of_a_kind"


def player(name="Anna", bonuses=None, **sheet):
    return Column(name, sheet, bonuses or {})


def errors(rules, *players):
    try:
        add_up(rules, players)
    except InvalidInput as refused:
        return {path: reason for path, (reason,) in refused.errors.items()}
    return {}


def test_a_half_filled_sheet_has_totals_and_ranks_but_no_winner():
    response = add_up(KOCKAPOKER, [player(chance=20, twos=4), player("Béla", full_house=25)])
    anna, bela = response["players"]
    assert (response["ruleset"], response["winners"]) == ("kockapoker", [])
    assert anna["sheet"] == {**dict.fromkeys(KOCKAPOKER.category_ids), "twos": 4, "chance": 20}
    assert tuple(anna["sheet"]) == KOCKAPOKER.category_ids
    assert (anna["bonuses"], anna["total"], anna["rank"], bela["rank"]) == ({}, 24, 2, 1)


def test_everyone_ranked_first_wins_once_every_category_is_filled():
    zeros = dict.fromkeys(KOCKAPOKER.category_ids, 0)
    players = [player(name, **{**zeros, "chance": n}) for name, n in [("A", 9), ("B", 5), ("C", 9)]]
    assert add_up(KOCKAPOKER, players)["winners"] == [1, 3]
    del players[1].sheet["ones"]
    assert add_up(KOCKAPOKER, players)["winners"] == []


def test_every_error_is_reported_with_its_player_its_category_and_what_is_possible():
    assert errors(KOCKAPOKER, player(twos=7, ones=1), player("Béla", chance=0, full_house=-25)) == {
        "players.0.sheet.twos": "Anna: No throw scores 7 in Twos (twos). "
        "The possible points are: 0, 2, 4, 6, 8, 10.",
        "players.1.sheet.chance": "Béla: No throw scores 0 in Chance (chance). "
        "The possible points are: 5–30.",
        "players.1.sheet.full_house": "Béla: No throw scores -25 in Full house (full_house). "
        "The possible points are: 0, 25.",
    }


def test_an_error_is_translated_but_the_name_in_it_is_not():
    (reason,) = errors(KOCKAPOKER, player("Date", twos=7)).values()
    assert translate(reason, "hu").startswith("Date: ")
    assert "Ezek lehetségesek: 0, 2, 4" in translate(reason, "hu")


def test_what_is_possible_follows_the_rules_in_force():
    assert errors(KOCKAPOKER, player(two_pairs=24))
    assert not errors(rules_for("kockapoker", HouseRules(2, four_as_two_pairs=True)), player(two_pairs=24))
    assert (
        "The possible points are: 0, 5–30."
        in errors(YAHTZEE, player(three_of_a_kind=3))["players.0.sheet.three_of_a_kind"]
    )


def test_the_upper_bonus_is_calculated_and_a_wrong_one_is_refused():
    for brought in ({}, {"upper": 50}):
        assert add_up(YATZY, [player(bonuses=brought, **SIXTY_THREE)])["players"][0]["total"] == 113
    assert (
        "is 50, not 35"
        in errors(YATZY, player(bonuses={"upper": 35}, **SIXTY_THREE))["players.0.bonuses.upper"]
    )
    assert "is 0, not 50" in errors(YATZY, player(bonuses={"upper": 50}, ones=3))["players.0.bonuses.upper"]


@pytest.mark.parametrize(("rules", "bonus"), [(KOCKAPOKER, "upper"), (YATZY, EXTRA), (YAHTZEE, "luck")])
def test_a_bonus_that_the_rule_set_lacks_is_refused(rules, bonus):
    assert list(errors(rules, player(bonuses={bonus: 0}))) == [f"players.0.bonuses.{bonus}"]


@pytest.mark.parametrize(
    ("sheet", "most"),
    [
        ({"fours": 20}, 0),
        ({"five_of_a_kind": 0, "fours": 20}, 0),
        ({"five_of_a_kind": 50}, 0),
        ({"five_of_a_kind": 50, "fours": 20}, 100),
        pytest.param({"five_of_a_kind": 50, "fours": 16, "chance": 21}, 0, id="no box holds five equal dice"),
        pytest.param({"five_of_a_kind": 50, "chance": 20}, 0, id="the joker was due in fours"),
        ({"five_of_a_kind": 50, "fours": 8, "chance": 20, "large_straight": 40}, 200),
    ],
)
def test_each_extra_yahtzee_needs_the_50_and_a_category_that_it_could_have_gone_into(sheet, most):
    added = add_up(YAHTZEE, [player(bonuses={EXTRA: most}, **sheet)])["players"][0]
    assert added["total"] == sum(sheet.values()) + most
    for wrong in (most + 100, 50, -100):
        assert list(errors(YAHTZEE, player(bonuses={EXTRA: wrong}, **sheet))) == [
            f"players.0.bonuses.{EXTRA}"
        ]


@pytest.mark.parametrize("rules", [KOCKAPOKER, YATZY, YAHTZEE], ids=lambda rules: rules.id)
def test_a_sheet_that_was_really_played_is_accepted_after_every_turn(rules):
    chance = random.Random(1)
    for _ in range(40):
        table = Table("Anna", rules=rules, real_dice=True)
        while table.game.turn:
            equal, mixed = [chance.randint(1, 6)] * 5, chance.choices(range(1, 7), k=5)
            offered = table.roll(dice=tuple(chance.choice([equal, equal, mixed]))).options()
            seat = table.write(chance.choice(list(offered))).seat(1)
            brought = bonuses(rules, seat.sheet, seat.joker_points)
            response = add_up(rules, [player(bonuses=brought, **seat.sheet)])
            assert response["players"][0]["total"] == table.game.total(seat)
            assert response["winners"] == table.game.winners()


def test_an_empty_file_is_refused_as_no_sheet():
    with pytest.raises(InvalidInput, match="neither JSON nor a score sheet"):
        from_csv(KOCKAPOKER, b"")
