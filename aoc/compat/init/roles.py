"""Telling which of a day's files solve its parts, which are variants, and which are neither."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from aoc.compat.infer import UNPARSED, is_solution
from aoc.compat.init.names import LAST_DAY, DayPath
from aoc.compat.syntax import Source, last_name, read_source
from aoc.core.puzzle import Puzzle
from aoc.engine.source import is_notebook, source_text

_END = r"(?![a-z0-9])"
_SURE_MARK = re.compile(
    r"(?:part(?:ie|e)?|teil|(?<![a-z])(?:pt|p|star|task|puzzle|problem))[ _-]?0?([12])(?!\d)"
    rf"|(?:part[ _-]?|(?<![a-z])(?:pt|p|star|task|puzzle)[ _-])(one|two|ii|i|a|b){_END}",
    re.I,
)
_SHORT_MARK = re.compile(
    r"(?:\{day(?::02)?\}[ _.-]?|/)(?:0?([12])(?![a-z0-9])|([ab])(?![a-z]))"
    r"|/(one|two|first|second|silver|gold|easy|hard)(?:[_-]?(?:star|part|half))?$"
    r"|[_-](a|b|first|second|silver|gold)$|(?<![_\W]v)(?<!try)(?<=[a-z_.-])([12])$",
    re.I,
)
_BOTH_MARK = re.compile(r"(?:part|pt|p)s?[_-]?1[_-]?(?:and|n|&|\+)?[_-]?(?:part|p)?2(?!\d)", re.I)
_FIRST_MARKS = ("1", "one", "i", "a", "first", "silver", "easy")
_NOT_SOLUTION = re.compile(r"(?<![a-z])(?:tests?|conftest|templates?|examples?|samples?)(?![a-z])")
_NAMES_PART = {
    1: re.compile(r"(?:part|^p|answer)[ _]?(?:1|one|a)(?![a-z0-9])", re.I),
    2: re.compile(r"(?:part|^p|answer)[ _]?(?:2|two|b)(?![a-z0-9])", re.I),
}
_CLEARLY_LONGER = 1.2
_MIN_DAYS_OF_A_CONVENTION = 3


class Candidate:
    """A Python file or a notebook that is named for a day, and so may be a solution."""

    def __init__(self, root: Path, located: DayPath, year: int, python: str) -> None:
        self._python, self.located = python, located
        self.name, self.template = located.name, located.template
        self.path, self.folder = root / located.name, located.name.rpartition("/")[0]
        self.puzzle, self.says_day = Puzzle(year, located.day), located.says_day
        bare = self.template.removesuffix(self.path.suffix)
        sure = _SURE_MARK.search(bare)
        mark = None if _BOTH_MARK.search(bare) else sure or _SHORT_MARK.search(bare)
        self.has_sure_mark = bool(mark and sure)
        self.mark_span = mark.span(mark.lastindex or 0) if mark else (0, 0)
        self.mark = self.template[slice(*self.mark_span)]
        """The text that stands for the part in its name: `2`, `b`, `two`, or nothing."""
        self.part = (1 if self.mark.lower() in _FIRST_MARKS else 2) if mark else None

    @property
    def part_template(self) -> str:
        """The template with a field for the part, which files that are named alike share."""
        field = {"1": "{part}", "2": "{part}", "a": "{letter}", "b": "{letter}"}.get(self.mark)
        start, end = self.mark_span
        return self.template[:start] + (field or self.mark) + self.template[end:]

    @property
    def is_test(self) -> bool:
        """Whether the file is named as a test, a sample or a template. A slug does not count."""
        *folders, stem = self.template.removesuffix(self.path.suffix).lower().split("/")
        words = re.findall(r"[a-z]+", re.sub(r"\{.*?\}", " ", stem))
        return bool(_NOT_SOLUTION.search(" ".join([*folders, *words[:1], *words[-1:]])))

    @cached_property
    def source(self) -> Source:
        return read_source(self.path, self._python) or UNPARSED

    @cached_property
    def is_runnable(self) -> bool:
        """Whether the file has something to run or call. One that does not parse may have."""
        if self.source is not UNPARSED and is_notebook(self.path):
            return bool(self.source.calls)  # Any cell's value may be an answer.
        return self.source is UNPARSED or is_solution(self.source)

    @cached_property
    def length(self) -> int:
        """The length of its code, without the outputs that a notebook stores."""
        return len(source_text(self.path))

    def names_part(self, part: int) -> bool:
        """Return whether a string, function or variable in the file is named for the part."""
        for node in self.source.nodes:
            word = node.value if isinstance(node, ast.Constant) else getattr(node, "name", None)
            word = word or last_name(node)
            if isinstance(word, str) and len(word) < 80 and _NAMES_PART[part].search(word):
                return True
        return False

    def imports(self, other: "Candidate") -> bool:
        if other is self:
            return False
        return any(other.path.stem in name.split(".") for name in self.source.imported.values())


class DayFiles(NamedTuple):
    """The files of one day, sorted into their roles."""

    puzzle: Puzzle
    files: tuple[Candidate | None, Candidate | None]
    """The file of part 1 and that of part 2."""
    others: Sequence[Candidate] = ()
    """The further files that can be run, which may be variants."""
    has_slug: bool = False
    """Whether its files are named freely, as for the puzzle's title."""
    is_inferred: bool = False
    """Whether nothing but their lengths says which file is which part."""
    is_unsettled: bool = False
    """Whether it seems to have a file for each part, and nothing says which is which."""

    @property
    def mains(self) -> list[Candidate]:
        """The distinct files that solve the parts."""
        return list(dict.fromkeys(file for file in self.files if file))


