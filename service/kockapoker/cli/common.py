"""Helpers for the commands that work on a running service's database."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import orjson

from kockapoker.play.service import Service
from kockapoker.settings import read_settings
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store import maintenance
from kockapoker.store.db.database import Database


@contextmanager
def open_service() -> Iterator[Service]:
    settings = read_settings()
    maintenance.check_ready(settings.database_url)
    with closing(Database(settings.database_url)) as db:
        yield Service(db, ValueTables(settings.cache_dir))


def is_database_url_set() -> bool:
    return bool(os.environ.get("KOCKAPOKER_DATABASE_URL", "").strip())


def print_json(document: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE))
