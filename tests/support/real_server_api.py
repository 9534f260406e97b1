"""An `api` fixture that talks to a real server. A folder's conftest.py imports it to use it."""

import pytest

from tests.support.api import Api


@pytest.fixture
def api(server):
    with Api(server.url) as client:
        yield client
