"""Record this release's database and OpenAPI document: `python -m tests.releases.record`."""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.releases import scenarios
from tests.support.api import Api
from tests.support.apps import Receiver
from tests.support.contract import ROOT


def record_into(folder):
    folder.mkdir()
    with (
        tempfile.TemporaryDirectory() as home,
        Receiver(lambda post: 500) as receiver,
        scenarios.server_with_own_ruleset(Path(home)) as server,
        Api(server.url) as api,
    ):
        record = scenarios.fill(api, server.database_url, receiver.url)
        server.stop()  # A running server might be in the middle of sending a message.
        server.run("backup", folder / "games.db").check_returncode()
    (folder / "record.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")
    shutil.copy(ROOT / "openapi/openapi.json", folder)


if __name__ == "__main__":
    record_into(Path(__file__).parent / version("kockapoker"))
