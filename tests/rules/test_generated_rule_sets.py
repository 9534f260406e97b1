"""Generated rule sets, checked against the tests' own scorer and solver."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kockapoker.documents.catalogue import serialize_ruleset
from kockapoker.documents.games import serialize_game
from kockapoker.rules import audit, sheet
from kockapoker.rules.categories import LABELS
from kockapoker.rules.definitions import build
from kockapoker.rules.scoring import SORTED_ROLLS, points, working
from kockapoker.sheets.csv import to_csv
from kockapoker.sheets.csv_reader import from_csv
from kockapoker.sheets.grid import game_grid
from kockapoker.sheets.paper import add_up
from kockapoker.sheets.pdf import to_pdf
from kockapoker.solver.advice import advise, position_of
from kockapoker.solver.distributions import Distributions, has_distributions
from kockapoker.solver.values import solve
from tests.support import plain_scorer
from tests.support.plain_scorer import UPPER
from tests.support.plain_solver import solver_for
from tests.support.rules import Table


def seeded(examples):
    return lambda test: settings(derandomize=True, deadline=None, database=None, max_examples=examples)(
        given(seed=st.integers(0, 2**32))(test)
    )


def some_runs(chance):
    return ["".join(chance.sample("123456", chance.randint(3, 5))) for _ in range(chance.randint(1, 3))]


def some_category(name, chance):
    keys = {
        "points": chance.choice(["matched", "all", chance.randint(1, 200)]),
        "plus": chance.randint(0, 100),
        **({"runs": some_runs(chance)} if "straight" in name else {}),
        **({"same_face": chance.random() < 0.7} if name in ("two_pairs", "full_house") else {}),
    }
    return {"id": name} | {
        key: value for key, value in keys.items() if name not in UPPER and chance.random() < 0.7
    }


def some_definition(chance, size, has_joker=False):
    names = [*UPPER, "five_of_a_kind"] if has_joker else []
    names += chance.sample([name for name in LABELS if name not in names], size)
    chance.shuffle(names)
    categories = [some_category(name, chance) for name in names]
    definition = {"name": "Generated", "rolls_per_turn": chance.randint(1, 3), "categories": categories}
    if (
        reachable := sum(5 * face for face, name in enumerate(UPPER, 1) if name in names)
    ) and chance.random() < 0.6:
        definition["upper_bonus"] = {"target": chance.randint(1, reachable), "points": chance.randint(1, 50)}
    if has_joker:
        definition["joker"] = {"mode": chance.choice(["forced", "free"]), "bonus": chance.choice([0, 100])}
    else:
        definition["in_order"] = chance.random() < 0.5
    return definition | {"total_aliases": chance.sample(["Gesamt", "Endsumme", "Béla"], chance.randint(0, 3))}


def check_scoring(definition, rules):
    for dice in SORTED_ROLLS:
        expected = plain_scorer.options_by_file(definition | {"in_order": False}, {}, dice)
        assert list(points(rules, dice).items()) == list(expected.items())
        assert [int(text.split()[-1]) for text in working(rules, dice).values()] == list(expected.values())
    for shown in serialize_ruleset(rules, "hu")["categories"]:
        assert points(rules, shown["example"])[shown["id"]] > 0


def check_a_game(definition, rules, chance):
    """Play a whole game with many jokers, verify it, and read its exported sheet back."""
    table = Table("Anna", "Béla", rules=rules, test=True)
    while turn := table.game.turn:
        dice = table.roll(dice=chance.choice([None, (chance.randint(1, 6),) * 5])).turn.dice
        offered = table.game.options()
        assert offered == plain_scorer.options_by_file(definition, table.game.seat(turn.seat).sheet, dice)
        table.write("five_of_a_kind" if "five_of_a_kind" in offered else chance.choice(list(offered)))
    game = json.loads(json.dumps(serialize_game(table.game)))
    audit.check(game, table.events, rules)
    grid = game_grid(table.game, chance.choice(["en", "hu"]))
    added = add_up(rules, from_csv(rules, to_csv(grid)[0]))["players"]
    assert [player["total"] for player in added] == [player["total"] for player in game["players"]]
    for alias in definition["total_aliases"]:
        renamed = replace(grid, rows=(*grid.rows[:-1], replace(grid.rows[-1], label=alias)))
        assert add_up(rules, from_csv(rules, to_csv(renamed)[0]))["players"] == added
    assert [(player["name"], player["total_is_right"]) for player in added] == [
        ("Anna", True),
        ("Béla", True),
    ]
    assert max(player["total"] for player in added) <= sheet.highest_total(rules)
    assert to_pdf(grid).startswith(b"%PDF")


@seeded(25)
def test_any_rule_set_scores_as_its_file_says_and_its_games_pass_verify(seed):
    chance = random.Random(seed)
    definition = some_definition(chance, chance.randint(1, 8), has_joker=chance.random() < 0.5)
    rules = build("generated", definition)
    check_scoring(definition, rules)
    check_a_game(definition, rules, chance)


@pytest.mark.slow
@pytest.mark.parametrize("in_order", [False, True])
@seeded(6)
def test_a_small_rule_sets_par_is_that_of_the_plain_solver(in_order, seed):
    chance = random.Random(seed)
    size = chance.randint(1, 3)
    definition = (
        some_definition(chance, size) | {"in_order": in_order} | ({"rolls_per_turn": 1} if size == 3 else {})
    )
    rules = build("generated", definition)
    check_scoring(definition, rules), check_a_game(definition, rules, chance)
    table, start = solve(rules), position_of(rules, {}, None, 0)
    par = solver_for(rules)[0](frozenset())
    assert advise(table, start)["expected_points"] == pytest.approx(par, abs=1e-6)
    if has_distributions(rules):
        chances = Distributions.solve(table).of(start)
        assert chances @ range(len(chances)) == pytest.approx(par, abs=1e-6)


@pytest.mark.slow
@seeded(6)
def test_the_last_turns_with_a_joker_are_worth_what_the_plain_solver_says(seed):
    chance = random.Random(seed)
    rules = build("generated", some_definition(chance, 2, has_joker=True))
    filled = dict.fromkeys(rules.category_ids, 1)
    for name in chance.sample(sorted(filled.keys() - {"five_of_a_kind"}), 2):
        del filled[name]
    worth = advise(solve(rules), position_of(rules, filled, None, 0))["expected_points"]
    assert worth == pytest.approx(solver_for(rules)[0](frozenset(filled.items())), abs=1e-6)
