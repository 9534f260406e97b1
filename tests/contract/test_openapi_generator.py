"""The clients of openapi-generator, generated as docs/generated-clients.md describes."""

import json
import re
from importlib.resources import files

import pytest

from tests.support.contract import OPERATIONS
from tests.support.generators import run

pytestmark = pytest.mark.tools


def test_the_python_client_plays_lists_games_and_reads_later_values(
    section, app_with_a_game, later_release, later_webhook
):
    python = section("Python with openapi-generator").generate()
    key, game_id = app_with_a_game
    more = f"""
app = api.ApiClient(api.Configuration(host=URL, access_token={key!r}))
print(*[game.id for game in api.AppsApi(app).list_app_games().games])
player = api.PlayersApi(anonymous).register_player(api.NewPlayer(name="Anna")).to_dict()
own = api.ApiClient(api.Configuration(host=URL, access_token=player["token"]))
seats = api.NewGame.from_dict({{"players": [{{"player_id": player["id"], "name": "Panni"}}]}})
[seat] = api.GamesApi(own).create_game(seats).players
print(seat.name, seat.player_id == player["id"])

later = api.ApiClient(api.Configuration(host={later_release!r}))
waved, resigned = [event.actual_instance for event in api.EventsApi(later).list_events("id").events]
print(type(waved).__name__, waved.type, resigned.reason)
try:
    api.GamesApi(later).get_game("id")
except api.ApiException as error:
    print(error.data.code)
message = api.Webhook.from_dict({later_webhook!r})
print(message.type, message.data.game.ruleset)
"""
    (python.folder / "example.py").write_text(python.block("python") + more, "utf-8")
    played, *rest = run(python.folder, "python example.py").splitlines()
    assert re.fullmatch(r"finished \[[12, ]+\]", played)
    assert rest == [game_id, "Panni True", "UnknownEvent waved fell_asleep", "too_noisy", "game.paused ours"]


def test_the_typescript_client_plays_lists_games_and_reads_later_values(
    section, app_with_a_game, later_release
):
    key, game_id = app_with_a_game
    more = f"""
import {{ AppsApi, EventsApi, ProblemFromJSON, NewGameToJSON }} from "./client/index.js";
const listed = await new AppsApi(new Configuration({{ basePath, accessToken: "{key}" }})).listAppGames();
console.log(listed.games.map((game) => game.id).join());
console.log(JSON.stringify(NewGameToJSON({{ players: [{{ playerId: "p", name: "Panni" }}] }}).players));

const later = new Configuration({{ basePath: "{later_release}" }});
console.log((await new EventsApi(later).listEvents({{ gameId }})).events.map((event) => event.type).join());
await new GamesApi(later).getGame({{ gameId }}).catch(async (error) => {{
  console.log(ProblemFromJSON(await error.response.json()).code);
}});
"""
    printed = section("TypeScript with openapi-generator").generate().run_typescript(more)
    played, listed, seats, *later = printed.splitlines()
    assert played.startswith("finished [")
    assert listed == game_id
    assert json.loads(seats) == [{"player_id": "p", "name": "Panni"}]
    assert later == ["waved,resigned", "too_noisy"]


def source(folder, pattern):
    return "".join(path.read_text("utf-8") for path in folder.glob(pattern))


@pytest.mark.release
def test_the_go_client_has_every_operation_and_compiles(section, tmp_path):
    section("Go with openapi-generator").generate()
    code = source(tmp_path, "client/api_*.go")
    assert [name for name in OPERATIONS if f") {name[0].upper()}{name[1:]}(ctx" not in code] == []
    # Debian's package provides the client's only dependency, so nothing is downloaded.
    run(tmp_path / "client", "go build .", GO111MODULE="off", GOPATH="/usr/share/gocode")


@pytest.mark.release
def test_the_java_client_has_every_operation_and_compiles(section, tmp_path):
    section("Java with openapi-generator").generate()
    code = source(tmp_path, "client/src/main/**/api/*.java")
    assert [name for name in OPERATIONS if f" {name}WithHttpInfo(" not in code] == []
    # The generator's own jar contains Jackson, so nothing is downloaded.
    jars = f"{files('openapi_generator_cli')}/*:/usr/share/java/geronimo-annotation-1.3-spec.jar"
    run(tmp_path, f"javac -proc:none -d classes -cp '{jars}' $(find client/src/main -name '*.java')")
    assert list(tmp_path.glob("classes/**/GamesApi.class"))
