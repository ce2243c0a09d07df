"""One way of solving a puzzle: a file, a file for each part, or an aocd plugin."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core.files import loose_text_of
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS, Puzzle
from aoc.errors import SetupError
from aoc.registry.kinds import COMMAND, DAY_MODULE, PYTHON_FILE, Kind, kind_by_suffix
from aoc.workspace.layout import Layout
from aoc.workspace.settings import RunConfig

_TITLE = re.compile(r"""^(?:\"{3}|'{3})\s*(?:\d{4} )?[Dd]ay \d+: (.+?)\.?(?:\"{3}|'{3}|$)""", re.M)


class Solution(NamedTuple):
    """One way of solving a puzzle: the day's main solution, or a variant."""

    kind: Kind
    puzzle: Puzzle | None
    """The puzzle, or None for a file that was given by its path and that no layout knows."""
    variant: str | None
    files: tuple[Path | None, Path | None]
    """The file of part 1 and that of part 2, which are most often the same."""
    layout: Layout
    plugin: str | None = None
    entry_point: str | None = None
    """The function of an aocd plugin, which has no file, as `module:name`."""
    is_standalone: bool = False
    """Whether it is a file that was given by its path, and is none of the layout's."""
    is_rewrite: bool = False
    """Whether it is a variant in another language than the one that the day's settings are for."""
    rules: tuple[tuple[str, Any], ...] = ()
    """Settings for reading its answers that hold only for this command."""

    @classmethod
    def of_files(
        cls,
        files: tuple[Path | None, Path | None],
        layout: Layout,
        puzzle: Puzzle | None,
        variant: str | None = None,
        **facts: Any,
    ) -> "Solution":
        """Return the solution that has these files, with the kind that follows from them."""
        solution = cls(PYTHON_FILE, puzzle, variant, files, layout, **facts)
        return solution._replace(kind=solution.kind_of(solution.path))

    def __str__(self) -> str:
        if self.puzzle is None:
            return display_path(self.path)
        return f"{self.puzzle} ({self.variant})" if self.variant else str(self.puzzle)

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(file for file in self.files if file))

    @property
    def path(self) -> Path:
        """The first file, or for an aocd plugin its name."""
        return next(iter(self.paths), Path(self.plugin or ""))

    def require_puzzle(self) -> Puzzle:
        """Return the puzzle. Raises SetupError for a file that belongs to none."""
        if self.puzzle is None:
            raise SetupError(
                f"{self} is not known as the solution of a day.",
                "Run `aoc init` to have such files found.",
            )
        return self.puzzle

    def stated_run_config(self, file: Path | None = None) -> RunConfig:
        """Return what the settings say about how to run one of its files, by default the first."""
        settings, suffix = self.layout.settings, (file or self.path).suffix
        if self.puzzle is None or self.is_standalone:
            return settings.language(suffix)
        config = settings.run_config(self.puzzle, suffix)
        if self.is_rewrite:
            shared = RunConfig(
                folder=config.folder, import_path=config.import_path, network=config.network
            )
            if not settings.language(suffix).run and _has_field(config.run, "file", "exe"):
                shared = shared._replace(build=config.build, run=config.run)
            return shared.overridden_by(settings.language(suffix))
        # A `run` that does not name the file would run the main solution for every variant, and
        # Python beside a compiled language is not what that language's commands are for.
        is_mains = self.variant and not _has_field(config.run, "file", "exe", "variant")
        is_compilers = suffix in (".py", ".ipynb") and _has_field(config.run, "exe")
        if is_mains or is_compilers:
            language = settings.language(suffix)
            return config._replace(build=language.build, run=language.run)
        return config

    def kind_of(self, file: Path) -> Kind:
        """Return the kind of one of its files. Those of two parts need not be the same."""
        if self.layout.package and file.suffix == ".py" and not self.is_standalone:
            return DAY_MODULE
        return COMMAND if self.stated_run_config(file).run else kind_by_suffix(file)

    @property
    def preparation(self) -> str:
        """The word for the step that comes before any case."""
        if self.kind.is_python:
            return "import"
        return "build" if self.stated_run_config().build else "start"

    @property
    def is_manual(self) -> bool:
        """Whether the settings say that its day is solved by hand."""
        return self.puzzle is not None and self.layout.settings.is_manual(self.puzzle)

    @property
    def is_for_examples_only(self) -> bool:
        """Whether it is a variant that gets a real input only when it is asked for by name."""
        return bool(self.puzzle and self.variant in self.layout.settings.examples_only(self.puzzle))

    def file_for(self, part: int) -> Path | None:
        return self.files[part - 1]

    def parts_in(self, file: Path | None) -> tuple[int, ...]:
        return tuple(part for part in PARTS if self.file_for(part) == file)

    @property
    def examples_path(self) -> Path:
        return self.layout.examples_path(self.require_puzzle())

    def title(self) -> str | None:
        """Return the puzzle's name, from a docstring that begins `Day 4: Scratchcards`."""
        match = _TITLE.search(loose_text_of(self.path)[:1000])
        return match[1] if match else None


def _has_field(command: tuple[str, ...] | None, *names: str) -> bool:
    return any(f"{{{name}}}" in word for word in command or () for name in names)
