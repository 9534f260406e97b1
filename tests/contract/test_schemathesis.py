import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path

import pytest

from tests.support.contract import DOCUMENT, OPERATIONS, ROOT
from tests.support.server import Server, environment

pytestmark = [pytest.mark.tools, pytest.mark.release]

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
METRICS_TOKEN = "for-the-metrics"


@pytest.fixture
def servers(new_database, tmp_path, cache_dir):
    """Start two workers on SQLite, or two instances on PostgreSQL."""
    url = new_database()
    env = {"KOCKAPOKER_METRICS_TOKEN": METRICS_TOKEN, "KOCKAPOKER_CACHE_DIR": str(cache_dir)}
    workers = [2] if url.startswith("sqlite") else [1, 1]
    with ExitStack() as running:
        started = [running.enter_context(Server(tmp_path, url, count, env)) for count in workers]
        built = started[0].run("build-tables")  # Otherwise the coach would return 503 meanwhile.
        assert built.returncode == 0, built.stderr
        yield started


def document_with_stream_messages(folder):
    """Write the document as Schemathesis reads it, which takes a stream's schema for that of a whole message.

    Ours describes each message's `data`, since that is what generated clients yield.
    """
    document = deepcopy(DOCUMENT)
    response = document["paths"]["/v1/games/{game_id}/stream"]["get"]["responses"]["200"]
    stream = response["content"]["text/event-stream"]
    data = {"type": "string", "contentMediaType": "application/json", "contentSchema": stream["schema"]}
    stream["schema"] = {"type": "object", "properties": {"data": data}, "required": ["id", "event", "data"]}
    path = folder / "openapi.json"
    path.write_text(json.dumps(document), "utf-8")
    return path


def test_generated_requests_get_no_500_and_only_documented_responses(servers, tmp_path):
    """Games are set up through one instance, and the generated requests go to the other."""
    done = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            document_with_stream_messages(tmp_path),
            f"--url={servers[-1].url}",
            f"--checks={','.join(CHECKS)}",
            "--phases=examples,coverage,fuzzing",
            "--seed=1",
            "--max-examples=25",
            "--generation-database=none",
            "--suppress-health-check=all",
            "--no-shrink",
            "--max-redirects=0",
            "--request-timeout=30",
        ],
        cwd=tmp_path,
        env=environment(
            SCHEMATHESIS_HOOKS="tests.support.real_games",
            PYTHONPATH=str(ROOT),
            PYTHONHASHSEED="0",
            NO_PROXY="127.0.0.1",
            APP_KEY=json.loads(servers[0].run("apps", "create", "Fuzz").stdout)["key"],
            SETUP_URL=servers[0].url,
            METRICS_TOKEN=METRICS_TOKEN,
        ),
        capture_output=True,
        text=True,
        timeout=600,
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    responses = [json.loads(line) for line in (tmp_path / "answers.jsonl").read_text().splitlines()]
    statuses = Counter(status for _operation, status in responses)
    print(statuses)
    assert OPERATIONS.keys() - {operation for operation, status in responses if status < 300} == set()
    assert {401, 404, 409, 412, 422} <= set(statuses)
    for server in servers:
        assert "Traceback" not in server.log
