"""The commands for rule sets: checking a file, and building the coach's tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from kockapoker.cli.arguments import Arguments, add_command, add_group
from kockapoker.play.catalogue import Catalogue
from kockapoker.rules.descriptions import description
from kockapoker.rules.rulesets import every_house_rules
from kockapoker.rules.sheet import highest_total
from kockapoker.rules.text import quoted
from kockapoker.ruleset_files import read_own_file
from kockapoker.settings import SetupError, read_settings
from kockapoker.sheets.printable_rules import unprintable_texts
from kockapoker.solver.advice import Position, advise
from kockapoker.solver.distributions import has_distributions
from kockapoker.solver.files import OddsFile
from kockapoker.solver.value_tables import ValueTables
from kockapoker.solver.values import Progress, solve


def _check(arguments: Arguments) -> None:
    """check a rule set's file, and print its boxes, its highest total and its par"""
    try:
        rules = read_own_file(arguments.file)
    except ValueError as error:
        raise SetupError(f"{error}.") from None
    print(f"{rules.name} ({rules.id}). Rounds: {len(rules.categories)}. Throws: {rules.rolls_per_turn}.")
    width = max(len(category.label) for category in rules.categories)
    for category in rules.categories:
        print(f"  {category.id:16} {category.label:{width}}  {description(category)}")
    if rules.upper_bonus:
        print(f"Upper bonus: {rules.upper_bonus} points for {rules.upper_target} or more")
    if rules.in_order:
        print("The boxes are filled from top to bottom.")
    if rules.joker:
        print(f"Joker: {rules.joker}, with a bonus of {rules.joker_bonus}")
    for text, shown in unprintable_texts(rules).items():
        print(f"The PDF's font cannot print {quoted(text)}, so it prints {quoted(shown)}.")
    print(f"Highest total: {highest_total(rules)}", flush=True)
    with _progress_bar("Par") as progress:
        par = advise(solve(rules, progress), Position(frozenset()))["expected_points"]
    print(f"Par (the expected total with perfect play): {par:.4f}")


def _build_tables(arguments: Arguments) -> None:
    """build the coach's tables ahead of their first use"""
    settings = read_settings()
    folder = settings.cache_dir
    try:
        for rules in Catalogue(None, settings.rulesets_dir).offered().values():
            with _progress_bar(rules.name) as progress:
                ValueTables(folder).build(rules, progress)
            for variant in filter(
                has_distributions, every_house_rules(rules) if arguments.house_rules else [rules]
            ):
                with _progress_bar(f"{rules.name}, odds") as progress:
                    OddsFile(folder, variant).build(progress)
    except OSError as error:
        raise SetupError(f"KOCKAPOKER_CACHE_DIR: cannot write to {folder}: {error.strerror}.") from None
    print(f"The coach's tables are in {folder}.")


@contextmanager
def _progress_bar(name: str) -> Iterator[Progress]:
    # With disable=None, tqdm shows no bar unless the output is a terminal.
    with tqdm(desc=name, total=1, bar_format="{l_bar}{bar}| {elapsed}", disable=None, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.update(done / total - bar.n)

        yield show


def add_commands(parent: Any) -> None:
    about = "also build the odds for all house rules, which take about 570 MB"
    add_command(parent, "build-tables", _build_tables).add_argument(
        "--house-rules", action="store_true", help=about
    )
    commands = add_group(parent, "rulesets", "work with the files of your own rule sets")
    add_command(commands, "check", _check).add_argument("file", metavar="FILE", type=Path)
