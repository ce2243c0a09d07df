"""The jobs that a worker does for `aoc bench`: a private pytest run, and naming the machine."""

import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable, Generator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import pytest

from aoc.bench.collecting import DayFile
from aoc.bench.sampling import BEFORE_ROUND
from aoc.bench.timings import Machine, Timing
from aoc.cases import Case
from aoc.registry import DayModule
from aoc.running import channel

_FEWEST_ROUNDS = 3
_HEARTBEAT = 0.2
Key = tuple[str | None, str]
"""A variant and a phase."""


def describe_machine(_report: Callable[..., None]) -> Machine:
    from pytest_benchmark.plugin import get_cpu_info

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
                f"--benchmark-max-time={budget:f}",
                f"--benchmark-min-rounds={_FEWEST_ROUNDS}",
            ],
            plugins=[plugin],
        )
    return plugin.outcomes


class _Measurer:
    def __init__(
        self, report: Callable[..., None], work: list[tuple[DayModule, str, Case]]
    ) -> None:
        self._report, self._work = report, work
        self._keys: dict[pytest.Item, Key] = {}
        self._current: Key = (None, "")
        self._reported = 0.0
        self.outcomes: dict[Key, Timing | str] = {}

    def pytest_collection(self, session: pytest.Session) -> bool:
        session.config.stash[BEFORE_ROUND] = self._heartbeat
        for module, phase, case in self._work:
            file = DayFile.from_parent(session, path=module.path, module=module)
            self._keys[file.benchmark(phase, case)] = (module.variant, phase)
        session.items = list(self._keys)
        return True

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._current, self._reported = self._keys[item], 0
        self._heartbeat()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        try:
            yield
        except BaseException as error:
            self.outcomes[self._current] = str(error)
            raise
        stats = item.funcargs["benchmark"].stats.stats
        seconds = (stats.median, stats.q1, stats.q3, stats.min, stats.max)
        median, q1, q3, least, most = (round(value * 1e9) for value in seconds)
        self.outcomes[self._current] = Timing(median, q1, q3, least, most, stats.rounds)

    def _heartbeat(self) -> None:
        """Shows progress, and makes the time limit one for each round."""
        if time.monotonic() - self._reported > _HEARTBEAT:
            self._report(channel.PROGRESS, self._current)
            self._reported = time.monotonic()
