import pytest

from tests.support.api import Api
from tests.support.server import Server
from tests.together.servers import check_log


@pytest.fixture(scope="session")
def make_server(tmp_path_factory, cache_dir):
    """Gives a server that is not started yet. Settings go without their prefix."""

    def make(database_url=None, workers=2, kind=Server, **settings):
        settings = {"CACHE_DIR": str(cache_dir)} | settings
        env = {f"KOCKAPOKER_{name}": value for name, value in settings.items()}
        return kind(tmp_path_factory.mktemp("together"), database_url, workers, env)

    return make


@pytest.fixture(scope="session")
def shared_server(make_server, new_database):
    with make_server(new_database()) as running:
        yield running
    check_log(running.log)


@pytest.fixture
def server(shared_server):
    """Two workers, shared by many tests. A test that leaves a complaint in the log fails."""
    before = len(shared_server.log)
    yield shared_server
    check_log(shared_server.log[before:])


@pytest.fixture
def api(server):
    with Api(server.url) as client:
        yield client
