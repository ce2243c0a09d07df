"""Describing a solution's files to a worker. The kinds of solution part ways here."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aoc.puzzles.calendar import PARTS, Calendar
from aoc.puzzles.case import Case, CaseKind
from aoc.puzzles.clock import Clock
from aoc.worker.programs import BOTH
from aoc.worker.wire import Message
from aoc.workspace.habits import SCRIPT, Clues, Habits
from aoc.workspace.patterns import Pattern, fill
from aoc.workspace.solution import NO_PUZZLE, Solution


class Program(NamedTuple):
    """One file of a solution, or an aocd plugin's function."""

    fields: Message
    """What the worker is told."""
    parts: tuple[int, ...]
    root: str
    """The workspace, or the folder of a file that is in none."""
    habits: Habits = Habits()
    clues: Clues = Clues()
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
        return bool(self.fields["kind"] == "script")

    @property
    def prints_answers(self) -> bool:
        """Whether its answers may be in its output."""
        return bool(self.fields["prints_answers"])

    @property
    def seems_inline(self) -> bool:
        """Whether its source shows no way of reading a text, so that it may hold its input."""
        return self.habits.input_as == "inline"

    def phase_of(self, part: int) -> str:
        is_own = f"part{part}" in self.fields["phases"]
        return f"part{part}" if is_own or BOTH not in self.fields["phases"] else BOTH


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
    from aoc.workspace.clues import clues_in
    from aoc.workspace.shape import habits_of

    layout, puzzle, parts = solution.layout, solution.puzzle, solution.parts_in(file)
    stated = Habits() if solution.is_loose else layout.settings.habits(puzzle)
    habits = habits_of(file, parts, stated)
    if Calendar(Clock(), layout.settings.event_days).is_last(puzzle):
        habits = Habits(answer2="").overridden_by(habits)  # so that its one number is part 1's
    root = layout.root if file.is_relative_to(layout.root) else file.parent
    above = [folder for folder in file.parents[1:] if folder.is_relative_to(root)]

    def filled(patterns: Sequence[Pattern]) -> list[str]:
        return [os.path.normpath(each.path(layout.root, puzzle, parts[0])) for each in patterns]

    names = {"parse": habits.parse, "part1": habits.part1, "part2": habits.part2, BOTH: habits.both}
    calls = {phase: name for phase, name in names.items() if name}
    whole = BOTH if len(parts) > 1 else f"part{parts[0]}"
    is_day = puzzle != NO_PUZZLE
    has_input_setting = any(
        scope.inputs for scope in layout.settings.scopes if scope.covers(puzzle)
    )
    fetches_input = habits.kind == SCRIPT or habits.input_as in ("file", "stdin")
    fields = {
        "kind": habits.kind,
        "module": ".".join(file.relative_to(root).with_suffix("").parts),
        "folder": filled([habits.folder])[0] if habits.folder else str(file.parent),
        "first_on_path": [str(file.parent), *filled(habits.import_path or ())],
        "last_on_path": list(map(str, above)),
        "prints_answers": True,
        "phases": [whole] if habits.kind == SCRIPT else list(calls),
        "input_as": habits.input_as,
        "arguments": [
            "{input}".join(fill(piece, puzzle, parts[0]) for piece in word.split("{input}"))
            for word in habits.arguments or (["{input}"] if habits.input_as == "argument" else [])
        ],
        "class_name": habits.class_name,
        "calls": calls,
    }
    is_workspace = layout.settings.is_adopted or (root / "days").is_dir()
    input_paths = layout.usual_input_paths(puzzle) if is_day else []
    return Program(
        common | fields,
        parts,
        str(root),
        habits,
        clues_in(file) if fetches_input else Clues(),
        may_open_input=True,
        in_workspace=root == layout.root and is_workspace,
        own_input=os.path.normpath(layout.input_path(puzzle)) if is_day else None,
        input_paths=tuple(map(os.path.normpath, input_paths)),
        has_input_setting=has_input_setting and not solution.is_loose,
        folders_above=tuple(map(str, [file.parent, *above])),
        holds_input=stated.input_as == "inline",
    )
