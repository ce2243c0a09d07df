"""A Python file that may be a solution, and what its name and source say about its role."""

import ast
import re
from functools import cached_property
from pathlib import Path

from aoc.adoption.names import Located
from aoc.puzzles.calendar import Puzzle
from aoc.workspace.shape import is_solution
from aoc.workspace.source import Source, last_name, read_source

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


class Candidate:
    def __init__(self, root: Path, located: Located, year: int) -> None:
        self.name, self.template = located.name, located.template
        self.path = root / located.name
        self.puzzle = Puzzle(year, located.day)
        self.says_day = located.says_day
        bare = self.template.removesuffix(".py")
        sure = _SURE_MARK.search(bare)
        mark = None if _BOTH_MARK.search(bare) else sure or _SHORT_MARK.search(bare)
        self.has_sure_mark = bool(mark and sure)
        self.mark_span = mark.span(mark.lastindex or 0) if mark else (0, 0)
        self.mark = self.template[slice(*self.mark_span)]
        """What stands for the part in its name: `2`, `b`, `two`, or nothing."""
        self.part = (1 if self.mark.lower() in _FIRST_MARKS else 2) if mark else None

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def family(self) -> str:
        """Its template with a field for the part. Files of one family are named by one habit."""
        field = {"1": "{part}", "2": "{part}", "a": "{letter}", "b": "{letter}"}.get(self.mark)
        start, end = self.mark_span
        return self.template[:start] + (field or self.mark) + self.template[end:]

    @property
    def is_test(self) -> bool:
        """Whether it is named as a test, a sample or a template. A slug's words do not count."""
        *folders, stem = self.template.removesuffix(".py").lower().split("/")
        words = re.findall(r"[a-z]+", re.sub(r"\{.*?\}", " ", stem))
        return bool(_NOT_SOLUTION.search(" ".join([*folders, *words[:1], *words[-1:]])))

    @cached_property
    def source(self) -> Source | None:
        return read_source(self.path)

    @cached_property
    def is_runnable(self) -> bool:
        """Whether it has something to run or call. A file that does not parse may have."""
        return self.source is None or is_solution(self.source)

    def names_part(self, part: int) -> bool:
        """Whether one of its texts, functions or variables is named for the part."""
        for node in self.source.nodes if self.source else ():
            word = node.value if isinstance(node, ast.Constant) else getattr(node, "name", None)
            word = word or last_name(node)
            if isinstance(word, str) and len(word) < 80 and _NAMES_PART[part].search(word):
                return True
        return False

    def imports(self, other: "Candidate") -> bool:
        imported = self.source.imported.values() if self.source and other is not self else ()
        return any(other.path.stem in name.split(".") for name in imported)
