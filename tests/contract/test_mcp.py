"""The MCP server of docs/llm.md, unmodified, with the official SDK's client in place of a model."""

import asyncio
import json
import sys

import pytest

from tests.support.api import Api, ok
from tests.support.contract import ROOT

pytestmark = [pytest.mark.tools, pytest.mark.release]


async def with_tools(url, steps):
    from mcp import ClientSession, StdioServerParameters, stdio_client  # Only make release-check installs it.

    env = {"DICE_URL": url, "no_proxy": "*"}
    script = str(ROOT / "docs/examples/mcp_server.py")
    server = StdioServerParameters(command=sys.executable, args=[script], env=env)
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()

        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return json.loads(result.content[0].text)

        await steps(session, call)


def test_a_whole_game_is_played_beside_another_with_only_the_arguments_that_a_model_needs(client_server):
    async def steps(session, call):
        tools = (await session.list_tools()).tools
        assert {tool.name: set(tool.input_schema["properties"]) for tool in tools} == {
            "createGame": {"players", "open_seats", "ruleset"},
            "getGame": {"game_id"},
            "joinGame": {"game_id", "name", "invite_code"},
            "startGame": {"game_id"},
            "throwDice": {"game_id", "keep"},
            "writeScore": {"game_id", "category"},
            "scoreDice": {"dice", "ruleset"},
        }
        game = await call("createGame", players=["Model", {"bot": "greedy"}])
        own = {"game_id": game["id"]}

        table = api.new_game(["Anna"], open_seats=1)
        await call("joinGame", game_id=table.id, name="Model", invite_code=table.invite_code)
        refused = await session.call_tool("throwDice", {"game_id": table.id})
        assert refused.is_error
        assert "not_your_turn" in refused.content[0].text
        table.play_turn()
        assert (await call("throwDice", game_id=table.id))["turn"]["seat"] == 2

        # A model that joins its own game is still the host.
        waiting = await call("createGame", open_seats=2)
        await call("joinGame", game_id=waiting["id"], name="Model", invite_code=waiting["invite_code"])
        assert (await call("startGame", game_id=waiting["id"]))["status"] == "playing"
        assert (await call("throwDice", game_id=waiting["id"]))["turn"]["seat"] == 1

        while game["turn"]:
            dice = (await call("throwDice", **own))["turn"]["dice"]
            options = (await call("throwDice", **own, keep=[max(dice)]))["turn"]["options"]
            game = await call("writeScore", **own, category=max(options, key=options.get))
        assert game["status"] == "finished"
        assert await call("getGame", **own) == ok(api.get(f"/v1/games/{game['id']}"))
        assert (await call("scoreDice", dice="22316"))["points"]["twos"] == 4

    with Api(client_server.url) as api:
        asyncio.run(with_tools(client_server.url, steps))
