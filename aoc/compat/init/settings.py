"""Working out the settings that say where the solutions, inputs and helpers are."""

import ast
import os
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from aoc.compat.init.draft import Draft, Table, common_patterns, with_slug
from aoc.compat.init.files import Tree
from aoc.compat.init.names import LAST_DAY, DayPath, locate, year_in
from aoc.compat.init.roles import Candidate, DayFiles
from aoc.compat.syntax import last_name
from aoc.core.puzzle import Puzzle
from aoc.core.text import loose_text
from aoc.registry.registry import Registry
from aoc.workspace.patterns import Pattern

_SUFFIXES = ("", ".txt", ".in", ".input", ".inp", ".dat", ".data", ".csv", ".aoc")
_NOT_INPUT = re.compile(
    r"test|sample|exa?e?mpl|demo|small|output|answer|expected|result|readme|notes|license|makefile"
    r"|justfile|(?<![a-z])(?:ex|s|t|out|log)(?![a-z])"
)
_NOT_INPUTS_FOLDER = re.compile(r"(?:test|sample|example|output|answer)s?(?:[_-]\w+)?")
_INPUT_WORD = re.compile(
    r"(?:inp?(?:uts?)?|dat[a]?|puzzle|real|full|actual|my|aoc|day|dec|part|txt|csv|[abdpqy])+"
)
_MIN_INPUT_TO_SAMPLE_RATIO = 10


class SourcePath(NamedTuple):
    """A path that a solution's source spells out."""

    name: str
    """The path from the repository's root."""
    folder: str
    """The template of the folder from which the path leads there."""


def add_solutions(draft: Draft, days: list[DayFiles], located: Mapping[str, DayPath]) -> None:
    """Make the draft find these days' files, and no helper or test beside them."""
    known = {match.path for match in draft.layout().solution_files()}
    wanted = known | {file.path for day in days for file in (*day.mains, *day.others)}

    def wrong(some: list[DayFiles]) -> list[DayFiles]:
        _ignore_all_but(wanted, draft, located)
        registry = draft.registry()
        return [day for day in some if not _is_found(day, registry)]

    draft.settle(days, _usual, _exact, wrong)
    found = {match.path for match in draft.layout().solution_files()}
    unfound = [(day, other) for day in days for other in day.others if other.path not in found]
    versions = filter(None, (_variant_pattern(day, other) for day, other in unfound))
    draft.add({"solutions": [pattern for pattern, _ in Counter(versions).most_common()]})
    for day in wrong(days):
        draft.add(_exact(day), day.puzzle.selector)


def add_second_parts(draft: Draft, days: list[DayFiles]) -> None:
    """Name part 2's file for each day that the settings find without it."""
    layout, registry = draft.layout(), draft.registry()
    for day in days:
        solution, (first, second) = registry.find(day.puzzle), day.files
        if not (solution and first and second and second.part == 2 and second is not first):
            continue
        scopes = [scope for scope in layout.settings.scopes if scope.covers(day.puzzle)]
        is_stated = any(scope.day and scope.solutions for scope in scopes)
        is_lacking = solution.files in ((first.path, first.path), (first.path, None))
        if is_lacking and not is_stated:
            draft.add(_exact(day), day.puzzle.selector)


def add_inputs(draft: Draft, days: list[DayFiles], tree: Tree) -> None:
    """Make the draft find these days' inputs, and name the folder that they are opened from."""
    on_disk = {name for name in tree.files if _may_be_input(name)}
    mentions = {day.puzzle: _mentions(day, tree, on_disk) for day in days}
    chosen = _chosen_inputs(days, mentions, on_disk, tree)

    def usual(some: list[DayFiles]) -> Table:
        templates = [chosen[day.puzzle].template for day in some]
        if len(some) > 1 and 2 * list(Counter(templates).values()).count(1) > len(some):
            templates = [with_slug(each) for each in templates]
        patterns = common_patterns(templates)
        return {"inputs": patterns} if patterns else {}

    def wrong(some: list[DayFiles]) -> list[DayFiles]:
        layout = draft.layout()
        if not any(scope.inputs for scope in layout.settings.scopes):
            return some
        return [d for d in some if layout.input_path(d.puzzle) != tree.root / chosen[d.puzzle].name]

    with_input = [day for day in days if day.puzzle in chosen]
    draft.settle(with_input, usual, lambda day: {"inputs": chosen[day.puzzle].name}, wrong)
    _add_folder(draft, [(day, mentions[day.puzzle][0]) for day in days if mentions[day.puzzle]])


