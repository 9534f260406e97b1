"""The clients of openapi-python-client, openapi-typescript and Hey API, generated as the docs describe."""

import importlib
import re
import runpy
import shutil
from pathlib import Path

import pytest

from tests.releases import scenarios
from tests.support.api import Api
from tests.support.contract import DOCUMENT, ROOT
from tests.support.generators import Section, run

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def python(tmp_path_factory, client_server):
    section = Section(
        "Python with openapi-python-client", tmp_path_factory.mktemp("python"), client_server.url
    )
    (section.folder / "client.yaml").write_text(section.block("yaml"))
    return section.generate()


@pytest.fixture(scope="module")
def generated(python):
    """Import a module of the generated Python client."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(python.folder)
        patch.setenv("NO_PROXY", "127.0.0.1")
        yield lambda name: importlib.import_module(f"kockapoker_client.{name}")


@pytest.fixture(scope="module")
def released(python, generated):
    """Import a module of a Python client that was generated from the document of version 1.1.0."""
    options = "--config client.yaml --meta none --output-path released"
    document = ROOT / "tests/releases/1.1.0/openapi.json"
    run(python.folder, f"openapi-python-client generate --path {document} {options}")
    importlib.invalidate_caches()
    return lambda name: importlib.import_module(f"released.{name}")


def test_the_python_client_has_every_operation_and_one_type_for_each_choice(generated):
    modules = list(Path(generated("api").__file__).parent.glob("*/[a-z]*.py"))
    assert len(modules) == sum(len(item.keys() - {"parameters"}) for item in DOCUMENT["paths"].values())
    for module in modules:
        assert generated(f"api.{module.parent.name}.{module.stem}").sync_detailed
    assert [name for name in generated("models").__all__ if re.search("Lang$|.Visibility", name)] == []


def test_the_python_client_plays_a_whole_game_and_reads_its_events(generated, python, tmp_path):
    (tmp_path / "example.py").write_text(python.block("python"), "utf-8")
    played = runpy.run_path(str(tmp_path / "example.py"))
    game, client, models = played["game"], played["host"], generated("models")
    assert game.status is models.GameStatus.FINISHED
    assert game.winners

    events = generated("api.events.list_events").sync(game.id, client=client, limit=500).events
    assert [event.seq for event in events] == list(range(1, game.version + 1))
    assert isinstance(events[-1], models.FinishedEvent)
    scored = [event for event in events if isinstance(event, models.ScoredEvent)]
    assert len(scored) == 30
    for player in game.players:
        assert sum(event.points for event in scored if event.seat == player.seat) == player.total

    refused = generated("api.turns.throw_dice").sync(game.id, client=client)
    assert refused.code is models.ProblemCode.GAME_OVER
    stream = generated("api.events.stream_events").sync(game.id, client=client)
    assert "event: game" in stream
    sheet = generated("api.sheet_files.get_sheet_pdf").sync(game.id, client=client)
    assert sheet.payload.read().startswith(b"%PDF")


def test_the_python_client_reads_a_later_releases_values(generated, later_release, later_webhook):
    client = generated("client").Client(later_release)
    waved, resigned = generated("api.events.list_events").sync("id", client=client).events
    assert (type(waved).__name__, waved.type_, resigned.reason) == ("UnknownEvent", "waved", "fell_asleep")
    assert generated("api.games.get_game").sync("id", client=client).code == "too_noisy"
    message = generated("models").Webhook.from_dict(later_webhook)
    assert (message.type_, message.data.game.ruleset) == ("game.paused", "ours")


def test_the_python_client_keeps_every_module_of_the_released_one(python, released):
    old, new = (
        {path.relative_to(folder) for path in folder.rglob("*.py")}
        for folder in (Path(released("api").__file__).parents[1], python.folder / "kockapoker_client")
    )
    assert len(old) > 150
    assert old - new == set()


def test_the_released_python_client_plays_and_reads_every_list_among_newer_data(python, released, tmp_path):
    def call(operation, *arguments, token=None, **options):
        clients = released("client")
        client = clients.AuthenticatedClient(server.url, token) if token else clients.Client(server.url)
        called.add(operation.partition(".")[2])
        response = released(f"api.{operation}").sync_detailed(*arguments, client=client, **options)
        assert response.status_code == 200, response.content
        return response.parsed

    called = set()
    with scenarios.server_with_own_ruleset(tmp_path) as server, Api(server.url) as api:
        record = scenarios.fill(api, server.database_url, webhook_url=None)
        example = re.sub(r'URL = ".*"', f'URL = "{server.url}"', python.block("python"))
        (tmp_path / "example.py").write_text(example.replace("kockapoker_client", "released"), "utf-8")
        assert runpy.run_path(str(tmp_path / "example.py"))["game"].winners

        assert len(call("rule_sets.list_rulesets").rulesets) == 3
        assert call("players.get_leaderboard").entries
        assert "ours" in call("players.get_player", record["own_ruleset_player"]["id"]).stats
        games = call("games.list_public_games").games
        for player in record["players"]:
            games += call("players.list_own_games", player["id"], token=player["token"]).games
        for key in (record["app"]["key"], record["web_app"]["old_key"]):
            games += call("apps.list_app_games", token=key).games
            assert call("players.get_leaderboard", token=key).entries
            for player in call("apps.list_app_players", token=key).players:
                games += call("players.list_own_games", player.id, token=key).games
        game_ids = {game.id for game in games} | {record["games"]["test"]["id"]}
        assert {record["web_app"]["waiting_game_id"], record["games"]["forfeit"]["id"]} < game_ids
        for game_id in game_ids:
            version = call("games.get_game", game_id).version
            assert len(call("events.list_events", game_id, limit=500).events) == version
            call("turns.list_turns", game_id), call("seats.list_seats", game_id)
        call("index.list_routes")
    modules = Path(released("api").__file__).parent.glob("*/list_*.py")
    assert {module.stem for module in modules} <= called


def test_the_typescript_types_compile_strictly_and_the_example_plays(section, tmp_path):
    shutil.copy(Path(__file__).with_name("usage.ts"), tmp_path)
    printed = section("TypeScript types with openapi-typescript").generate().run_typescript()
    assert re.fullmatch(r"1 chance \d+\n2 \w+ \d+\n", printed)


def test_the_streaming_client_yields_events_and_games_and_is_typed_so(section):
    types = """
import type { Event, Game, StreamEventsResponses } from "./client/index.js";
export const typed = (message: StreamEventsResponses[200]): Event | Game => message;
process.exit();
declare const process: { exit(): never };
"""
    printed = section("TypeScript with streaming").generate().run_typescript(types)
    assert re.fullmatch(r"rolled \[[ 1-6,]+\]\nscored \[[ 1-6,]+\]\nNext: 2\n", printed)
