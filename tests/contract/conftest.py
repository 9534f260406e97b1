import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def client_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("clients")) as server:
        yield server
