"""Builds the Dockerfile with buildah, and runs the image. It takes minutes, so only `make image-test` does.

It needs no container engine and no registry: unless BASE_IMAGE names one, debootstrap makes the base.
"""

import json
import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.api import Api, ok
from tests.support.contract import ROOT
from tests.support.hosting import listens
from tests.support.server import wait_until

TRUST = "/etc/ssl/certs/ca-certificates.crt"
PORT = 8000  # This is the image's port, on this machine's network.


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.fixture
def buildah(tmp_path, monkeypatch):
    monkeypatch.setenv("BUILDAH_ISOLATION", "chroot")
    command = [
        "buildah",
        "--storage-driver",
        "vfs",
        "--root",
        tmp_path / "root",
        "--runroot",
        tmp_path / "run",
    ]
    yield command
    run(*command, "rm", "--all")
    run(*command, "rmi", "--all", "--force")


def make_base(buildah):
    container = run(*buildah, "from", "scratch")
    packages = "--include=python3,python3-venv,ca-certificates"
    run("debootstrap", "--variant=minbase", packages, "bookworm", run(*buildah, "mount", container))
    run(*buildah, "config", "--env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", container)
    return run(*buildah, "commit", "--rm", container, "base")


@contextmanager
def serving(command):
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            wait_until(lambda: process.poll() is not None or listens(PORT), 90)
            with Api(f"http://127.0.0.1:{PORT}") as api:
                yield api
        finally:
            os.killpg(process.pid, signal.SIGTERM)
    wait_until(lambda: not listens(PORT))


def test_the_image_serves_as_a_plain_user_and_keeps_its_games_in_the_volume(buildah):
    assert not listens(PORT), f"port {PORT} is taken"
    base = os.environ.get("BASE_IMAGE") or make_base(buildah)
    # pip trusts what this machine trusts, for a package index behind a proxy.
    trust = ["--volume", f"{TRUST}:{TRUST}:ro"]
    run(
        *buildah, "bud", "--format", "docker", "--build-arg", f"BASE_IMAGE={base}", *trust, "-t", "dice", ROOT
    )
    config = json.loads(run(*buildah, "inspect", "--type", "image", "dice"))["Docker"]["config"]
    assert list(config["Volumes"]) == ["/data"]

    inside = [*buildah, "run", run(*buildah, "from", "dice"), "--"]
    health_check = [*inside, *config["Healthcheck"]["Test"][1:]]
    assert run(*inside, "id", "-u") != "0"
    assert subprocess.run(health_check, capture_output=True).returncode == 1

    with serving([*inside, *config["Entrypoint"], *config["Cmd"]]) as api:
        run(*health_check)
        ok(api.get("/v1/advice?ruleset=yahtzee"))  # There is no 503, since the tables are built in.
        table = api.new_game(["Anna", {"bot": "optimal"}], ruleset="yatzy")
        finished = table.play_out()
        assert api.get(f"{table.path}/sheet.pdf").status_code == 200
    with serving([*inside, *config["Entrypoint"], *config["Cmd"]]) as api:
        assert table.through(api).read() == finished
    assert run(*inside, "stat", "--format=%u", "/data/games.db") == config["User"]