def add_import_path(
    draft: Draft, days: list[DayFiles], tree: Tree, located: Mapping[str, DayPath]
) -> None:
    """Add the folders of the owner's modules that a solution imports and could not reach."""
    homes: dict[str, set[PurePosixPath]] = defaultdict(set)
    modules = (name for name in tree.files if name.endswith(".py"))
    for path in map(PurePosixPath, modules):
        real = tree.root / path
        if path.name == "__init__.py" and real.is_file() and real.stat().st_size == 0:
            continue
        for module in (path.with_suffix(""), *path.parents[:-1]):
            homes[module.name].add(module.parent)
    nested = (each for each in located.values() if "{day" in posixpath.dirname(each.template))
    in_days = {PurePosixPath(each.name).parent for each in nested}
    needed: Counter[str] = Counter()
    for file in (file for day in days for file in day.mains):
        reachable = set(PurePosixPath(file.name).parents)
        for package in file.source.packages:
            if package in sys.stdlib_module_names or homes[package] & reachable:
                continue
            year = str(file.puzzle.year)
            folders = sorted(map(str, homes[package] - in_days))
            if folders := [each for each in folders if year_in(each) in (None, file.puzzle.year)]:
                nearest = min(folders, key=lambda each: (year not in each, each.count("/")))
                needed[nearest.replace(year, "{year}")] += 1
    if not (draft.is_rerun and "import_path" in draft.table):
        draft.add({"import_path": sorted(needed, key=lambda folder: (-needed[folder], folder))})


def _is_found(day: DayFiles, registry: Registry) -> bool:
    solution = registry.find(day.puzzle)
    paths = tuple(file and file.path for file in day.files)
    count = 1 if day.puzzle.day == LAST_DAY and paths[0] and len(day.mains) == 1 else 2
    return solution is not None and solution.files[:count] == paths[:count]


def _usual(days: list[DayFiles]) -> Table:
    """Return the settings that find most of these days' files."""
    patterns: dict[str, list[str]] = {"solutions": [], "part1_file": [], "part2_file": []}
    for day in days:
        for file in day.mains:
            serves_both = day.files[0] is day.files[1]
            pattern = file.template if serves_both else file.part_template
            is_in_words = file.part and not serves_both and pattern == file.template
            key = f"part{file.part}_file" if is_in_words else "solutions"
            has_slug = day.has_slug and not is_in_words
            patterns[key].append(with_slug(pattern) if has_slug else pattern)
    # A file is what its first pattern makes it, and `day4a.py` may hold both parts.
    solutions = common_patterns(patterns.pop("solutions"))
    solutions.sort(key=lambda pattern: Pattern(pattern).has_part)
    if len(days) <= 3:
        templates = (file.part_template for day in days for file in day.mains)
        solutions += [each for each in templates if Pattern(each).has_part]
    settings: Table = {"solutions": list(dict.fromkeys(p for p in solutions if "{day" in p))}
    settings |= {key: next(iter(common_patterns(each)), None) for key, each in patterns.items()}
    return {key: value for key, value in settings.items() if value}


def _exact(day: DayFiles) -> Table:
    """Return the settings that name this day's files outright."""
    if day.files[0] is day.files[1]:
        return {"solutions": day.mains[0].name}
    return {f"part{part}_file": file.name for part, file in enumerate(day.files, 1) if file}


