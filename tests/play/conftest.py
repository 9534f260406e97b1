import pytest

from tests.support.api import Api


@pytest.fixture
def api(server):
    """Here, of a real server."""
    with Api(server.url) as client:
        yield client
