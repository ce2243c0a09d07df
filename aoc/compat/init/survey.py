"""Going through a repository's files to find its solutions, and noting what is passed over."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from aoc.compat.init.draft import Draft, Table
from aoc.compat.init.files import Tree, is_python, read_tree
from aoc.compat.init.names import DayPath, locate, year_in
from aoc.compat.init.roles import Candidate, DayFiles, days_of
from aoc.compat.init.settings import add_import_path, add_inputs, add_second_parts, add_solutions
from aoc.compat.layout import is_ignored
from aoc.core.files import content_of, loose_text_of
from aoc.core.puzzle import Puzzle
from aoc.engine.source import is_notebook
from aoc.errors import SetupError
from aoc.registry.kinds import COMMAND
from aoc.worker.compat.cells import is_python_notebook
from aoc.workspace.layout import Layout

OTHER_LANGUAGES = "other languages"
_CHECKPOINT = "-checkpoint.ipynb"
_NO_YEAR = 0


class Survey(NamedTuple):
    """The settings that a repository needs, and what was found on the way to them."""

    table: Table
    """The whole `[tool.aoc]` table: what was stated, and what was inferred."""
    layout: Layout
    new_days: Sequence[DayFiles] = ()
    """The days that the stated settings did not find."""
    passed_over: Mapping[str, list[str]] = {}
    """The paths that are not taken as solutions, by the reason."""
    year_source: str | None = None
    """The place that gave the year, if it was inferred from something other than the paths."""


def survey(root: Path, stated: Table, year: int | None, python: str) -> Survey:
    """Find the solutions under `root`, and add the settings that they need to the `stated` ones.

    `python` is the one that they run in.
    """
    tree = read_tree(root)
    located = _located_in(tree)
    draft = Draft(root, stated)
    layout = draft.layout()
    usable = [file for file in located.values() if not is_ignored(file.name, layout)]
    dated = _days(root, python, [file for file in usable if file.year], _NO_YEAR)
    yearless = [file for file in usable if not file.year]
    year = year or layout.settings.year
    undated, year_source = _days(root, python, yearless, year or _NO_YEAR), None
    if undated and not year:
        year, year_source = _year_of(tree)
        if not year and not dated:
            raise SetupError(
                f"Nothing says which year {undated[0].mains[0].name} is for.",
                "Give it, as in `aoc init --year 2023`.",
            )
        undated = _days(root, python, yearless, year) if year else []
    # Beside a year's own folder, a numbered file elsewhere is a stray.
    if year in {day.puzzle.year for day in dated}:
        undated = []
    if undated:
        draft.add({"year": year})
    known = draft.registry()
    days = [day for day in (*dated, *undated) if not known.solutions(day.puzzle)]
    days = [day for day in days if not any(known.at(file.path) for file in day.mains)]
    add_solutions(draft, days, located)
    add_second_parts(draft, [day for day in (*dated, *undated) if day not in days])
    layout = draft.layout()
    lacking = [d for d in days if not (draft.is_rerun and layout.input_path(d.puzzle).is_file())]
    add_inputs(draft, lacking, tree)
    add_import_path(draft, days, tree, located)
    layout = draft.layout()
    passed_over = _passed_over(tree, located, layout, [*dated, *undated], bool(undated))
    return Survey(draft.table, layout, days, passed_over, year_source if undated else None)


def runnable_files(layout: Layout, python: str) -> dict[Puzzle, list[Path]]:
    """Return all the files that could solve each day, whether or not the settings name them."""
    located = _located_in(read_tree(layout.root))
    usable = [file for file in located.values() if not is_ignored(file.name, layout)]
    days = _days(layout.root, python, usable, layout.settings.year or _NO_YEAR)
    return {day.puzzle: [file.path for file in (*day.mains, *day.others)] for day in days}


def _located_in(tree: Tree) -> dict[str, DayPath]:
    """Return the files of Python, notebooks among them, whose paths name a day."""
    names = (name for name in tree.files if is_python(name) and not name.endswith(_CHECKPOINT))
    return locate(name for name in names if not _is_other_language(tree.root / name))


def _is_other_language(path: Path) -> bool:
    if is_notebook(path):
        return not is_python_notebook(content_of(path))
    return path.suffix.lower() in COMMAND.suffixes


def _days(root: Path, python: str, files: list[DayPath], year: int) -> list[DayFiles]:
    candidates = [Candidate(root, file, file.year or year, python) for file in files]
    return days_of([each for each in candidates if not each.is_test and each.path.is_file()])


def _year_of(tree: Tree) -> tuple[int | None, str | None]:
    """Return the year of a repository whose paths do not have it, and where that is said."""
    if year := year_in(tree.root.name):
        return year, "the folder's name"
    for name in tree.files:
        if re.fullmatch(r"readme(?:\.\w+)?", name, re.I) and os.path.isfile(tree.root / name):
            title = loose_text_of(tree.root / name)[:300].strip().partition("\n")[0]
            if year := year_in(title):
                return year, f"the title of {name}"
    above = tree.root.parent.name
    if re.fullmatch(r"\d{4}|.*(?:aoc|advent).*", above, re.I) and (year := year_in(above)):
        return year, "the name of the folder above"
    return None, None


def _passed_over(
    tree: Tree, located: Mapping[str, DayPath], layout: Layout, days: list[DayFiles], has_year: bool
) -> dict[str, list[str]]:
    taken = {match.path for match in layout.solution_files()}
    versions = {file.name for day in days for file in (*day.mains, *day.others)}
    reasons: dict[str, list[str]] = defaultdict(list)
    for name in tree.files:
        file = located.get(name)
        if tree.root / name in taken or name.endswith("__init__.py"):
            continue
        if _is_other_language(tree.root / name):
            reason = OTHER_LANGUAGES
        elif not is_python(name):
            continue
        elif name.endswith(_CHECKPOINT):
            reason = "checkpoints"
        elif is_ignored(name, layout):
            reason = "ignored by the settings"
        elif name in versions:
            reason = "other versions of a day"
        elif file and Candidate(tree.root, file, _NO_YEAR, python="").is_test:
            reason = "tests and samples"
        elif file and file.says_day and not (file.year or has_year):
            reason = "no year (give --year)"
        else:
            reason = "helpers and other code"
        reasons[reason].append(name)
    if tree.environments:
        reasons["virtual environments"] = tree.environments
    return dict(sorted(reasons.items()))
