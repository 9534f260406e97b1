"""The coach's tables in one process, made or loaded on first need."""

import threading
from pathlib import Path
from typing import NoReturn

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _
from kockapoker.solver.builder import Builder
from kockapoker.solver.distributions import Distributions
from kockapoker.solver.files import OddsFile, TableFile, ValueTableFile
from kockapoker.solver.values import Progress, ValueTable, solve

_RETRY_WHILE_BUILDING = 2  # seconds
_RETRY_AFTER_FAILURE = 10


class ValueTables:
    """Safe to share between threads. Waiting for one table never holds up another."""

    def __init__(self, cache_dir: Path) -> None:
        self._cache_dir = cache_dir.absolute()
        self._ready: dict[RuleSet, ValueTable] = {}
        self._distributions: dict[RuleSet, Distributions] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._builders: dict[tuple[RuleSet, str], Builder] = {}

    def get(self, rules: RuleSet) -> ValueTable:
        """Works out a small table on the spot. Raises `Unavailable` while a large one is being built."""
        return self._ready.get(rules) or self._first_need(rules)

    def distributions(self, rules: RuleSet) -> Distributions:
        """Raises `Unavailable` while they are being built."""
        with self._locks.setdefault((rules, OddsFile), threading.Lock()):
            if rules not in self._distributions:
                file = OddsFile(self._cache_dir, rules)
                if (chances := file.numbers()) is None:
                    self._order(file)
                self._distributions[rules] = Distributions(self.get(rules), chances)
            return self._distributions[rules]

    def build(self, rules: RuleSet, progress: Progress | None = None) -> None:
        """In this process, unless it is there already. Raises OSError if a large table cannot be saved."""
        if _is_large(rules):
            ValueTableFile(self._cache_dir, rules).build(progress)
        else:
            self._first_need(rules, progress)

    def _first_need(self, rules: RuleSet, progress: Progress | None = None) -> ValueTable:
        with self._locks.setdefault(rules, threading.Lock()):
            if rules not in self._ready:
                self._ready[rules] = self._load(rules) if _is_large(rules) else solve(rules, progress)
            return self._ready[rules]

    def _load(self, rules: RuleSet) -> ValueTable:
        file = ValueTableFile(self._cache_dir, rules)
        return file.read() or self._order(file)

    def _order(self, file: TableFile) -> NoReturn:
        """Has it built, and says when to ask again."""
        rules = file.rules
        builder = self._builders.setdefault((rules, file.suffix), Builder(file))
        builder.start()
        if builder.has_failed:
            detail = _(
                "The coach could not prepare for {rules}. Try again later; the server's log has the cause.",
                rules=rules.name,
            )
            raise Unavailable(detail, _RETRY_AFTER_FAILURE)
        detail = _("The coach is still preparing for {rules}. Try again in a few seconds.", rules=rules.name)
        raise Unavailable(detail, _RETRY_WHILE_BUILDING)


def _is_large(rules: RuleSet) -> bool:
    """An upper bonus makes every sheet count once for each upper total."""
    return rules.upper_bonus > 0
