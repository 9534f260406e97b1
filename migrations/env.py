"""Alembic's entry point. `kockapoker.store.migrate` hands over a connection inside its own transaction."""

from alembic import context

from kockapoker.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,  # SQLite cannot alter a column in place
)
context.run_migrations()
