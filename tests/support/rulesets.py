"""The shipped rule sets by name, and an operator's own."""

from kockapoker.rules import audit
from kockapoker.rules.rulesets import with_house_rules
from kockapoker.ruleset_files import SHIPPED

KOCKAPOKER, YATZY, YAHTZEE = (SHIPPED[name] for name in ("kockapoker", "yatzy", "yahtzee"))

OUR_GAME = """\
name = {en = "Our game", hu = "A mi játékunk"}
rolls_per_turn = 2
house_rules = true
categories = [
  {id = "full_house", plus = 20, aliases = ["Kåk"]},
  {id = "sixes"},
  {id = "five_of_a_kind", points = 60, label = "Póker"},
  {id = "chance", label = {hu = "Vegyes"}},
]
"""


def rules_for(ruleset, house_rules=None):
    return with_house_rules(SHIPPED[ruleset], house_rules)


def verify_events(shown, events):
    audit.check(shown, events, SHIPPED[shown["ruleset"]])


def folder_with(parent, **files):
    """Return a folder that has these rule sets' files, and no others."""
    folder = parent / "rulesets"
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        path.unlink()
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text, "utf-8")
    return folder
