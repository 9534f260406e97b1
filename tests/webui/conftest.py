import shutil

import pytest

from tests.support.device import HOME_NETWORK, NODE_MODULES, PHONE, Device
from tests.support.server import Server

WAIT_MS = 20_000  # This only keeps a broken test from hanging.


@pytest.fixture(scope="session")
def webui_server(tmp_path_factory, odds_dir):
    with Server(tmp_path_factory.mktemp("table"), env={"KOCKAPOKER_CACHE_DIR": str(odds_dir)}) as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    """Return a server that the test may stop and start, with no tables built. List it before `device`."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    if not NODE_MODULES.is_dir():
        pytest.skip("needs npm install --no-package-lock --prefix tests/webui")
    playwright.expect.set_options(timeout=WAIT_MS)
    only_loopback = f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as running:
        launched = running.chromium.launch(
            executable_path=chromium, args=[only_loopback, "--no-proxy-server"]
        )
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
