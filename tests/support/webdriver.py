"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take the commands of W3C WebDriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.clients import local_client
from tests.support.server import free_port, wait_until


class Refused(Exception):
    """The browser refused a command, such as a click on an element that the page has just replaced."""


class Page:
    def run(self, script):
        return self.send("ExecuteScript", "execute/sync", {"script": f"return {script}", "args": []})

    def open(self, url):
        self.send("Navigate", "url", {"url": url})

    def has(self, selector):
        return self.run(f"document.querySelector({json.dumps(selector)}) !== null")

    def click(self, selector):
        """Click with the pointer, as soon as the element exists and accepts taps."""

        def is_clicked():
            with suppress(Refused):
                found = self.send("FindElement", "element", {"using": "css selector", "value": selector})
                if not self.has(".shielded"):
                    (element,) = found.values()
                    self.send("ElementClick", f"element/{element}/click", {"id": element})
                    return True
            return False

        wait_until(is_clicked)


class Marionette(Page):
    """Firefox's own transport for those commands. Debian has no geckodriver to translate."""

    def __init__(self, connection):
        self.connection, self.replies = connection, connection.makefile("rb")
        self.read()  # This is the greeting.
        self.send("NewSession", "", {})

    def read(self):
        length = b"".join(iter(lambda: self.replies.read(1) or b":", b":"))
        return json.loads(self.replies.read(int(length)))

    def send(self, command, _path, body):
        message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
        self.connection.sendall(b"%d:%s" % (len(message), message))
        *_, error, result = self.read()
        if error:
            raise Refused(error["message"])
        return result.get("value")


class WebDriver(Page):
    def __init__(self, client, capabilities):
        self.client = client
        session = client.post("/session", json={"capabilities": {"alwaysMatch": capabilities}})
        self.session = session.raise_for_status().json()["value"]["sessionId"]

    def send(self, _command, path, body):
        response = self.client.post(f"/session/{self.session}/{path}", json=body)
        if response.is_error:
            raise Refused(response.text)
        return response.json()["value"]


@contextmanager
def listening(command, port, home):
    for program in (command[0], "xvfb-run"):
        if not shutil.which(program):
            pytest.skip(f"needs {program} on PATH")

    def is_open():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    nowhere = f"http://127.0.0.1:{free_port()}"  # This proxy swallows the browser's requests to its vendor.
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}
    environment |= {"http_proxy": nowhere, "https_proxy": nowhere, "no_proxy": "127.0.0.1"}
    with (home / "browser.log").open("w") as log:
        process = subprocess.Popen(
            ["xvfb-run", "-a", *command], env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        wait_until(is_open, 60)
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(30)


@contextmanager
def firefox(home):
    port = free_port()
    preferences = {"marionette.port": port, "ui.prefersReducedMotion": 1}
    (home / "user.js").write_text("".join(f'user_pref("{k}", {v});\n' for k, v in preferences.items()))
    with (
        listening(["firefox-esr", "--marionette", "--no-remote", "--profile", str(home)], port, home),
        socket.create_connection(("127.0.0.1", port), 60) as connection,
    ):
        yield Marionette(connection)


@contextmanager
def webkit(home):
    port = free_port()
    (home / ".config/gtk-3.0").mkdir(parents=True)
    (home / ".config/gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    with (
        listening(["WebKitWebDriver", f"--port={port}"], port, home),
        local_client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        binary = min(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        options = {"binary": str(binary), "args": ["--automation"]}
        yield WebDriver(client, {"webkitgtk:browserOptions": options})
