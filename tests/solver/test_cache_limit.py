"""Requests cannot fill the disk with tables. Sparse files stand in for large ones."""

import pytest

from kockapoker.language import translate
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.rulesets import every_house_rules
from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.distributions import has_distributions, row_starts
from kockapoker.solver.files import OddsFile
from kockapoker.solver.value_tables import ValueTables

STANDARD = SHIPPED["kockapoker_nine"]
VARIANT = every_house_rules(STANDARD)[0]


def occupy(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.mark.parametrize("suffix", [".odds", ".table", ".draft"])
@pytest.mark.parametrize(("rules", "limit"), [(STANDARD, 1000), (VARIANT, 640)], ids=["standard", "house"])
def test_a_request_builds_no_table_past_the_limit(tmp_path, caplog, suffix, rules, limit):
    occupy(tmp_path / f"other{suffix}", limit * 10**6 - 1000)
    with pytest.raises(Unavailable) as refused:
        ValueTables(tmp_path).distributions(rules)
    assert "size limit" in translate(refused.value.detail, "en")
    assert "build-tables" in caplog.text
    assert {path.name for path in tmp_path.iterdir()} <= {f"other{suffix}", "builder.lock"}


def test_house_rules_leave_room_for_the_standard_rules(tmp_path):
    occupy(tmp_path / "other.odds", 640 * 10**6)
    assert [OddsFile(tmp_path, rules).fits_in_folder() for rules in (STANDARD, VARIANT)] == [True, False]


def test_the_operator_may_build_past_the_limit_and_requests_use_the_table(tmp_path):
    occupy(tmp_path / "other.odds", 10**9)
    OddsFile(tmp_path, VARIANT).build()
    assert ValueTables(tmp_path).distributions(VARIANT).table.rules is VARIANT


def test_the_odds_of_every_shipped_rule_set_fit_with_all_house_rules(tmp_path):
    occupy(tmp_path / "yatzy-and-yahtzee.table", 24 * 2**20)
    for standard in filter(has_distributions, SHIPPED.values()):
        for rules in every_house_rules(standard):
            file = OddsFile(tmp_path, rules)
            assert file.fits_in_folder()
            occupy(file.path, 8 * row_starts(rules)[-1])
