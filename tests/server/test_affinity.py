import os

import pytest

from tests.support.processes import is_gone, workers_of
from tests.support.server import COMMAND, Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def two_cores():
    cores = sorted(os.sched_getaffinity(0))[:2] if hasattr(os, "sched_getaffinity") else []
    if len(cores) < 2:
        pytest.skip("needs Linux and two cores")
    return cores


def serving(folder, cores, workers):
    return Server(folder, workers=workers, command=["taskset", "-c", ",".join(map(str, cores)), COMMAND])


def cores_by_worker(server):
    """Return the cores of each worker's main thread and newest thread. numpy's idle one may be older."""
    return sorted(
        sorted({*worker.cpu_affinity(), *os.sched_getaffinity(worker.threads()[-1].id)})
        for worker in workers_of(server)
    )


def test_with_a_worker_for_each_core_each_has_its_own_and_so_does_a_replacement(tmp_path, two_cores):
    with serving(tmp_path, two_cores, 2) as server:
        assert cores_by_worker(server) == [[core] for core in two_cores]
        killed = max(workers_of(server), key=lambda worker: worker.cpu_affinity())
        killed.kill()
        wait_until(lambda: is_gone(killed))
        assert cores_by_worker(server) == [[core] for core in two_cores]


@pytest.mark.parametrize("workers", [1, 3])
def test_any_other_number_of_workers_may_use_every_core(tmp_path, two_cores, workers):
    with serving(tmp_path, two_cores, workers) as server:
        assert cores_by_worker(server) == [two_cores] * workers
