from itertools import count

import pytest

from tests.hosting.helpers import METRICS_TOKEN, settings
from tests.support.api import Api
from tests.support.server import Server


@pytest.fixture(scope="session")
def public(tmp_path_factory):
    """With the default limits, as it would stand behind one proxy."""
    env = settings(PROXIES="1", METRICS_TOKEN=METRICS_TOKEN)
    with Server(tmp_path_factory.mktemp("public"), env=env) as server:
        yield server


@pytest.fixture(scope="session")
def new_address():
    """Only ever named in a header."""
    numbers = count(1)
    return lambda: "10.0.{}.{}".format(*divmod(next(numbers), 256))


@pytest.fixture
def new_visitor(public, new_address):
    """Gives a client whose address has used none of its limits."""
    made = []

    def make():
        api = Api(public.url)
        api.address = api.http.headers["X-Forwarded-For"] = new_address()
        made.append(api)
        return api

    yield make
    for api in made:
        api.http.close()


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
