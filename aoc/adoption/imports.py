"""The setting `import_path`: the folders of helpers that a solution would not find by itself."""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from aoc.adoption.draft import Draft
from aoc.adoption.names import Located, year_in
from aoc.adoption.roles import Day
from aoc.adoption.tree import Tree


def add_import_path(
    draft: Draft, days: list[Day], tree: Tree, located: Mapping[str, Located]
) -> None:
    homes: dict[str, set[PurePosixPath]] = defaultdict(set)
    modules = (name for name in tree.files if name.endswith(".py"))
    for path in (PurePosixPath(name) for name in modules if not _is_empty(tree.root / name)):
        for module in (path.with_suffix(""), *path.parents[:-1]):
            homes[module.name].add(module.parent)
    in_days = {PurePosixPath(name).parent for name in located if _is_in_a_day(located[name])}
    needed: Counter[str] = Counter()
    for file in (file for day in days for file in day.mains if file.source):
        reachable = set(PurePosixPath(file.name).parents)
        for package in file.source.packages if file.source else ():
            if package in sys.stdlib_module_names or homes[package] & reachable:
                continue
            year = str(file.puzzle.year)
            folders = sorted(map(str, homes[package] - in_days))
            if folders := [each for each in folders if year_in(each) in (None, file.puzzle.year)]:
                nearest = min(folders, key=lambda each: (year not in each, each.count("/")))
                needed[nearest.replace(year, "{year}")] += 1
    if not (draft.is_rerun and "import_path" in draft.table):
        draft.add({"import_path": sorted(needed, key=lambda folder: (-needed[folder], folder))})


def _is_in_a_day(file: Located) -> bool:
    return "{day" in file.template.rpartition("/")[0]


def _is_empty(path: Path) -> bool:
    return path.name == "__init__.py" and path.is_file() and path.stat().st_size == 0
