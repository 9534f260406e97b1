"""An MCP server that lets an LLM play. It needs fastmcp, and DICE_URL unless that is localhost:8000."""

import os

import httpx2
from fastmcp import FastMCP

host_tokens, seat_tokens = {}, {}  # By game id


def with_token(request):
    """Send the token of the game in the path. Creating or joining a game needs none."""
    tokens = host_tokens if request.url.path.endswith("/start") else host_tokens | seat_tokens
    if not request.url.path.endswith("/players"):
        for game_id in tokens.keys() & request.url.path.split("/"):
            request.headers["Authorization"] = f"Bearer {tokens[game_id]}"
    return request


async def keep_token(response):
    if response.status_code == 201 and await response.aread():
        new = response.json()
        if "tokens" in new:
            host_tokens[new["id"]] = new["tokens"]["host"]
        else:
            seat_tokens[new["game"]["id"]] = new["token"]


url = os.environ.get("DICE_URL", "http://localhost:8000").rstrip("/")
document = httpx2.get(f"{url}/openapi.json?subset=play").raise_for_status().json()
client = httpx2.AsyncClient(base_url=url, auth=with_token, event_hooks={"response": [keep_token]}, timeout=30)
FastMCP.from_openapi(document, client, name="Kockapóker", validate_output=False).run(show_banner=False)
