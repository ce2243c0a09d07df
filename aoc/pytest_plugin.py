"""The pytest plugin's hooks. Every pytest run loads them, so they import nothing until needed."""

import re
from collections.abc import Generator
from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Collect the days even where `testpaths` lists only the user's own tests."""
    days = config.rootpath / "days"
    if config.args_source == config.ArgsSource.TESTPATHS and any(days.glob("y????/day*.py")):
        listed = [(config.rootpath / path).resolve() for path in config.args]
        if not any(path.is_relative_to(days) or days.is_relative_to(path) for path in listed):
            config.args.append(str(days))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if not re.search(r"/days/y[0-9]{4}/day[^/]*\.py$", file_path.as_posix()):
        return others

    from aoc.bench.collecting import DayFile
    from aoc.workspace.discovery import DayModule, Source

    module = DayModule.at(file_path, Source("days", file_path.parents[1]))
    # In place of the others: named on the command line, it would be imported as a test module.
    return [DayFile.from_parent(parent, path=file_path, module=module)] if module else others
