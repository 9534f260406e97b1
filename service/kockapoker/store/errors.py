"""Telling a lost race, an outage and a bug apart."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import exc

_SQLITE_KEYS = (
    sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY,
    sqlite3.SQLITE_CONSTRAINT_UNIQUE,
    sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY,
)
_SQLITE_BUGS = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_TOOBIG,
)
_POSTGRES_KEYS = ("23503", "23505")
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
        if _sqlite_code(error) in _SQLITE_KEYS or _sqlstate(error) in _POSTGRES_KEYS:
            raise Conflict from None
        raise


def is_lost_race(error: BaseException) -> bool:
    return _sqlstate(error) in _POSTGRES_RACES


def is_outage(error: BaseException, driver: Any) -> bool:
    if code := _sqlite_code(error):
        return code & 0xFF not in _SQLITE_BUGS
    if state := _sqlstate(error):
        return state.startswith(_POSTGRES_OUTAGES)
    return isinstance(_original(error), driver.OperationalError)  # with no code, as no reply came


def describe(error: BaseException) -> str:
    """Later lines of a driver's message may quote a row, with its seed and names."""
    return str(_original(error)).partition("\n")[0]


def _original(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def _sqlite_code(error: BaseException) -> int | None:
    return getattr(_original(error), "sqlite_errorcode", None)


def _sqlstate(error: BaseException) -> str | None:
    return getattr(_original(error), "sqlstate", None)
