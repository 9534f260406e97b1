"""The coach's tables in one process. Each is computed or loaded when it is first needed."""

import math
import threading
import time
from pathlib import Path
from typing import NoReturn

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.rulesets import RuleSet
from kockapoker.rules.text import _
from kockapoker.solver.builder import Builder
from kockapoker.solver.distributions import Distributions
from kockapoker.solver.files import OddsFile, TableFile, ValueTableFile
from kockapoker.solver.values import Progress, ValueTable, solve

_RETRY_SECONDS_WHILE_BUILDING = 2
_RETRY_SECONDS_AFTER_FAILURE = 10


class ValueTables:
    """A thread-safe cache of tables. Waiting for one table never blocks another."""

    def __init__(self, cache_dir: Path) -> None:
        self._cache_dir = cache_dir.absolute()
        self._ready: dict[RuleSet, ValueTable] = {}
        self._distributions: dict[RuleSet, Distributions] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._builders: dict[tuple[RuleSet, str], Builder] = {}

    def get(self, rules: RuleSet) -> ValueTable:
        """Return a value table.

        A small one is computed now, and a large one raises `Unavailable` until built.
        """
        return self._ready.get(rules) or self._compute_or_load(rules)

    def distributions(self, rules: RuleSet) -> Distributions:
        """Return the distributions for odds, or raise `Unavailable` while they are being built."""
        with self._locks.setdefault((rules, OddsFile), threading.Lock()):
            if rules not in self._distributions:
                file = OddsFile(self._cache_dir, rules)
                if (chances := file.numbers()) is None:
                    self._request_build(file)
                self._distributions[rules] = Distributions(self.get(rules), chances)
            return self._distributions[rules]

    def build(self, rules: RuleSet, progress: Progress | None = None) -> None:
        """Build a missing table in this process. Raise OSError if a large table cannot be saved."""
        if _is_large(rules):
            ValueTableFile(self._cache_dir, rules).build(progress)
        else:
            self._compute_or_load(rules, progress)

    def _compute_or_load(self, rules: RuleSet, progress: Progress | None = None) -> ValueTable:
        with self._locks.setdefault(rules, threading.Lock()):
            if rules not in self._ready:
                self._ready[rules] = self._load(rules) if _is_large(rules) else solve(rules, progress)
            return self._ready[rules]

    def _load(self, rules: RuleSet) -> ValueTable:
        file = ValueTableFile(self._cache_dir, rules)
        return file.read() or self._request_build(file)

    def _request_build(self, file: TableFile) -> NoReturn:
        """Start building the file, and raise `Unavailable` with the time to wait."""
        rules = file.rules
        builder = self._builders.setdefault((rules, file.suffix), Builder(file))
        builder.start()
        if builder.failure:
            detail = _(
                "The coach could not prepare for {rules}: {cause}. Try again later, or tell the server's "
                "operator.",
                rules=rules.name,
                cause=builder.failure,
            )
            seconds_left = math.ceil(builder.next_try - time.monotonic())
            raise Unavailable(detail, max(seconds_left, _RETRY_SECONDS_AFTER_FAILURE))
        detail = _("The coach is still preparing for {rules}. Try again in a few seconds.", rules=rules.name)
        raise Unavailable(detail, _RETRY_SECONDS_WHILE_BUILDING)


def _is_large(rules: RuleSet) -> bool:
    """Return whether the table needs a file. A bonus multiplies its size, and a joker its time to build."""
    return bool(rules.upper_bonus or rules.joker)
