"""Table files. A file has little-endian float64 numbers, followed by a SHA-256 of its name and numbers."""

import hashlib
import mmap
import os
from abc import ABC, abstractmethod
from functools import cache
from itertools import combinations
from math import prod
from pathlib import Path

import numpy as np
from filelock import BaseFileLock, FileLock

from kockapoker.rules.rulesets import RuleSet
from kockapoker.solver.distributions import Distributions, row_starts
from kockapoker.solver.layout import layout_of
from kockapoker.solver.rolling import Floats
from kockapoker.solver.values import Progress, ValueTable, solve

_FORMAT = 1  # Increase this whenever the same rules would give different bytes.
_DRAFT_SUFFIX = ".draft"
_NUMBER = np.dtype("<f8")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# These limit the folder's size after a build that a request starts. House rules leave room for standard ones.
_MAX_BYTES, _MAX_BYTES_FOR_HOUSE_RULES = 1_000_000_000, 640_000_000


def build_lock(folder: Path) -> BaseFileLock:
    """Return the lock that lets the servers of a machine run one build at a time, which bounds its memory."""
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "builder.lock", thread_local=False)


class TableFile(ABC):
    suffix: str

    def __init__(self, folder: Path, rules: RuleSet) -> None:
        self.rules = rules
        self.path = folder / f"{rules.id}-{_fingerprint(rules)}{self.suffix}"

    @abstractmethod
    def _count(self) -> int:
        """Return how many numbers the table has."""

    @abstractmethod
    def _solve(self, progress: Progress | None) -> Floats: ...

    def numbers(self) -> Floats | None:
        """Return the numbers, or None if the file is missing or damaged. Workers share one memory mapping."""
        length = self._count() * _NUMBER.itemsize
        try:
            with self.path.open("rb") as file:
                if os.fstat(file.fileno()).st_size != length + _CHECKSUM_BYTES:
                    return None
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError:
            return None
        content = memoryview(mapped)[:length]
        if self._checksum(content) != mapped[length:]:
            return None
        return np.frombuffer(content, _NUMBER)

    def fits_in_folder(self) -> bool:
        """Return whether the folder's tables would stay within their limit with this one."""
        others = (path for path in self.path.parent.iterdir() if path.stem != self.path.stem)
        kinds = (ValueTableFile.suffix, OddsFile.suffix, _DRAFT_SUFFIX)
        used = sum(path.stat().st_size for path in others if path.suffix in kinds)
        limit = _MAX_BYTES if self.rules.is_standard else _MAX_BYTES_FOR_HOUSE_RULES
        return used + self._count() * _NUMBER.itemsize + _CHECKSUM_BYTES <= limit

    def build(self, progress: Progress | None = None) -> None:
        """Build the file, unless a valid one exists or another process builds it first. May raise OSError."""
        if self.numbers() is not None:
            return
        with self._lock():
            if self.numbers() is not None:
                return
            self.path.unlink(missing_ok=True)  # Otherwise every request would checksum it again.
            draft = self.path.with_suffix(_DRAFT_SUFFIX)
            try:
                with draft.open("wb") as file:
                    content = self._solve(progress).astype(_NUMBER, copy=False).data
                    file.write(content)
                    file.write(self._checksum(content))
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)

    def _lock(self) -> BaseFileLock:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.path.with_suffix(".lock"))

    def _checksum(self, content: memoryview) -> bytes:
        checksum = hashlib.sha256(self.path.name.encode())
        checksum.update(content)
        return checksum.digest()


class ValueTableFile(TableFile):
    suffix = ".table"

    def read(self) -> ValueTable | None:
        values = self.numbers()
        return None if values is None else ValueTable(self.rules, values.reshape(layout_of(self.rules).shape))

    def _count(self) -> int:
        return prod(layout_of(self.rules).shape)

    def _solve(self, progress: Progress | None) -> Floats:
        return solve(self.rules, progress).values


class OddsFile(TableFile):
    suffix = ".odds"

    def _count(self) -> int:
        return row_starts(self.rules)[-1]

    def _solve(self, progress: Progress | None) -> Floats:
        return Distributions.solve(solve(self.rules), progress).chances


@cache
def _fingerprint(rules: RuleSet) -> str:
    """Return a hash of what the rules score and allow, so that changing them gives a new table."""
    layout = layout_of(rules)
    late_sheets = [
        layout.sheet_of(layout.full - sum(empty) | scored)
        for empty in combinations(layout.bits.values(), 2)
        for scored in (0, layout.scored_bit)
    ]
    jokers = [layout.offers(score_sheet, roll) for score_sheet in late_sheets for roll in layout.jokers]
    facts = (
        _FORMAT,
        rules.rolls_per_turn,
        layout.entries,
        layout.entry_of.tolist(),
        layout.upper_bonus,
        jokers,
        *(["in_order"] if rules.in_order else []),
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
