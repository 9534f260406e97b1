import os

import pytest

from kockapoker.app import App
from kockapoker.settings import database_url, read_settings
from kockapoker.store.database import Database
from kockapoker.store.migrate import migrate
from tests.support.api import Api
from tests.support.postgres import Postgres


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Skipped, which CI does not allow: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def cache_dir(tmp_path_factory):
    """For the coach's tables: new for each run, and shared by its workers."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "coach"


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session", params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def new_database(request, tmp_path_factory):
    """Gives the URL of an empty database. A test that uses it runs on both kinds."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database') / 'games.db'}"


@pytest.fixture
def sqlite_db(tmp_path):
    url = database_url(f"sqlite:///{tmp_path}/games.db")
    migrate(url)
    opened = Database(url)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def open_app(cache_dir):
    """Makes the application in this process. Settings go without their prefix."""
    apps = []

    def make(database_url, **settings):
        named = {
            "DATABASE_URL": database_url,
            "CACHE_DIR": str(cache_dir),
            "RATE_LIMITS": "off",
            "REQUEST_LOG": "off",
        }
        apps.append(
            App(read_settings({f"KOCKAPOKER_{name}": value for name, value in (named | settings).items()}))
        )
        apps[-1].open()
        return apps[-1]

    yield make
    for app in apps:
        app.close()


@pytest.fixture(scope="session")
def api(open_app, new_database):
    """On a database that many tests share."""
    return Api(app=open_app(new_database()))


@pytest.fixture
def own_api(open_app, new_database):
    """On a database of this test's own, whose URL is `database_url`."""
    url = new_database()
    app = open_app(url)
    api = Api(app=app)
    api.database_url = url
    yield api
    app.close()
