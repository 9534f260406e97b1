import logging
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import psutil
import pytest

from kockapoker.language import translate
from kockapoker.rules import sheet
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.rulesets import HouseRules
from kockapoker.solver.builder import Builder
from kockapoker.solver.files import ValueTableFile, build_lock
from kockapoker.solver.value_tables import ValueTables
from tests.support.rulesets import KOCKAPOKER, YAHTZEE, YATZY, rules_for

# This table is saved to disk like the large ones, but is quick to build.
SHORT = replace(YAHTZEE, categories=(*YAHTZEE.categories[4:6], *YAHTZEE.categories[-3:]), upper_target=33)

WORKER = """
import sys, time
from pathlib import Path
from kockapoker.rules.errors import Unavailable
from kockapoker.ruleset_files import SHIPPED
from kockapoker.solver.value_tables import ValueTables

tables = ValueTables(Path(sys.argv[1]))
while True:
    try:
        par = tables.get(SHIPPED["yahtzee"]).values[0, 0]
        print(par, next(Path(sys.argv[1]).glob("*.table")).stat().st_mtime_ns)
        break
    except Unavailable:
        if sys.argv[2] == "leave":
            input("building\\n")
            break
        time.sleep(0.02)
"""


def eventually(look, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(Unavailable):
            if found := look():
                return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def builders(folder):
    """Return the builder processes that this process started for this folder."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "kockapoker.solver.builder" in child.cmdline() and str(folder) in child.cmdline()[-1]:
                found.append(child)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def error_of(tables, rules):
    with pytest.raises(Unavailable) as refused:
        tables.get(rules)
    return refused.value


def flipped(content, place):
    damaged = bytearray(content)
    damaged[place] ^= 1
    return damaged


@pytest.fixture
def folder(tmp_path):
    yield tmp_path / "cache"
    for builder in builders(tmp_path):
        builder.kill()


@pytest.fixture
def unwritable(tmp_path):
    """Return a folder that not even root can write to."""
    (tmp_path / "file").touch()
    return tmp_path / "file" / "cache"


def test_racing_threads_share_one_small_table_and_need_no_disk(unwritable):
    tables = ValueTables(unwritable)
    with ThreadPoolExecutor(8) as pool:
        got = list(pool.map(tables.get, [KOCKAPOKER] * 8))
    assert len(set(map(id, got))) == 1
    assert got[0].rules is KOCKAPOKER


def test_building_reports_progress_up_to_its_total_and_is_done_once(folder):
    steps = []
    ValueTables(folder).build(SHORT, lambda *step: steps.append(step))
    assert len(steps) > 1
    assert steps == sorted(set(steps))
    assert steps[-1][0] == steps[-1][1]
    ValueTables(folder).build(SHORT, lambda *step: pytest.fail("built again"))


def test_a_large_table_is_mapped_from_its_file_without_writing_anything(folder):
    ValueTables(folder).build(SHORT)
    path = ValueTableFile(folder, SHORT).path
    path.with_suffix(".lock").unlink(missing_ok=True)
    table = ValueTables(folder).get(SHORT)
    assert list(folder.iterdir()) == [path]
    assert not table.values.flags.writeable
    if psutil.LINUX:
        assert str(path) in {mapped.path for mapped in psutil.Process().memory_maps()}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content[: len(content) // 2],
        lambda content: content + b"\0",
        lambda content: bytes(len(content)),
        lambda content: flipped(content, 0),
        lambda content: flipped(content, len(content) // 2),
        lambda content: flipped(content, -1),
    ],
)
def test_a_damaged_file_is_never_read_and_is_built_again(folder, damage):
    file = ValueTableFile(folder, SHORT)
    file.build()
    sound = file.path.read_bytes()
    file.path.write_bytes(damage(sound))
    assert file.read() is None
    ValueTables(folder).build(SHORT)
    assert file.path.read_bytes() == sound


def test_the_table_of_other_rules_is_not_accepted(folder):
    ours, other = ValueTableFile(folder, SHORT), ValueTableFile(folder, replace(SHORT, upper_bonus=36))
    other.build()
    shutil.copy(other.path, ours.path)
    assert ours.read() is None


def test_files_are_named_by_what_the_rules_score_and_allow(folder, monkeypatch):
    *categories, last = YAHTZEE.categories
    changes = [
        {"rolls_per_turn": 2},
        {"upper_bonus": 36},
        {"upper_target": 62},
        {"joker_bonus": 50},
        {"joker": "free"},
        {"categories": (*categories, replace(last, fixed_points=20))},
        {"categories": (last, *categories)},
    ]
    paths = [ValueTableFile(folder, replace(YAHTZEE, **change)).path for change in [{}, *changes]]
    assert ValueTableFile(folder, replace(YAHTZEE, name="Another name")).path == paths[0]
    forced = sheet.options
    monkeypatch.setattr(sheet, "options", lambda rules, *rest: forced(replace(rules, joker=None), *rest))
    paths.append(ValueTableFile(folder, replace(YAHTZEE)).path)
    assert len(set(paths)) == len(paths)


def test_an_interrupted_build_leaves_no_file(folder):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ValueTables(folder).build(SHORT, interrupt)
    assert {path.suffix for path in folder.iterdir()} <= {".lock"}


def test_of_racing_builds_only_one_does_the_work(folder):
    def finished_builds(_):
        steps = []
        ValueTables(folder).build(SHORT, lambda done, total: steps.append(done == total))
        return sum(steps)

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(finished_builds, range(6))) == 1


@pytest.mark.slow
@pytest.mark.release
def test_racing_workers_end_up_with_one_and_the_same_file(folder):
    command = [sys.executable, "-c", WORKER, folder, "wait"]
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    try:
        [response] = {worker.communicate(timeout=300)[0] for worker in workers}
    finally:
        for worker in workers:
            worker.kill()
    par, written = response.split()
    assert float(par) == pytest.approx(254.5877287345, abs=1e-8)
    assert ValueTableFile(folder, YAHTZEE).path.stat().st_mtime_ns == int(written)


@pytest.mark.slow
@pytest.mark.release
def test_a_damaged_file_is_rebuilt_in_the_background_even_if_a_builder_dies(
    folder, table_of, cache_dir, caplog
):
    sound = table_of(YAHTZEE)
    folder.mkdir()
    content = ValueTableFile(cache_dir, YAHTZEE).path.read_bytes()
    ValueTableFile(folder, YAHTZEE).path.write_bytes(flipped(content, 1000))
    tables = ValueTables(folder)

    error = error_of(tables, YAHTZEE)
    assert error.retry_after > 0
    assert "Yahtzee" in translate(error.detail, "hu") != error.detail
    assert "damaged" in caplog.text
    error_of(tables, YAHTZEE)
    [first] = builders(folder)
    eventually(lambda: list(folder.glob("*.draft")))
    if psutil.POSIX:
        assert first.nice() == min(psutil.Process().nice() + 10, 19)
    first.kill()
    eventually(lambda: "ended with status" in caplog.text)
    assert not first.is_running()  # A zombie process would count as running.

    assert np.array_equal(eventually(lambda: tables.get(YAHTZEE)).values, sound.values)
    assert not list(folder.glob("*.draft"))


def test_no_builder_starts_while_another_process_is_building_any_table(folder):
    with build_lock(folder):
        assert "still preparing" in error_of(ValueTables(folder), YATZY).detail
        assert not builders(folder)


def test_requests_for_the_odds_of_all_house_rules_start_one_builder(folder):
    for switches in product((1, 2, 3), (False, True), (False, True)):
        with pytest.raises(Unavailable, match="still preparing"):
            ValueTables(folder).distributions(rules_for("kockapoker", HouseRules(*switches)))
    assert len(builders(folder)) == 1


def test_a_builder_ends_with_its_server(folder):
    command = [sys.executable, "-c", WORKER, folder, "leave"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        [builder] = eventually(lambda: builders(folder))
        server.communicate(b"\n", timeout=60)
    assert server.returncode == 0
    eventually(lambda: has_ended(builder))
    assert not list(folder.glob("*.table"))


def test_an_unwritable_folder_is_logged_once_with_its_cause(unwritable, caplog):
    tables = ValueTables(unwritable)
    error = error_of(tables, YATZY)
    error_of(tables, YATZY)
    [record] = caplog.records
    assert record.levelno == logging.ERROR
    assert "Not a directory" in record.getMessage()
    assert str(unwritable) in record.getMessage()
    assert str(unwritable) not in error.detail
    assert "Not a directory" in translate(error.detail, "hu") != error.detail
    with pytest.raises(NotADirectoryError):
        tables.build(YATZY)


def test_the_log_and_the_response_name_what_stopped_a_builder(folder, caplog):
    ValueTableFile(folder, YATZY).path.with_suffix(".draft").mkdir(parents=True)
    tables = ValueTables(folder)
    eventually(lambda: "Is a directory" in error_of(tables, YATZY).detail)
    eventually(lambda: "Is a directory" in caplog.text)


def test_the_pause_after_each_failure_grows_to_an_hour(unwritable):
    builder, pauses = Builder(ValueTableFile(unwritable, YATZY)), []
    for _failure in range(8):
        builder.next_try = 0
        builder.start()
        pauses.append(builder.next_try - time.monotonic())
    assert pauses == pytest.approx([2, 8, 32, 128, 512, 2048, 3600, 3600], abs=2)


def test_a_builder_refuses_rules_other_than_its_servers(folder, caplog):
    error_of(ValueTables(folder), replace(YATZY, upper_bonus=51))
    eventually(lambda: "Restart it" in caplog.text)
    assert not list(folder.glob("*.table"))
