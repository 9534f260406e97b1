import sys

import pytest

from kockapoker import cli
from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.files import OddsFile, ValueTableFile
from kockapoker.solver.value_tables import ValueTables
from tests.support.database import command, said
from tests.support.rulesets import KOCKAPOKER


def build(tmp_path, folder):
    return command(f"sqlite:///{tmp_path}/games.db", "build-tables", KOCKAPOKER_CACHE_DIR=str(folder))


@pytest.mark.slow
def test_build_tables_leaves_every_large_table_ready_and_needs_no_database(tmp_path, cache_dir):
    assert said(build(tmp_path, cache_dir)) == f"The coach's tables are in {cache_dir}."
    assert all(ValueTableFile(cache_dir, SHIPPED[name]).read() for name in ("yatzy", "yahtzee"))
    assert OddsFile(cache_dir, KOCKAPOKER).numbers() is not None
    assert list(tmp_path.iterdir()) == []


def test_build_tables_names_a_folder_that_it_cannot_write_to(tmp_path):
    (tmp_path / "file").touch()
    done = build(tmp_path, tmp_path / "file/cache")
    line = f"kockapoker: KOCKAPOKER_CACHE_DIR: cannot write to {tmp_path}/file/cache: Not a directory."
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, line)


def test_build_tables_asks_for_the_odds_of_all_house_rules_and_draws_no_bar_into_a_log(monkeypatch, capsys):
    built = []
    monkeypatch.setattr(ValueTables, "build", lambda *arguments: None)
    # Building them all takes minutes.
    monkeypatch.setattr(OddsFile, "build", lambda file, progress: built.append(file.path))
    monkeypatch.setattr(sys, "argv", ["kockapoker", "build-tables", "--house-rules"])
    cli.main()
    assert (len(set(built)), capsys.readouterr().err) == (12 + 12 + 3 + 1, "")