def _variant_pattern(day: DayFiles, other: Candidate) -> str | None:
    """Return the pattern of a file that is named like one of the day's own, with a word added."""
    for main in sorted(day.mains, key=lambda file: -len(file.name)):
        suffix = main.path.suffix
        added = other.name.removeprefix(main.name.removesuffix(suffix))
        joint = re.fullmatch(rf"([ _.-]?)\w[\w-]*\{suffix}", added) if added != other.name else None
        serves_both = day.files[0] is day.files[1]
        pattern = main.template if serves_both else main.part_template
        if joint and "{day" in pattern and not day.has_slug:
            variant = f"{pattern.removesuffix(suffix)}{joint[1]}{{variant}}{suffix}"
            return variant if serves_both or Pattern(pattern).has_part else None
    return None


def _ignore_all_but(wanted: set[Path], draft: Draft, located: Mapping[str, DayPath]) -> None:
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


def _chosen_inputs(
    days: list[DayFiles], mentions: dict[Puzzle, list[SourcePath]], on_disk: set[str], tree: Tree
) -> dict[Puzzle, DayPath]:
    """Return each day's input: a file that exists, or else the path that its solution opens."""
    names = on_disk | {each.name for listed in mentions.values() for each in listed}
    located = locate(sorted(names))  # so that a tie falls the same way every time
    by_day: dict[int, list[DayPath]] = defaultdict(list)
    for file in located.values():
        by_day[file.day].append(file)
    has_one_year = len({day.puzzle.year for day in days}) == 1

    def best(day: DayFiles, uses: Counter[str], any_name: bool = False) -> DayPath | None:
        named = {each.name for each in mentions[day.puzzle]}
        years = (day.puzzle.year, None) if has_one_year else (day.puzzle.year,)
        options = [
            each
            for each in by_day[day.puzzle.day]
            if each.name in named or (each.name in on_disk and each.year in years)
            if (any_name and each.name in named) or _is_named_as_input(each)
            if not _is_binary(tree.root / each.name)
        ]
        options = _without_dwarfed(options, tree)
        return max(options, key=lambda each: _merit(each, day, named, uses, tree), default=None)

    # The second round prefers the patterns that most days chose in the first.
    uses = Counter(each.template for day in days if (each := best(day, Counter())))
    chosen = {day.puzzle: each for day in days if (each := best(day, uses))}
    # A file of any other name is the input only if the source names it, as most of the year's do.
    rest = [day for day in days if day.puzzle not in chosen]
    free = {day.puzzle: each for day in rest if (each := best(day, uses, any_name=True))}
    lengths = Counter(day.puzzle.year for day in days)
    counts = Counter(puzzle.year for puzzle in free)
    return chosen | {p: each for p, each in free.items() if 2 * counts[p.year] > lengths[p.year]}


def _is_named_as_input(file: DayPath) -> bool:
    name = re.sub(r"\{.*?\}", " ", posixpath.basename(file.template).lower())
    return all(_INPUT_WORD.fullmatch(word) for word in re.findall(r"[a-z]+", name))


def _is_binary(path: Path) -> bool:
    """Return whether the file is no text, as a compiled `day04` beside its source is."""
    with suppress(OSError), path.open("rb") as file:
        return "\0" in loose_text(file.read(1024))
    return False


def _without_dwarfed(files: list[DayPath], tree: Tree) -> list[DayPath]:
    """Drop each file that is tiny beside one in its folder whose name is no longer.

    That is an example in `input2.txt` beside `input.txt`, even if the solution was left on it.
    """
    sizes = {file: _size(file, tree) for file in files}
    largest: Counter[str] = Counter()
    dwarfed = set()
    for file in sorted(files, key=lambda file: (len(file.name), -sizes[file])):
        folder = posixpath.dirname(file.name)
        largest[folder] = max(largest[folder], sizes[file])
        if 0 < _MIN_INPUT_TO_SAMPLE_RATIO * sizes[file] < largest[folder]:
            dwarfed.add(file)
    return [file for file in files if file not in dwarfed]


def _size(file: DayPath, tree: Tree) -> int:
    path = tree.root / file.name
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _merit(
    option: DayPath, day: DayFiles, named: set[str], uses: Counter[str], tree: Tree
) -> tuple[int, ...]:
    shared = posixpath.commonpath([day.mains[0].name, option.name])
    return (
        os.path.isfile(tree.root / option.name),
        option.name in named,
        uses[option.template],
        "input" in option.name.lower(),
        len(shared),
        _size(option, tree),  # an example is shorter than the input
    )


