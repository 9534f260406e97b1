"""The Postman collection, imported as docs/generated-clients.md describes, and sent by Newman."""

import json

import pytest

from tests.support.api import Api
from tests.support.contract import OPERATIONS
from tests.support.generators import run

pytestmark = [pytest.mark.tools, pytest.mark.release]


def send(folder, collection, requests, url, token, **path_variables):
    """Send the requests in order, and return each one's name and response."""
    for item in requests:
        for variable in item["request"]["url"].get("variable", []):
            variable["value"] = path_variables.get(variable["key"], variable["value"])
    (folder / "part.json").write_text(json.dumps(collection | {"item": requests}))
    variables = f"--env-var baseUrl={url} --env-var bearerToken={token}"
    run(folder, f"newman run part.json {variables} --reporters json --reporter-json-export report.json")
    executions = json.loads((folder / "report.json").read_text())["run"]["executions"]
    return [(execution["item"]["name"], execution["response"]) for execution in executions]


def test_a_turn_is_played_and_no_request_is_refused_as_malformed(section, client_server, tmp_path):
    postman = section("Postman").generate()
    collection = json.loads((tmp_path / "collection.json").read_text("utf-8"))
    requests = {item["name"]: item for folder in collection["item"] for item in folder["item"]}
    assert len(requests) == len(OPERATIONS)

    create, *turn = [requests[name] for name in requests if f"**{name}**" in postman.text]
    [(_name, response)] = send(tmp_path, collection, [create], client_server.url, "")
    game = json.loads(bytes(response["stream"]["data"]))
    access = (client_server.url, game["tokens"]["host"])
    played = send(tmp_path, collection, turn, *access, game_id=game["id"])
    assert [response["code"] for _name, response in played] == [200, 200]

    with Api(client_server.url) as api:
        player = api.register("Anna")
    responses = send(
        tmp_path, collection, [*requests.values()], *access, game_id=game["id"], player_id=player["id"]
    )
    assert len(responses) == len(OPERATIONS)
    assert [name for name, response in responses if response["code"] in (400, 412, 422, 500)] == []
    headers = [header for _name, response in responses for header in response["header"]]
    assert {header["value"] for header in headers if header["key"].lower() == "content-language"} == {"en"}
