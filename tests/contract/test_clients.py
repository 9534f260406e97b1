"""The clients of openapi-python-client, openapi-typescript and Hey API, generated as the docs describe."""

import importlib
import re
import runpy
import shutil
from pathlib import Path

import pytest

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


def test_the_typescript_types_compile_strictly_and_the_example_plays(section, tmp_path):
    shutil.copy(Path(__file__).with_name("usage.ts"), tmp_path)
    printed = section("TypeScript types with openapi-typescript").generate().run_typescript()
    assert re.fullmatch(r"1 chance \d+\n2 \w+ \d+\n", printed)

    # The client to copy is checked here too, since generating the types takes seconds.
    shutil.copy(Path(__file__).with_name("client_usage.ts"), tmp_path)
    shutil.copy(ROOT / "docs/examples/dice_client.js", tmp_path)
    options = "--allowJs --checkJs --strict --noEmit --module nodenext --target es2022 --skipLibCheck"
    run(tmp_path, f"npx tsc {options} --typeRoots none --lib es2022,dom client_usage.ts")


@pytest.mark.release
def test_the_streaming_client_yields_events_and_games_and_is_typed_so(section):
    types = """
import type { Event, Game, StreamEventsResponses } from "./client/index.js";
export const typed = (message: StreamEventsResponses[200]): Event | Game => message;
process.exit();
declare const process: { exit(): never };
"""
    printed = section("TypeScript with streaming").generate().run_typescript(types)
    assert re.fullmatch(r"rolled \[[ 1-6,]+\]\nscored \[[ 1-6,]+\]\nNext: 2\n", printed)
