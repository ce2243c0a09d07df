"""Keeping what a run on another text wrote, such as a picture, for the user to look at."""

import os
import re
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from aoc.core import files
from aoc.core.formatting import display_path, format_bytes
from aoc.engine.context import Context
from aoc.engine.copies import MAX_KEPT_BYTES, MAX_KEPT_FILES, MadeFile, write_with_folders
from aoc.engine.results import Task
from aoc.errors import AocError, explain
from aoc.worker.files import is_inside


class Outputs:
    """The files that one run keeps in `.aoc/output/`. Each case's replace those of the last run."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._kept: dict[Path, dict[Path, None]] = {}
        """The files that this run has kept, by their case's folder and by their day's."""

    def kept_for(self, task: Task) -> list[Path]:
        """Return the files that were kept for the task's case, or without one for its whole day."""
        folder = self._folder_for(task)
        return list(self._kept.get(folder, ())) if folder else []

    def keep(self, task: Task, root: str, made: Sequence[MadeFile]) -> None:
        """Keep those of a job's files that it made in its copy of the folder `root`."""
        made = [each for each in made if is_inside(each.real, root) and stat.S_ISREG(each.mode)]
        folder, note = self._folder_for(task), self._context.notes.add
        if folder is None:
            if made:
                note("What a run on another text writes is kept only for a day of a workspace.")
            return
        try:
            self._write(folder, root, made)
        except AocError as error:
            note(f"The files that {task} wrote were not kept. {error}")
        if lost := [each.real for each in made if each.content is None]:
            what = display_path(lost[0]) + (f" and {len(lost) - 1} more" if lost[1:] else "")
            limits = f"{MAX_KEPT_FILES:,} files and {format_bytes(MAX_KEPT_BYTES)}"
            note(f"{task} wrote {what}, beyond the {limits} that are kept.")

    def _write(self, folder: Path, root: str, made: Sequence[MadeFile]) -> None:
        if folder not in self._kept:
            self._kept[folder] = {}
            if folder.exists():
                shutil.rmtree(folder, ignore_errors=True)
        contents = {each.real: each.content for each in made if each.content is not None}
        if contents:
            files.hide_from_git(folder.parents[2])
        for real, content in contents.items():
            path = folder / os.path.relpath(real, root)
            try:
                write_with_folders(path, content)
            except OSError as error:
                raise explain(error, "write", display_path(path)) from None
            self._kept[folder][path] = self._kept.setdefault(folder.parent, {})[path] = None

    def _folder_for(self, task: Task) -> Path | None:
        workspace, puzzle, case = self._context.workspace, task.solution.puzzle, task.case
        if workspace is None or puzzle is None:
            return None
        day = workspace.outputs / str(puzzle.year) / puzzle.stem
        if case is None:
            return day
        return day / re.sub(r"[^\w-]+", "" if case.is_example else "_", case.label)
