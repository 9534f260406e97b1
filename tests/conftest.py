import gc
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from kockapoker.app import App
from kockapoker.settings import database_url, read_settings
from kockapoker.solver.files import OddsFile
from kockapoker.store.db.database import Database
from kockapoker.store.migrate import migrate
from tests.support.api import Api
from tests.support.chromium import launch_chromium
from tests.support.hosting import METRICS_TOKEN, settings
from tests.support.postgres import Postgres
from tests.support.processes import check_log
from tests.support.rulesets import KOCKAPOKER
from tests.support.server import Server


def pytest_collection_finish():
    gc.set_threshold(20_000)  # The default would scan all modules and tests again and again.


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
    """Return a folder for the coach's tables. It is new for each run, and shared by the run's workers."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "coach"


@pytest.fixture(scope="session")
def odds_dir(cache_dir):
    """Return `cache_dir`, with the odds of the default rules built."""
    OddsFile(cache_dir, KOCKAPOKER).build()
    return cache_dir


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


def pytest_generate_tests(metafunc):
    """Run a test that uses a database on both kinds, unless one of its marks says otherwise."""
    if "new_database" not in metafunc.fixturenames:
        return
    marks = {"sqlite": [], "postgres": [pytest.mark.postgres]}
    if metafunc.definition.get_closest_marker("sqlite_only"):
        del marks["postgres"]
    if in_ci := metafunc.definition.get_closest_marker("ci_database"):
        for kind in marks.keys() - in_ci.args:
            marks[kind].append(pytest.mark.release)
    kinds = [pytest.param(kind, marks=marks[kind]) for kind in marks]
    metafunc.parametrize("new_database", kinds, indirect=True, scope="session")


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory):
    """Return a function that creates an empty database."""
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
def open_apps():
    """Return the list of applications that are open in this process."""
    open_apps = []
    yield open_apps
    for app in open_apps:
        app.close()


@pytest.fixture(autouse=True)
def _close_own_apps(open_apps):
    """Close the applications that a test opens, or their background jobs would slow all later tests."""
    shared = len(open_apps)
    yield
    while len(open_apps) > shared:
        app = open_apps.pop()
        app.close()
        app.db.close()


@pytest.fixture(scope="session")
def open_app(cache_dir, open_apps):
    """Return a function that creates the application in this process. Settings omit their prefix."""

    def make(database_url, **given):
        named = {
            "DATABASE_URL": database_url,
            "CACHE_DIR": str(cache_dir),
            "RATE_LIMITS": "off",
            "REQUEST_LOG": "off",
        }
        open_apps.append(
            App(read_settings({f"KOCKAPOKER_{name}": value for name, value in (named | given).items()}))
        )
        open_apps[-1].open()
        return open_apps[-1]

    return make


@pytest.fixture(scope="session")
def api(open_app, new_database):
    """Return a client for an application whose database many tests share."""
    url = new_database()
    api = Api(app=open_app(url))
    api.database_url = url
    return api


@pytest.fixture
def own_api(open_app, new_database):
    """Return a client for an application with this test's own database, at `database_url`."""
    url = new_database()
    app = open_app(url)
    api = Api(app=app)
    api.database_url = url
    yield api
    app.close()


@pytest.fixture(scope="session")
def make_server(tmp_path_factory, cache_dir):
    """Return a function that creates a server without starting it. Settings omit their prefix."""

    def make(database_url=None, workers=2, kind=Server, **given):
        given = {"CACHE_DIR": str(cache_dir)} | given
        env = {f"KOCKAPOKER_{name}": value for name, value in given.items()}
        return kind(tmp_path_factory.mktemp("server"), database_url, workers, env)

    return make


@pytest.fixture(scope="session")
def shared_server(make_server, new_database):
    with make_server(new_database()) as running:
        yield running
    check_log(running.log)


@pytest.fixture
def server(shared_server):
    """Return a two-worker server that many tests share. A test fails if it leaves an error in the log."""
    before = len(shared_server.log)
    yield shared_server
    check_log(shared_server.log[before:])


@pytest.fixture(scope="session")
def public(tmp_path_factory):
    """Return a server with the default limits, set up to run behind one proxy."""
    env = settings(PROXIES="1", METRICS_TOKEN=METRICS_TOKEN)
    with Server(tmp_path_factory.mktemp("public"), env=env) as server:
        yield server


@pytest.fixture(scope="session")
def new_address():
    """Return a function that makes up a client address. It is only ever used in a header."""
    numbers = count(1)
    return lambda: "10.0.{}.{}".format(*divmod(next(numbers), 256))


@pytest.fixture
def new_visitor(public, new_address):
    """Return a function that creates a client whose address has used none of its limits."""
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


@pytest.fixture
def in_browser():
    """Run Playwright in its own thread, since one thread cannot run two instances."""

    from playwright.sync_api import sync_playwright

    def visit(steps):
        with sync_playwright() as running:
            steps(launch_chromium(running).new_page())

    with ThreadPoolExecutor(1) as thread:
        yield lambda steps: thread.submit(visit, steps).result()


@pytest.fixture
def other_origin(tmp_path):
    """Serve the files in `tmp_path`, and yield the site's URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()
