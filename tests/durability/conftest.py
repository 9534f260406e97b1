import pytest

from tests.support.site import Site


@pytest.fixture(scope="session")
def site(tmp_path_factory, new_database):
    """Shared: a test may kill it, and has to leave it running."""
    with Site(tmp_path_factory.mktemp("site"), new_database()) as running:
        yield running