def days_of(candidates: list[Candidate]) -> list[DayFiles]:
    """Group the candidates by day, leave out the helpers, and give each part its file."""
    conventions = _NamingConventions(candidates)
    by_puzzle: dict[Puzzle, list[Candidate]] = defaultdict(list)
    for each in candidates:
        if each.says_day or conventions.is_established(each):
            by_puzzle[each.puzzle].append(each)
    ranked = {}
    for puzzle, files in sorted(by_puzzle.items()):
        if solutions := _without_helpers(files, conventions):
            ranked[puzzle] = sorted(solutions, key=conventions.rank)
    slugged = _years_with_slugs([files[0] for files in ranked.values()])
    days = [_day(files, puzzle.year in slugged) for puzzle, files in ranked.items()]
    # Where `day4a.py` often has no `day4b.py` beside it, the second part is added to the first.
    lengths = Counter(day.puzzle.year for day in days)
    lone = Counter(day.puzzle.year for day in days if _is_lone_first(day))
    years = {year for year, count in lone.items() if count > max(1, lengths[year] // 4)}
    for place, day in enumerate(days):
        if _is_lone_first(day) and day.puzzle.year in years:
            days[place] = day._replace(files=(day.files[0], day.files[0]))
    return days


class _NamingConventions:
    """The number of days that follow each naming pattern."""

    def __init__(self, candidates: list[Candidate]) -> None:
        followed = {(each.part_template, each.puzzle) for each in candidates}
        self._in_all = Counter(pattern for pattern, _ in followed)
        self._in_year = Counter((pattern, puzzle.year) for pattern, puzzle in followed)
        self._days = Counter(puzzle.year for puzzle in {each.puzzle for each in candidates})
        beginnings = {(each.template.partition("{day")[0], each.puzzle) for each in candidates}
        self._beginnings = Counter(beginning for beginning, _ in beginnings)

    def rank(self, file: Candidate) -> tuple[int, int, int, str]:
        in_year = self._in_year[file.part_template, file.puzzle.year]
        return -in_year, -self._in_all[file.part_template], len(file.name), file.name

    def is_usual(self, file: Candidate) -> bool:
        year = file.puzzle.year
        return 2 * self._in_year[file.part_template, year] > self._days[year]

    def is_established(self, file: Candidate) -> bool:
        """Return whether enough days' paths begin like this file's for its number to be a day's."""
        days = self._beginnings[file.template.partition("{day")[0]]
        is_first = file.puzzle.day <= days == self._days[file.puzzle.year]
        return days >= _MIN_DAYS_OF_A_CONVENTION or is_first


def _is_lone_first(day: DayFiles) -> bool:
    first, second = day.files
    return bool(first and not second and not first.has_sure_mark and day.puzzle.day < LAST_DAY)


def _without_helpers(files: list[Candidate], conventions: _NamingConventions) -> list[Candidate]:
    def is_helper(file: Candidate) -> bool:
        beside = [each for each in files if each.folder == file.folder]
        users = [each for each in beside if each.imports(file) and each.is_runnable]
        if conventions.is_usual(file):
            return any(each.part is None and conventions.is_usual(each) for each in users)
        return bool(users) and len(files) > 2  # of just two files, part 2 may import part 1

    runnable = [file for file in files if file.is_runnable and (file.part or not is_helper(file))]
    # A day that has only been begun has nothing to run yet.
    begun = [f for f in files if conventions.is_usual(f) and f.path.name != "__init__.py"]
    if runnable and (not begun or any(file.folder == begun[0].folder for file in runnable)):
        return runnable + [file for file in begun if file.part and file not in runnable]
    return [file for file in begun if file.part] or begun[:1]


def _years_with_slugs(leaders: list[Candidate]) -> set[int]:
    """Return the years in which most days' files have a name of their own."""
    uses = Counter((file.part_template, file.puzzle.year) for file in leaders)
    days = Counter(file.puzzle.year for file in leaders)
    named = (file for file in leaders if uses[file.part_template, file.puzzle.year] == 1)
    unique = Counter(file.puzzle.year for file in named if "{day" in file.template)
    return {year for year, count in unique.items() if count > 1 and 2 * count > days[year]}


def _day(ranked: list[Candidate], has_slug: bool) -> DayFiles:
    leader = ranked[0]
    if has_slug and len(ranked) == 1 and not leader.has_sure_mark:  # the `2` may be the title's
        return DayFiles(leader.puzzle, (leader, leader), has_slug=True)
    near = [file for file in ranked if _without_mark(file) == _without_mark(leader)]
    near = [file for file in near if file.part or file.path.suffix == leader.path.suffix]
    whole, first, second = (next((f for f in near if f.part == n), None) for n in (None, 1, 2))
    unmarked = [file for file in near if file.part is None]
    if has_slug and len(near) == len(unmarked) == 2 and not any(map(_names_both, near)):
        return _freely_named_pair(*sorted(near, key=lambda file: file.length))
    if whole is leader and _names_both(leader):
        first, second = None, second if second and second.has_sure_mark else None
    elif whole is leader and first and not second and not first.has_sure_mark:
        first = None  # `day4a.py` beside `day4.py` is a second attempt
    elif whole is not leader and first:
        whole = None
    files = (first or whole, second or whole)
    if first and not files[1] and first.names_part(2):
        files = (first, first)
    elif second and not files[0] and _names_both(second):
        files = (second, second)
    return DayFiles(leader.puzzle, files, [file for file in ranked if file not in files], has_slug)


def _names_both(file: Candidate) -> bool:
    return file.names_part(1) and file.names_part(2)


def _without_mark(file: Candidate) -> str:
    """Return the template of the file's folder, without any part's mark in it."""
    start, end = file.mark_span
    folder = file.template.rpartition("/")[0]
    return re.sub(r"\{day:02\}", "{day}", folder[:start] + folder[end:])


def _freely_named_pair(shorter: Candidate, longer: Candidate) -> DayFiles:
    for first, second in ((shorter, longer), (longer, shorter)):
        if second.imports(first) or first.names_part(1) or second.names_part(2):
            return DayFiles(first.puzzle, (first, second), has_slug=True)
    # Part 2 most often begins as a copy of part 1, and grows.
    if longer.length >= _CLEARLY_LONGER * shorter.length:
        return DayFiles(shorter.puzzle, (shorter, longer), has_slug=True, is_inferred=True)
    first, second = sorted((shorter, longer), key=lambda file: file.name)
    return DayFiles(first.puzzle, (first, first), [second], has_slug=True, is_unsettled=True)
