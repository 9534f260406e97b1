import pytest

from tests.support.api import Api
from tests.support.chromium import CHROMIUM, launch_chromium
from tests.support.device import HOME_NETWORK, NODE_MODULES, PHONE, Device
from tests.support.server import Server

WAIT_MS = 20_000  # This only keeps a broken test from hanging.


@pytest.fixture(scope="session")
def webui_server(tmp_path_factory, odds_dir):
    with Server(tmp_path_factory.mktemp("table"), env={"KOCKAPOKER_CACHE_DIR": str(odds_dir)}) as server:
        yield server


@pytest.fixture
def api(webui_server):
    with Api(webui_server.url) as client:
        yield client


@pytest.fixture
def own_server(tmp_path):
    """Return a server that the test may stop and start, with no tables built. List it before `device`."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs chromium-headless-shell or chromium on PATH")
    if not NODE_MODULES.is_dir():
        pytest.skip("needs npm install --no-package-lock --prefix tests/webui")
    playwright.expect.set_options(timeout=WAIT_MS)
    with playwright.sync_playwright() as running:
        launched = launch_chromium(running, [HOME_NETWORK])
        yield launched
        launched.close()


@pytest.fixture
def device(browser, webui_server):
    """Return a function that creates phones with separate storage. Any console error fails the test."""
    devices = []

    def make(server=webui_server, **options):
        context = browser.new_context(**PHONE | {"locale": "en-GB", "reduced_motion": "reduce"} | options)
        context.set_default_timeout(WAIT_MS)
        devices.append(Device(context, server))
        return devices[-1]

    yield make
    for made in devices:
        made.close()
    assert [error for made in devices for error in made.unexcused_errors()] == []
