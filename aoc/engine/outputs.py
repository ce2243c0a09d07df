"""Keeping what a run on another text wrote, such as a picture, for the user to look at."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from aoc.core import files
from aoc.core.formatting import display_path, format_bytes
from aoc.engine.context import Context
from aoc.engine.copies import MadeFiles
from aoc.engine.results import Task
from aoc.errors import AocError, explain
from aoc.worker.files import is_inside

MAX_KEPT_FILES, MAX_KEPT_BYTES = 2000, 64 * 1024 * 1024


class Outputs:
    """The files that one run keeps in `.aoc/output/`. Each case's replace those of the last run."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept: dict[Path, dict[Path, None]] = {}
        """The files that this run has kept, by the folder of their case."""

    def kept_for(self, task: Task) -> list[Path]:
        """Return the files that were kept for the task's case, or without one for its whole day."""
        top, filled = self._folder_for(task), filter(self._kept.get, self._kept)
        return [path for each in filled if top in (each, each.parent) for path in self._kept[each]]

    def keep(self, task: Task, root: str, made: MadeFiles) -> None:
        """Keep those of a job's files that it made in its copy of the folder `root`."""
        contents, lost = _within_limits(
            {name: made[name] for name in made if is_inside(name, root)}
        )
        folder, note = self._folder_for(task), self._context.notes.add
        if folder is None:
            if contents:
                note("What a run on another text writes is kept only for a day of a workspace.")
            return
        try:
            self._write(folder, {os.path.relpath(path, root): contents[path] for path in contents})
        except AocError as error:
            note(f"The files that {task} wrote were not kept. {error}")
        if lost:
            what = display_path(lost[0]) + (f" and {len(lost) - 1} more" if lost[1:] else "")
            limits = f"{MAX_KEPT_FILES:,} files and {format_bytes(MAX_KEPT_BYTES)}"
            note(f"{task} wrote {what}, beyond the {limits} that are kept.")

    def _write(self, folder: Path, contents: dict[str, bytes]) -> None:
        if folder not in self._kept:
            self._kept[folder] = {}
            if folder.exists():
                shutil.rmtree(folder, ignore_errors=True)
        if contents:
            files.hide_from_git(folder.parents[2])
        for name, content in contents.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                raise explain(error, "write", display_path(folder / name)) from None
            self._kept[folder][folder / name] = None

    def _folder_for(self, task: Task) -> Path | None:
        workspace, puzzle, case = self._context.workspace, task.solution.puzzle, task.case
        if workspace is None or puzzle is None:
            return None
        day = workspace.outputs / str(puzzle.year) / puzzle.stem
        if case is None:
            return day
        return day / re.sub(r"[^\w-]+", "" if case.is_example else "_", case.label)


def _within_limits(made: MadeFiles) -> tuple[dict[str, bytes], list[str]]:
    """Return the contents of as many files as are kept, and the names of the others."""
    contents: dict[str, bytes] = {}
    lost, room = [], MAX_KEPT_BYTES
    for name, path in made.items():
        if os.path.islink(path) or not os.path.isfile(path):
            continue
        if os.path.getsize(path) > room or len(contents) == MAX_KEPT_FILES:
            lost.append(name)
        else:
            with suppress(OSError):
                contents[name] = Path(path).read_bytes()
                room -= len(contents[name])
    return contents, lost
