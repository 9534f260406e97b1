"""The rule sets that a server knows: the shipped ones, the operator's files, and the recorded definitions.

An id keeps its meaning in a database, so a recorded definition wins over the other two.
"""

import threading
from collections.abc import Mapping
from contextlib import suppress

from kockapoker.rules import definitions
from kockapoker.rules.errors import InvalidInput, Unavailable
from kockapoker.rules.rulesets import RuleSet, with_house_rules
from kockapoker.rules.scoring import scores_alike
from kockapoker.rules.text import _
from kockapoker.ruleset_files import SHIPPED, find_in, from_json, unknown_ruleset
from kockapoker.settings import SetupError
from kockapoker.store import recorded_rulesets
from kockapoker.store.db.database import Database, Write

_LOOKUP_WAIT_SECONDS = 0.5


class Catalogue:
    def __init__(self, db: Database | None, own_definitions: Mapping[str, str]) -> None:
        """Serve the shipped rule sets and these, which are JSON by id. A scoring endpoint has no database."""
        self._db = db
        self._files = SHIPPED | {
            key: from_json(key, definition) for key, definition in own_definitions.items()
        }
        self._looking_up = threading.Lock()

    def offered(self) -> Mapping[str, RuleSet]:
        """Return the rule sets with which a game can be created, starting with the default."""
        recorded = recorded_rulesets.known(self._db) if self._db else {}
        return {key: recorded.get(key, rules) for key, rules in self._files.items()}

    def find(self, typed: str) -> RuleSet:
        """Return the rule set that a request names, which may be only recorded, or raise InvalidValue."""
        recorded = recorded_rulesets.known(self._db) if self._db else {}
        rules = (
            recorded.get(typed)
            or self._files.get(typed)
            or find_in(self.offered(), typed)
            or self._look_up(typed)
        )
        if rules is None:
            raise unknown_ruleset(self._files, typed)
        return rules

    def for_new_game(self, rules: RuleSet) -> tuple[RuleSet, list[Write]]:
        """Return the rules that a new game gets, and the write that records them if it is their first."""
        if rules.id not in self._files:
            reason = _(
                "{rules} is no longer offered on this server. Choose another rule set.", rules=rules.name
            )
            raise InvalidInput("ruleset", reason)
        if rules.is_shipped or self._db is None:
            return rules, []
        if recorded := recorded_rulesets.find(self._db, rules.id):
            return with_house_rules(recorded, None if rules.is_standard else rules.house_rules), []
        return rules, [recorded_rulesets.record_write(rules)]

    def load_recorded(self) -> None:
        """Read the recorded definitions, unless the database is away. Games also load them as needed."""
        with suppress(Unavailable):
            if self._db:
                recorded_rulesets.read_all(self._db)

    def _look_up(self, ruleset_id: str) -> RuleSet | None:
        """Look for a definition that another instance has recorded.

        One thread looks at a time, so that a hung database cannot take all the threads that score dice.
        """
        if not (
            self._db
            and definitions.ID.fullmatch(ruleset_id)
            and self._looking_up.acquire(timeout=_LOOKUP_WAIT_SECONDS)
        ):
            return None
        try:
            return recorded_rulesets.find(self._db, ruleset_id)
        except Unavailable:
            return None
        finally:
            self._looking_up.release()


def check_against_recorded(db: Database, own_definitions: Mapping[str, str]) -> None:
    """Raise SetupError if a file scores differently from its recorded definition. Record any new labels."""
    recorded = recorded_rulesets.read_all(db)
    from_files = [
        from_json(key, own_definitions[key]) for key in sorted(own_definitions.keys() & recorded.keys())
    ]
    for rules in from_files:
        if not scores_alike(rules, recorded[rules.id]):
            raise SetupError(
                f"KOCKAPOKER_RULESETS_DIR: {rules.id}.toml differs in its scoring, throws or order of "
                "categories from the rule set that games were played with. Use a new id: rename the file."
            )
    for rules in from_files:
        if rules.definition != recorded[rules.id].definition:
            recorded_rulesets.relabel(db, rules)
