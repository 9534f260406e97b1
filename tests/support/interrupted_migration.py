"""A migration that is killed after a chosen statement. New processes import this module."""

import os
import signal
from itertools import count

from sqlalchemy import Engine, event

from kockapoker.settings import database_url
from kockapoker.store.migrate import migrate


def migrate_until(url, last_statement):
    statements = count(1)

    @event.listens_for(Engine, "after_cursor_execute")
    def kill(*_details):
        if next(statements) == last_statement:
            os.kill(os.getpid(), signal.SIGKILL)

    migrate(database_url(url))
