"""The settings that say where the solutions are: `solutions`, the parts' files and `ignore`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from aoc.adoption.candidates import Candidate
from aoc.adoption.draft import Draft, Table, customary, with_slug
from aoc.adoption.names import LAST_DAY, Located
from aoc.adoption.roles import Day
from aoc.workspace.discovery import Registry
from aoc.workspace.patterns import Pattern


def add_solutions(draft: Draft, days: list[Day], located: Mapping[str, Located]) -> None:
    """Make the draft find these days' files, and no helper or test beside them."""
    known = {match.path for match in draft.layout().solution_files()}
    wanted = known | {file.path for day in days for file in (*day.mains, *day.others)}

    def wrong(some: list[Day]) -> list[Day]:
        _ignore_all_but(wanted, draft, located)
        registry = Registry([(draft.layout(), None)])
        return [day for day in some if not _is_found(day, registry)]

    draft.settle(days, _usual, _exact, wrong)
    found = {match.path for match in draft.layout().solution_files()}
    versions = [
        pattern
        for day in days
        for other in day.others
        if other.path not in found
        for pattern in _variant_patterns(day, other)
    ]
    draft.add({"solutions": [pattern for pattern, _ in Counter(versions).most_common()]})
    for day in wrong(days):
        draft.add(_exact(day), day.puzzle.selector)


def add_second_parts(draft: Draft, days: list[Day]) -> None:
    """For days that the settings find, name a file for part 2 that they do not take as that."""
    layout = draft.layout()
    registry = Registry([(layout, None)])
    for day in days:
        solution, (first, second) = registry.find(day.puzzle), day.files
        if not (solution and first and second and second.part == 2 and second is not first):
            continue
        scopes = [scope for scope in layout.settings.scopes if scope.covers(day.puzzle)]
        is_stated = any(scope.day and scope.solutions for scope in scopes)
        is_lacking = solution.files in ((first.path, first.path), (first.path, None))
        if is_lacking and not is_stated:
            draft.add(_exact(day), day.puzzle.selector)


def _is_found(day: Day, registry: Registry) -> bool:
    solution = registry.find(day.puzzle)
    paths = tuple(file and file.path for file in day.files)
    count = 1 if day.puzzle.day == LAST_DAY and paths[0] and len(day.mains) == 1 else 2
    return solution is not None and solution.files[:count] == paths[:count]


def _usual(days: list[Day]) -> Table:
    patterns: dict[str, list[str]] = {"solutions": [], "part1_file": [], "part2_file": []}
    for day in days:
        for file in day.mains:
            serves_both = day.files[0] is day.files[1]
            pattern = file.template if serves_both else file.family
            is_in_words = file.part and not serves_both and pattern == file.template
            key = f"part{file.part}_file" if is_in_words else "solutions"
            patterns[key].append(
                with_slug(pattern) if day.has_slug and not is_in_words else pattern
            )
    # A file is what its first pattern makes it, and `day4a.py` may hold both parts.
    solutions = sorted(customary(patterns.pop("solutions")), key=lambda p: Pattern(p).has_part)
    if len(days) <= 3:
        solutions += [f.family for day in days for f in day.mains if Pattern(f.family).has_part]
    settings: Table = {"solutions": list(dict.fromkeys(p for p in solutions if "{day" in p))}
    settings |= {key: usual[0] for key, listed in patterns.items() if (usual := customary(listed))}
    return {key: value for key, value in settings.items() if value}


def _exact(day: Day) -> Table:
    if day.files[0] is day.files[1]:
        return {"solutions": day.mains[0].name}
    return {f"part{part}_file": file.name for part, file in enumerate(day.files, 1) if file}


def _variant_patterns(day: Day, other: Candidate) -> Iterator[str]:
    """The pattern of a file that is named as one of the day's own, with a word added."""
    for main in sorted(day.mains, key=lambda file: -len(file.name)):
        added = other.name.removeprefix(main.name.removesuffix(".py"))
        joint = re.fullmatch(r"([ _.-]?)\w[\w-]*\.py", added) if added != other.name else None
        serves_both = day.files[0] is day.files[1]
        pattern = main.template if serves_both else main.family
        if joint and "{day" in pattern and not day.has_slug:
            if serves_both or Pattern(pattern).has_part:
                yield f"{pattern.removesuffix('.py')}{joint[1]}{{variant}}.py"
            return


def _ignore_all_but(wanted: set[Path], draft: Draft, located: Mapping[str, Located]) -> None:
    root = draft.root
    found = [match.path for match in draft.layout().solution_files() if match.path not in wanted]
    names = [path.relative_to(root).as_posix() for path in found if path.is_relative_to(root)]
    templates = Counter(located[name].template for name in names if name in located)
    for name in names:
        template = located[name].template if name in located else name
        is_shared = templates[template] > 1
        if is_shared and not any(match.path in wanted for match in Pattern(template).find(root)):
            draft.add({"ignore": template})
        elif not re.search(r"[{}]", name):
            draft.add({"ignore": name})
