"""The schema revisions that this release knows. They are numbered in sequence, so they compare as text."""

from pathlib import Path

from sqlalchemy import column, literal_column, select, table

_PACKAGE = Path(__file__).parents[2]
_SHIPPED = _PACKAGE / "migrations"
# The migrations are in the wheel or, for an editable install, in the checkout.
MIGRATIONS_FOLDER = _SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parents[1] / "migrations"
KNOWN = sorted(path.name[:4] for path in (MIGRATIONS_FOLDER / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))
LATEST = KNOWN[-1]

alembic_version = table("alembic_version", column("version_num"))
IS_NOT_NEWER = select(alembic_version).scalar_subquery() <= literal_column(f"'{LATEST}'")
