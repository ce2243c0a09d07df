"""Describing a solution's files to a worker. The kinds of solution part ways here."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aoc.compat.infer import SourceHints
from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import PARTS, Calendar, Clock
from aoc.registry.solution import NO_PUZZLE, Solution
from aoc.worker.wire import BOTH, Message
from aoc.workspace.patterns import Pattern, fill
from aoc.workspace.settings import SCRIPT, RunConfig


class Program(NamedTuple):
    """One file of a solution, or an aocd plugin's function."""

    spec: Message
    """What the worker is told."""
    parts: tuple[int, ...]
    root: str
    """The workspace, or the folder of a file that is in none."""
    run_config: RunConfig = RunConfig()
    hints: SourceHints = SourceHints()
    may_open_input: bool = False
    in_workspace: bool = True
    own_input: str | None = None
    """Where the day's own input is kept."""
    input_paths: tuple[str, ...] = ()
    """Where the program looks for its input, by the settings."""
    has_input_setting: bool = True
    folders_above: tuple[str, ...] = ()
    """Its own folder and those above it, from which its owner may have run it."""
    holds_input: bool = False
    """Whether the settings say that the input is in its source."""

    @property
    def is_script(self) -> bool:
        return bool(self.spec["kind"] == "script")

    @property
    def prints_answers(self) -> bool:
        """Whether its answers may be in its output."""
        return bool(self.spec["prints_answers"])

    @property
    def seems_inline(self) -> bool:
        """Whether its source shows no way of reading a text, so that it may hold its input."""
        return self.run_config.input_as == "inline"

    def phase_of(self, part: int) -> str:
        is_own = f"part{part}" in self.spec["phases"]
        return f"part{part}" if is_own or BOTH not in self.spec["phases"] else BOTH


def program_for(solution: Solution, part: int, folder: Path) -> Program | None:
    """What solves the part, if anything does. `folder` is the one that the user stands in."""
    file, layout = solution.file_for(part), solution.layout
    common: Message = {
        "path": file and str(file),
        "puzzle": solution.puzzle,
        "package": None,
        "folder": str(folder),
        "first_on_path": [],
        "last_on_path": [],
        "prints_answers": False,
    }
    if solution.entry_point:
        fields = {"kind": "plugin", "module": solution.entry_point, "phases": [BOTH]}
        return Program(
            common | fields,
            PARTS,
            str(folder),
            may_open_input=True,
            in_workspace=False,
            input_paths=(str(folder / "input.txt"),),  # where aocd's runner leaves it too
        )
    if file is None:
        return None
    if solution.is_adopted or layout.package is None:
        return _adopted(solution, file, common)
    fields = {
        "kind": "day",
        "module": f"{layout.package.name}.{file.parent.name}.{file.stem}",
        "package": [layout.package.name, str(layout.package.folder)],
        # Last, so that a random.py there hides nothing. A plugin's neighbours are not its own.
        "last_on_path": [] if solution.plugin else [str(layout.root)],
        "phases": ["part1", "part2"],
    }
    root = folder if solution.plugin else layout.root
    return Program(common | fields, PARTS, str(root), in_workspace=not solution.plugin)


def held_inputs(solution: Solution) -> list[Case]:
    """A case with no text, if the solution holds its input in its source and so needs no file."""
    programs = [program_for(solution, part, solution.layout.root) for part in PARTS]
    holds_input = [program.seems_inline for program in programs if program]
    return [Case(CaseKind.INPUT, "", "")] if holds_input and all(holds_input) else []


def _adopted(solution: Solution, file: Path, common: Message) -> Program:
    from aoc.compat.infer import infer_run_config, scan_hints

    layout, puzzle, parts = solution.layout, solution.puzzle, solution.parts_in(file)
    stated = RunConfig() if solution.is_standalone else layout.settings.run_config(puzzle)
    run_config = infer_run_config(file, parts, stated)
    if Calendar(Clock(), layout.settings.event_days).is_last(puzzle):
        run_config = RunConfig(answer2="").overridden_by(
            run_config
        )  # so that its one number is part 1's
    root = layout.root if file.is_relative_to(layout.root) else file.parent
    above = [folder for folder in file.parents[1:] if folder.is_relative_to(root)]

    def filled(patterns: Sequence[Pattern]) -> list[str]:
        return [os.path.normpath(each.path(layout.root, puzzle, parts[0])) for each in patterns]

    names = {
        "parse": run_config.parse,
        "part1": run_config.part1,
        "part2": run_config.part2,
        BOTH: run_config.both,
    }
    calls = {phase: name for phase, name in names.items() if name}
    whole = BOTH if len(parts) > 1 else f"part{parts[0]}"
    is_day = puzzle != NO_PUZZLE
    has_input_setting = any(
        scope.inputs for scope in layout.settings.scopes if scope.covers(puzzle)
    )
    fetches_input = run_config.kind == SCRIPT or run_config.input_as in ("file", "stdin")
    fields = {
        "kind": run_config.kind,
        "module": ".".join(file.relative_to(root).with_suffix("").parts),
        "folder": filled([run_config.folder])[0] if run_config.folder else str(file.parent),
        "first_on_path": [str(file.parent), *filled(run_config.import_path or ())],
        "last_on_path": list(map(str, above)),
        "prints_answers": True,
        "phases": [whole] if run_config.kind == SCRIPT else list(calls),
        "input_as": run_config.input_as,
        "arguments": [
            "{input}".join(fill(piece, puzzle, parts[0]) for piece in word.split("{input}"))
            for word in run_config.arguments
            or (["{input}"] if run_config.input_as == "argument" else [])
        ],
        "class_name": run_config.class_name,
        "calls": calls,
    }
    is_workspace = layout.settings.is_adopted or (root / "days").is_dir()
    input_paths = layout.usual_input_paths(puzzle) if is_day else []
    return Program(
        common | fields,
        parts,
        str(root),
        run_config,
        scan_hints(file) if fetches_input else SourceHints(),
        may_open_input=True,
        in_workspace=root == layout.root and is_workspace,
        own_input=os.path.normpath(layout.input_path(puzzle)) if is_day else None,
        input_paths=tuple(map(os.path.normpath, input_paths)),
        has_input_setting=has_input_setting and not solution.is_standalone,
        folders_above=tuple(map(str, [file.parent, *above])),
        holds_input=stated.input_as == "inline",
    )
