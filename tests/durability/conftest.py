import pytest

from tests.support.site import Site


@pytest.fixture(scope="session")
def site(tmp_path_factory, new_database, odds_dir):
    """Return a shared site. A test may kill it, but must leave it running."""
    env = {"KOCKAPOKER_CACHE_DIR": str(odds_dir)}
    with Site(tmp_path_factory.mktemp("site"), new_database(), env) as running:
        yield running
