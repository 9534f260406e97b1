"""The figures, as Markdown: every load that was run, and the targets."""

import os
import platform
import sqlite3
from pathlib import Path

import psutil

from tests.bench.load import middle

LOAD_COLUMNS = ("load", "a second", "range", "median ms", "p99 ms", "server µs", "PostgreSQL µs", "client µs")
TARGET_COLUMNS = ("measure", "figure", "target", "result")


class Report:
    def __init__(self):
        self.loads, self.targets = [], []

    def add_loads(self, title, results, base=None):
        """Record each side's runs, and return each side's medians.

        `base` names a side that runs another commit. It is compared with the first side, and not returned.
        """
        medians = {name: middle(runs) for name, runs in results.items()}
        for name, run in medians.items():
            rates = [each.rate for each in results[name]]
            speed = (f"{run.rate:,.0f}", f"{min(rates):,.0f} to {max(rates):,.0f}")
            waits = (f"{1e3 * seconds:.1f}" for seconds in (run.p50, run.p99))
            costs = (run.server_cpu, run.database_cpu, run.client_cpu)
            self.loads.append(
                (f"{title}: {name}", *speed, *waits, *(f"{1e6 * cpu:,.0f}" if cpu else "" for cpu in costs))
            )
        if base:
            theirs, ours = medians.pop(base), next(iter(medians.values()))
            self.note(f"Rate of {title}, to {base}", ours.rate / theirs.rate)
            self.note(f"CPU time of {title}, to {base}", ours.server_cpu / theirs.server_cpu)
        return medians

    def note(self, measure, figure, unit="×"):
        self.targets.append((measure, _spell(figure, unit), "", ""))

    def at_least(self, measure, figure, target, unit="×"):
        self._judge(measure, _spell(figure, unit), f"at least {target} {unit}", figure >= target)

    def at_most(self, measure, figure, target, unit="×"):
        self._judge(measure, _spell(figure, unit), f"at most {target} {unit}", figure <= target)

    def _judge(self, measure, figure, target, met):
        self.targets.append((measure, figure, target, "met" if met else "**missed**"))

    def __str__(self):
        return f"{_table(TARGET_COLUMNS, '|---|--:|---|---|', self.targets)}\n\n" + _table(
            LOAD_COLUMNS, "|---" + "|--:" * 7 + "|", self.loads
        )


def machine(folder):
    """Describe the machine, including its file system, since on tmpfs a sync is free."""
    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    disk = max(mounts, key=lambda mount: len(mount.mountpoint))
    return (
        f"{os.cpu_count()} cores of {_processor()}, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{disk.fstype}; {platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}"
    )


def _processor():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def _spell(figure, unit):
    return f"{figure:,.{0 if figure >= 100 else 1 if figure >= 10 else 2}f} {unit}"


def _table(columns, rule, rows):
    head, *body = ("| " + " | ".join(cells) + " |" for cells in (columns, *rows))
    return "\n".join((head, rule, *body))
