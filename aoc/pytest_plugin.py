"""The pytest plugin's hooks. Every pytest run loads them, so they import nothing until needed."""

import os
import re
from collections.abc import Generator
from functools import cache
from pathlib import Path

import pytest

_DEFAULT_DAY = re.compile(r"/days/y[0-9]{4}/day[^/]*(?<!\.toml)$")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Collect the solutions even where `testpaths` lists only the user's own tests."""
    _may_be_adopted.cache_clear()
    if config.args_source != config.ArgsSource.TESTPATHS:
        return
    days = config.rootpath / "days"
    if _may_be_adopted(config.rootpath):
        from aoc.pytest_items import solution_files

        wanted = solution_files(config)
    else:
        wanted = [days] if any(days.glob("y????/day*.*")) else []
    listed = [(config.rootpath / path).resolve() for path in config.args]
    for each in wanted:
        if not any(path.is_relative_to(each) or each.is_relative_to(path) for path in listed):
            config.args.append(str(each))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    """Collect a solution's file as its examples and answers, and leave any other file alone."""
    others = yield
    if not (_DEFAULT_DAY.search(file_path.as_posix()) or _may_be_adopted(file_path.parent)):
        return others

    from aoc.pytest_items import collector_for

    # In place of the others: named on the command line, it would be imported as a test module.
    collector = collector_for(file_path, parent)
    return [collector] if collector else others


@cache
def _may_be_adopted(folder: Path) -> bool:
    """Return whether the settings in this folder, or in one above it, say where solutions are."""
    if os.path.isfile(folder / "pyproject.toml"):
        from aoc.errors import AocError
        from aoc.workspace.settings import has_adopted_solutions

        try:
            if has_adopted_solutions(folder):
                return True
        except AocError:  # which the collection reports
            return True
    return folder.parent != folder and _may_be_adopted(folder.parent)
