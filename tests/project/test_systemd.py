import re
import shlex
import subprocess

import pytest

from kockapoker.settings import read_settings
from tests.support.contract import ROOT
from tests.support.database import command, said
from tests.support.server import COMMAND

UNITS = {path.name: path.read_text("utf-8") for path in (ROOT / "deploy").glob("kockapoker*")}


def settings_of(unit):
    return read_settings(dict(re.findall(r"^Environment=(\w+)=(.*)", UNITS[unit], re.MULTILINE)))


@pytest.mark.tools
def test_systemd_finds_no_error_in_the_units(tmp_path):
    for name, text in UNITS.items():
        (tmp_path / name).write_text(text.replace("/opt/kockapoker/bin/kockapoker", COMMAND), "utf-8")
    done = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    assert (len(UNITS), done.returncode) == (3, 0), done.stderr
    assert "kockapoker" not in done.stdout + done.stderr  # An unknown key is only a warning.


@pytest.mark.slow
def test_the_timer_purges_the_services_database_with_commands_that_run(sqlite_db, tmp_path):
    service = settings_of("kockapoker.service")
    assert (service.proxies, service.database_url) == (
        1,
        settings_of("kockapoker-purge.service").database_url,
    )
    lines = re.findall(r"^ExecStart=\S+ (.*)", UNITS["kockapoker-purge.service"], re.MULTILINE)
    done = [said(command(f"sqlite:///{tmp_path}/games.db", *shlex.split(line))) for line in lines]
    assert [line[:15] for line in done] == ["Removed 0 games"] * 2


def test_the_operators_command_gets_the_services_database_and_its_own_arguments(tmp_path):
    (tmp_path / "sudo").write_text("#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
    (tmp_path / "sudo").chmod(0o755)
    script = [ROOT / "deploy/command.sh", "apps", "create", "Our $HOME bot$$"]
    words = subprocess.check_output(script, env={"PATH": str(tmp_path)}, text=True).splitlines()
    assert words[-3:] == ["apps", "create", "Our $$HOME bot$$$$"]  # systemd turns $$ back into $.
    given = read_settings(dict(word.split("=", 2)[1:] for word in words if word.startswith("--setenv=")))
    service = settings_of("kockapoker.service")
    assert (given.database_url, given.cache_dir) == (service.database_url, service.cache_dir)
