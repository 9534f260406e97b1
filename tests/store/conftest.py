import pytest

from tests.support.api import Api


@pytest.fixture
def api_on(open_app):
    """Return a function that opens the application for this test only, so that no clock outlives it."""
    apps = []

    def make(url):
        apps.append(open_app(url))
        return Api(app=apps[-1])

    def close_all():
        for app in apps:
            app.close()

    make.close_all = close_all
    yield make
    close_all()
