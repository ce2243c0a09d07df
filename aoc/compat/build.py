"""Building a command's program. That is done in every run, since only its compiler knows better."""

import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from aoc.compat.stdout.values import plain_text
from aoc.core.text import text_fingerprint
from aoc.engine.program import Program, Surroundings
from aoc.engine.report import JobReport
from aoc.engine.source import source_text
from aoc.registry.kinds import COMMAND
from aoc.worker.files import file_fingerprint, is_inside
from aoc.worker.overlay import MAX_ENTRIES
from aoc.worker.walking import walk, walk_workspace
from aoc.worker.wire import BUILD

_Fingerprints = dict[str, str | None]
_INCLUDED = re.compile(r'(?:include|import|require|path)\w*\W{0,4}"([\w./-]{1,200})"')
_MAX_LINES_SHOWN = 40


class Build(Program):
    """The command that builds a program. As a job, it ends with Ctrl-C as a solution does."""

    is_script = True

    def __init__(
        self, program: Program, words: Sequence[str], code: _Fingerprints, around: Surroundings
    ) -> None:
        super().__init__(program.solution, program.parts[0], around)
        # It is the same in every run, so that Cargo, Go and make find their last work there.
        folder = around.builds / text_fingerprint(json.dumps([program.path, words]))[:16]
        suffix = ".exe" if sys.platform == "win32" else ""
        self.exe = str(folder / f"{Path(program.path).stem}{suffix}")
        """The path that `{exe}` stands for."""
        self.preloads = program.preloads
        self.spec = {
            **self.spec,
            "driver": "command",
            "phases": [BUILD],
            "folder": program.spec["folder"],
            "prints_answers": False,
            "has_network": True,  # to download the packages that the program needs
            "command": {
                "setting": "build",
                "words": [word.replace("{exe}", self.exe) for word in words],
                "exe": self.exe,
                "sources": code,
            },
        }

    def failure_detail(self, job: JobReport) -> str:
        """Return the build's own words: the first lines, which have the first error."""
        lines = plain_text(job.printed.stderr).strip("\n").splitlines()
        return "\n".join(lines[:_MAX_LINES_SHOWN] + ["…"] * (len(lines) > _MAX_LINES_SHOWN))


def watched_files(program: Program, words: Sequence[str]) -> tuple[_Fingerprints, _Fingerprints]:
    """Return the code that a command may be made from, and the other files near its program.

    A save of either makes an answer out of date. Whether to build does not depend on them.
    """
    spec, layout, home = program.spec, program.solution.layout, os.path.dirname(program.path)
    folders = list(walk_workspace(spec["root"], home, MAX_ENTRIES, spec["in_workspace"]))
    for word in words:  # such as `-I../include`
        named = os.path.normpath(os.path.join(spec["folder"], word.removeprefix("-I")))
        if os.path.isdir(named) and not is_inside(home, named):
            folders += walk(named, MAX_ENTRIES)
    suffixes = {*COMMAND.suffixes, Path(program.path).suffix, ".py" * ("{python}" in words)} - {""}
    paths = {entry.path for folder in folders for entry in folder.files}
    solutions = {str(each.path) for each in layout.solution_files() if spec["in_workspace"]}
    source, is_alone = source_text(program.path), any("{file}" in word for word in words)
    apart = {path for path in solutions if is_alone and Path(path).name not in source}
    code = {path for path in paths - apart if Path(path).suffix.lower() in suffixes}
    code |= _included_by(program.path)
    near = {path for path in paths - solutions - code if is_inside(home, os.path.dirname(path))}
    return _fingerprints(code), _fingerprints({p for p in near if Path(p).name[0] != "."})


def _included_by(file: str) -> set[str]:
    """Return the files that this one includes by their paths, directly or through others."""
    found, waiting = {file}, [file]
    while waiting:
        file = waiting.pop()
        names = _INCLUDED.findall(source_text(file))
        paths = {os.path.normpath(os.path.join(os.path.dirname(file), name)) for name in names}
        waiting += filter(os.path.isfile, paths - found)
        found.update(waiting)
    return found


def _fingerprints(paths: set[str]) -> _Fingerprints:
    return {path: file_fingerprint(path) for path in sorted(paths)}
