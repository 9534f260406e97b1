"""The examples in the docs, exactly as printed."""

import random
import re
import shutil
import subprocess
import sys

import pytest

import kockapoker
from kockapoker.http.errors import PROBLEM_TYPES
from tests.support.api import ok
from tests.support.contract import DOCUMENT, ROOT
from tests.support.hosting import doc_page
from tests.support.playing import play_with_rerolls
from tests.support.server import environment

pytestmark = pytest.mark.ci_database("sqlite")

DOCS = ROOT / "docs"


def run(*command, typed):
    env = environment(no_proxy="*", PYTHONPATH=str(ROOT))
    return subprocess.run(command, input=typed, env=env, capture_output=True, encoding="utf-8", timeout=120)


def test_the_fair_dice_snippet_recomputes_every_roll(server, api):
    snippet = re.search(r"<<'PYTHON'\n(.*)\nPYTHON", doc_page("fair-dice.md"), re.DOTALL)[1]
    table = api.new_game(["Béla", "Anna", *[{"bot": "random"}] * 3], ruleset="yatzy")
    ok(table.roll()), ok(table.delete("/players/1"))  # An interrupted turn keeps its number.
    play_with_rerolls(table, random.Random(4))
    rolls = sum(event["type"] == "rolled" for event in table.events())
    done = run(sys.executable, "-I", "-S", "-", server.url + table.path, typed=snippet)
    assert (done.stdout, done.stderr) == (f"{rolls} throws are correct\n", "")


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="the game uses curl and jq")
def test_the_terminal_game_is_played_to_its_end(server, api):
    categories = list(ok(api.get("/v1/scores?dice=22316"))["points"])
    typed = ["sevens", "", "keep 9", "keep", "keep", "Egyesek", "ones", *categories[1:]]
    done = run(DOCS / "examples/play.sh", 'Bé "la"', "greedy", server.url, typed="\n".join(typed) + "\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert len(re.findall("^! ", done.stdout, re.MULTILINE)) == 5
    game = ok(api.get(re.search(r"kockapoker verify (\S+)", done.stdout)[1]))
    assert (game["status"], game["players"][0]["name"]) == ("finished", 'Bé "la"')
    totals = re.findall(r"^total +(\d+) +(\d+)$", done.stdout, re.MULTILINE)[-1]
    assert list(map(int, totals)) == [player["total"] for player in game["players"]]
    assert f"Winner: {game['players'][game['winners'][0] - 1]['name']}" in done.stdout


def test_the_docs_list_every_error_code_and_event_type():
    rows = re.findall(r"^\| (\d{3})[\d, ]* \| `(\w+)`", doc_page("errors.md"), re.MULTILINE)
    assert {code: int(status) for status, code in rows} == {
        code: kind.status for code, kind in PROBLEM_TYPES.items()
    }
    types = DOCUMENT["components"]["schemas"]["Event"]["discriminator"]["mapping"]
    assert [kind for kind in types.keys() - {"unknown"} if f"`{kind}`" not in doc_page("events.md")] == []


@pytest.mark.browser
def test_the_browser_snippet_plays_a_game_from_another_origin(make_server, other_origin, tmp_path):
    snippet = (DOCS / "examples/play.html").read_text("utf-8")
    shutil.copy(DOCS / "examples/dice_client.js", tmp_path)
    with make_server() as server:
        (tmp_path / "index.html").write_text(snippet.replace("http://localhost:8000", server.url), "utf-8")
        # This needs its own process, since a thread can run only one Playwright and other tests keep theirs.
        done = run(sys.executable, "-m", "tests.support.browsing", other_origin, typed="")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"Anna \d+, Robot 1 \d+: finished\n", done.stdout)


def test_the_python_lines_give_what_their_comments_say():
    lines = re.findall(r"^(kockapoker\.score.*)  # (\d+)$", doc_page("python.md"), re.MULTILINE)
    assert len(lines) == 3
    assert [eval(line, {"kockapoker": kockapoker}) for line, _said in lines] == [int(n) for _line, n in lines]
