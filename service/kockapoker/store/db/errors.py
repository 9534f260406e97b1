"""Classification of database errors as conflicts, outages or bugs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Errors are identified by SQLite's error name or PostgreSQL's SQLSTATE.
_KEY_VIOLATIONS = ("_PRIMARYKEY", "_UNIQUE", "_FOREIGNKEY", "23503", "23505")
_SQLITE_BUGS = ("SQLITE_ERROR", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH", "SQLITE_TOOBIG")
_POSTGRES_CONFLICTS = ("40001", "40P01")  # These are a serialization failure and a deadlock.
_POSTGRES_LOCK_TIMEOUT = "55P03"
# In order: a lost connection, insufficient resources, a shutdown or cancellation, an I/O error, corruption, a
# read-only database, an idle transaction's timeout, and a lock timeout.
_POSTGRES_OUTAGES = ("08", "53", "57", "58", "XX", "25006", "25P03", _POSTGRES_LOCK_TIMEOUT)


class Conflict(Exception):
    """A concurrent transaction changed the data first, and nothing was written. Read again and retry."""


class Locked(Exception):
    """Another transaction holds a lock that a write chose not to wait for, and nothing was written."""


class StatementBug(Exception):
    """A statement is wrong. Unlike the driver's error, this one does not quote any row."""


@contextmanager
def key_violation_is_conflict() -> Iterator[None]:
    """Turn a unique or foreign key violation into a Conflict. Outside this block, a violation is a bug."""
    try:
        yield
    except Exception as error:  # A Precompiled statement raises the driver's error, not SQLAlchemy's.
        if _code(error).endswith(_KEY_VIOLATIONS):
            raise Conflict from None
        raise


def is_conflict(error: BaseException) -> bool:
    return _code(error) in _POSTGRES_CONFLICTS


def is_lock_timeout(error: BaseException) -> bool:
    return _code(error) == _POSTGRES_LOCK_TIMEOUT


def is_outage(error: BaseException, driver: Any) -> bool:
    if code := _code(error):
        is_sqlite = code.startswith("SQLITE")
        return not code.startswith(_SQLITE_BUGS) if is_sqlite else code.startswith(_POSTGRES_OUTAGES)
    # It has no code because the server never replied.
    return isinstance(_original(error), driver.OperationalError)


def describe(error: BaseException) -> str:
    """Return the first line of the driver's message. Later lines may quote a row, with its seed and names."""
    return str(_original(error)).partition("\n")[0]


def _original(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def _code(error: BaseException) -> str:
    original = _original(error)
    return getattr(original, "sqlite_errorname", None) or getattr(original, "sqlstate", None) or ""
