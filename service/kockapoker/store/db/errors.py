"""Telling a lost race, an outage and a bug apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import exc

# By SQLite's name for an error, or PostgreSQL's SQLSTATE.
_KEY_VIOLATIONS = ("_PRIMARYKEY", "_UNIQUE", "_FOREIGNKEY", "23503", "23505")
_SQLITE_BUGS = ("SQLITE_ERROR", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH", "SQLITE_TOOBIG")
_POSTGRES_RACES = ("40001", "40P01")  # a serialization failure, a deadlock
# A lost connection, no resources, a shutdown, I/O, damage; read-only, an idle transaction, a lock timeout.
_POSTGRES_OUTAGES = ("08", "53", "57", "58", "XX", "25006", "25P03", "55P03")


class Conflict(Exception):
    """Somebody else got there first, and nothing was written. Read again."""


class StatementBug(Exception):
    """A statement that is wrong. Unlike the driver's own error, it quotes no row."""


@contextmanager
def key_violation_is_conflict() -> Iterator[None]:
    """For a statement that can race for a unique or a foreign key. Anywhere else, a violation is a bug."""
    try:
        yield
    except exc.IntegrityError as error:
        if _code(error).endswith(_KEY_VIOLATIONS):
            raise Conflict from None
        raise


def is_lost_race(error: BaseException) -> bool:
    return _code(error) in _POSTGRES_RACES


def is_outage(error: BaseException, driver: Any) -> bool:
    if code := _code(error):
        is_sqlite = code.startswith("SQLITE")
        return not code.startswith(_SQLITE_BUGS) if is_sqlite else code.startswith(_POSTGRES_OUTAGES)
    return isinstance(_original(error), driver.OperationalError)  # with no code, as no reply came


def describe(error: BaseException) -> str:
    """Later lines of a driver's message may quote a row, with its seed and names."""
    return str(_original(error)).partition("\n")[0]


def _original(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def _code(error: BaseException) -> str:
    original = _original(error)
    return getattr(original, "sqlite_errorname", None) or getattr(original, "sqlstate", None) or ""