def _add_folder(draft: Draft, mentions: list[tuple[DayFiles, SourcePath]]) -> None:
    """Name the folder to run in, if most solutions look from one above their own."""
    homes = [(posixpath.dirname(day.mains[0].template) or ".", each) for day, each in mentions]
    above = Counter(each.folder for home, each in homes if each.folder != home)
    for folder, count in above.most_common(1):
        if 2 * count > len(mentions) and not draft.is_rerun:
            draft.add({"folder": folder})


def _may_be_input(name: str) -> bool:
    *folders, file = name.lower().split("/")
    is_other = _NOT_INPUT.search(file) or any(map(_NOT_INPUTS_FOLDER.fullmatch, folders))
    return posixpath.splitext(file)[1] in _SUFFIXES and not is_other


def _mentions(day: DayFiles, tree: Tree, on_disk: set[str]) -> list[SourcePath]:
    paths = (
        resolved(path, file.located, day.puzzle.year, tree.root, on_disk)
        for file in day.mains
        for path in _paths_in(file)
    )
    return list(filter(None, paths))


def resolved(
    written: str, file: DayPath, year: int, root: Path, on_disk: Container[str] = ()
) -> SourcePath | None:
    """Return where a relative path leads, from the file's folder or one above it."""
    names, templates = file.name.split("/")[:-1], file.template.split("/")[:-1]
    options = [
        SourcePath(
            posixpath.normpath(posixpath.join(*names[:depth], written)),
            "/".join(templates[:depth]) or ".",
        )
        for depth in range(len(names), -1, -1)
    ]
    options = [each for each in options if not each.name.startswith("../")]
    existing = [each for each in options if each.name in on_disk]
    with_folder = [each for each in options if (root / each.name).parent.is_dir()]
    # A path that spells out the day or the year starts above the folder that is named for it.
    fields = ["{day"] if re.search(r"(?<!\d)\d\d?(?!\d)", written) else []
    if str(year) in written:
        fields.append("{year}")
    likely = [each for each in options if not any(field in each.folder for field in fields)]
    return next(iter(existing + with_folder + likely + options), None)


def _paths_in(file: Candidate) -> Iterator[str]:
    """Yield the possible paths of inputs that the file's source spells out."""
    constants: dict[str, object] = {
        last_name(node.targets[0]): node.value.value
        for node in file.source.tree.body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    }
    waiting: list[ast.AST] = [file.source.tree]
    while waiting:
        node = waiting.pop()
        written = (_spelled_out(node, constants) or "").replace("\\", "/")
        is_path = re.fullmatch(r"[\w.][\w./ -]*", written) and _may_be_input(written)
        if is_path and re.search(r"\w\.[a-z]+$|^\S*input[\d_]*$|\w/[\w-]*\d$", written):
            yield written
        elif not isinstance(node, ast.JoinedStr) and not _is_joining(node):
            waiting += ast.iter_child_nodes(node)


def _is_joining(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Attribute) and last_name(node.func.value) == "path"
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Add)


def _spelled_out(node: ast.AST, constants: dict[str, object]) -> str | None:
    """Return an expression's text, if the source gives it. An unknown first folder is left out."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else None
    if isinstance(node, ast.FormattedValue) and last_name(node.value) in constants:
        width = 2 if node.format_spec and "02" in ast.unparse(node.format_spec) else 0
        return str(constants[last_name(node.value)]).zfill(width)
    if isinstance(node, ast.JoinedStr):
        pieces = [_spelled_out(each, constants) for each in node.values]
        return None if None in pieces else "".join(filter(None, pieces))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        pieces = [_spelled_out(each, constants) for each in (node.left, node.right)]
    elif isinstance(node, ast.Call) and _is_joining(node) and last_name(node.func) == "join":
        pieces = [_spelled_out(each, constants) for each in node.args]
    else:
        return None
    return None if None in pieces[1:] else "/".join(filter(None, pieces))
