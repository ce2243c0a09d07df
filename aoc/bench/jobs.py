"""The jobs that a worker does for `aoc bench`: a private pytest run, and naming the machine."""

import os
import platform
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import pytest
from pytest_benchmark.plugin import get_cpu_info
from pytest_benchmark.stats import Stats

from aoc.bench.collecting import DayFile
from aoc.bench.sampling import BEFORE_ROUND
from aoc.bench.timings import Machine, Timing
from aoc.puzzles.case import Case
from aoc.running import channel
from aoc.workspace.discovery import DayModule

# Modules and phases take turns, so that a busy moment on the machine is not all one's own.
_TURNS = 3
_HEARTBEAT = 0.2
Key = tuple[str | None, str]
"""A variant and a phase."""


def describe_machine(_report: Callable[..., None]) -> Machine:
    info: dict[str, Any] = get_cpu_info()  # type: ignore[no-untyped-call]
    return Machine(
        f"{platform.python_implementation()} {platform.python_version()}",
        info.get("brand_raw") or platform.machine(),
        platform.system(),
    )


def measure(
    report: Callable[..., None], work: list[tuple[DayModule, str, Case]], budget: float
) -> dict[Key, Timing | str]:
    """For each module and phase in `work`, its timing or what went wrong."""
    plugin = _Measurer(report, work)
    # Nothing of the user's own pytest set-up may change the figures.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    with (
        tempfile.TemporaryDirectory() as folder,
        open(os.devnull, "r+", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        os.dup2(nowhere.fileno(), 0)
        sys.breakpointhook = lambda *_, **__: None
        pytest.main(
            [
                *(folder, f"--rootdir={folder}", "-c", os.devnull, "--noconftest", "-s"),
                *("-p", "no:cacheprovider", "-p", "pytest_benchmark.plugin", "--assert=plain"),
                f"--benchmark-storage={folder}",
                f"--benchmark-max-time={budget / _TURNS:f}",
                "--benchmark-min-rounds=1",
            ],
            plugins=[plugin],
        )
    return {key: _timing(stats) for key, stats in plugin.samples.items()} | plugin.failures


def _timing(stats: Stats) -> Timing:
    seconds = (stats.median, stats.q1, stats.q3, stats.min, stats.max)
    median, q1, q3, least, most = (round(value * 1e9) for value in seconds)
    return Timing(median, q1, q3, least, most, stats.rounds)


class _Measurer:
    def __init__(
        self, report: Callable[..., None], work: list[tuple[DayModule, str, Case]]
    ) -> None:
        self._report, self._work = report, work
        self._keys: dict[int, Key] = {}
        self._current: Key = (None, "")
        self._reported = 0.0
        self.samples: dict[Key, Stats] = defaultdict(Stats)
        self.failures: dict[Key, str] = {}

    def pytest_collection(self, session: pytest.Session) -> bool:
        session.config.stash[BEFORE_ROUND] = self._heartbeat
        for module, phase, case in self._work * _TURNS:
            file = DayFile.from_parent(session, path=module.path, module=module)
            session.items.append(file.benchmark(phase, case))
            self._keys[id(session.items[-1])] = (module.variant, phase)
        return True

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._current, self._reported = self._keys[id(item)], 0
        self._heartbeat()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        try:
            yield
        except BaseException as error:
            self.failures[self._current] = str(error)
            raise
        self.samples[self._current].data += item.funcargs["benchmark"].stats.stats.data

    def _heartbeat(self) -> None:
        """Shows progress, and makes the time limit one for each round."""
        if time.monotonic() - self._reported > _HEARTBEAT:
            self._report(channel.PROGRESS, self._current)
            self._reported = time.monotonic()
