"""An upgrade that is killed and run again gives the same rows as one that is not, on both databases."""

import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

from kockapoker.settings import database_url
from kockapoker.store.migrate import migrate
from tests.support.database import contents, copy_at_revision, sql
from tests.support.forked import FORKS
from tests.support.interrupted_migration import migrate_until

pytestmark = pytest.mark.slow

REVISION = "SELECT version_num FROM alembic_version"


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0", "1.2.0"])
@pytest.mark.parametrize("stride", [20, pytest.param(1, marks=pytest.mark.release)])
def test_an_upgrade_that_is_killed_at_any_statement_is_finished_by_the_next(
    tmp_path, new_database, release, stride
):
    recorded = Path(__file__).with_name(release) / "games.db"
    undisturbed, url = (f"sqlite:///{shutil.copy(recorded, tmp_path / name)}" for name in ("a.db", "b.db"))
    [(revision,)] = sql(url, REVISION)
    if not (target := new_database()).startswith("sqlite"):
        url = copy_at_revision(url, target, revision)
    migrate(database_url(undisturbed))

    for last_statement in count(1, stride):
        process = FORKS.Process(target=migrate_until, args=[url, last_statement])
        process.start()
        process.join()
        if process.exitcode == 0:
            break
        assert (process.exitcode, sql(url, REVISION)) == (-signal.SIGKILL, [(revision,)])
    assert last_statement > 20
    assert contents(url) == contents(undisturbed)
