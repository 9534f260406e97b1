"""Alembic's entry point, for the service's own upgrade and for the `alembic` command in a checkout."""

import logging
from typing import Any

from alembic import context
from alembic.util import CommandError
from sqlalchemy import Connection

from kockapoker.settings import SetupError, read_settings
from kockapoker.store.migrate import migration_transaction
from kockapoker.store.schema import metadata


def number_revision(migration_context: object, revision: object, scripts: list[Any]) -> None:
    """Give revisions sequential numbers: 0001, 0002 and so on."""
    scripts[0].rev_id = f"{int(context.script.get_current_head() or 0) + 1:04}"


def run_migrations(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        render_as_batch=True,  # SQLite cannot alter a column in place.
        transactional_ddl=True,
        process_revision_directives=number_revision,
    )
    context.run_migrations()


def run_command() -> None:
    logging.basicConfig(format="%(message)s")
    for name in ("alembic.runtime.migration", "alembic.autogenerate"):
        logging.getLogger(name).setLevel(logging.INFO)
    url = read_settings().database_url
    if context.is_offline_mode():
        context.configure(url=url, literal_binds=True)
        with context.begin_transaction():
            context.run_migrations()
    else:
        with migration_transaction(url) as connection:
            run_migrations(connection)


if "connection" in context.config.attributes:  # `kockapoker.store.migrate` passes its connection.
    run_migrations(context.config.attributes["connection"])
else:
    try:
        run_command()
    except SetupError as error:
        raise CommandError(str(error)) from None
