"""Building a command's program into a folder of ours, but only when its sources have changed."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.compat.stdout.values import plain_text
from aoc.core import records
from aoc.core.text import text_fingerprint
from aoc.engine.job import Job
from aoc.engine.origins import Origins
from aoc.engine.pool import WorkerPool
from aoc.engine.program import Delivery, Program
from aoc.engine.results import JobResult, Task
from aoc.engine.runner import Observer, Runner, RunOptions
from aoc.engine.copies import BUILD_FOLDERS, MAX_ENTRIES, MAX_FILE_BYTES, scan
from aoc.engine.source import source_text
from aoc.registry.kinds import COMMAND
from aoc.worker.files import file_fingerprint, is_inside

if TYPE_CHECKING:
    from aoc.engine.program import RunJob

_Fingerprints = dict[str, str | None]
_PROJECT_FILE = re.compile(
    r"(?!pyproject|day\d).*\.(toml|mod|lock|mk|cmake|cabal|gradle|\w+proj)"
    r"|Makefile|CMakeLists\.txt|(package|tsconfig)\.json"
)
_INCLUDED = re.compile(r'(?:include|import|require|path)\w*\W{0,4}"([\w./-]{1,200})"')
_MAX_LINES_SHOWN = 40


class Sources(NamedTuple):
    """The files that a command's program may be made from."""

    code: _Fingerprints
    """The files of code, with their fingerprints before any build."""
    others: _Fingerprints
    """The project files, such as Cargo.toml, and the files that any source names."""


def sources_of(program: Program, words: Sequence[str], solutions: Collection[str]) -> Sources:
    """Return the sources of a program whose commands have these words.

    Nothing shows which files a compiler reads, and to miss one would give an old answer. So all the
    workspace's code counts, except for other `solutions` that the program has no way to reach.
    """
    file, folder = program.path, program.spec["folder"]
    home, suffix = os.path.dirname(file), os.path.splitext(file)[1].lower()
    only_home = not program.in_workspace
    paths = scan(program.root, MAX_ENTRIES, BUILD_FOLDERS, home, only_focus=only_home).files
    suffixes = {*COMMAND.suffixes, suffix, *([".py"] if "{python}" in words else [])}
    named = {os.path.normpath(os.path.join(folder, word)) for word in words}
    code = {file, *(p for p in paths if os.path.splitext(p)[1].lower() in suffixes - {""})}
    if any("{file}" in word for word in words):
        code -= _unreachable(file, code, code.intersection(solutions) - named - {file})
    candidates = {p for p in paths if is_inside(home, os.path.dirname(p)) or p not in solutions}
    project = {p for p in candidates if p in named or _PROJECT_FILE.fullmatch(os.path.basename(p))}
    found = _with_named(code | project, candidates)
    code |= found - paths.keys()
    return Sources(_fingerprints(code), _fingerprints(found - code))


def _with_named(files: set[str], candidates: set[str]) -> set[str]:
    """Return the files with all that they name, directly or through others.

    A candidate is named by its last name alone, and any other file by a line that includes it.
    """
    found, waiting = set(files), list(files)
    while waiting:
        file = waiting.pop()
        text, folder = source_text(file), os.path.dirname(file)
        included = {os.path.normpath(os.path.join(folder, p)) for p in _INCLUDED.findall(text)}
        new = {path for path in candidates - found if _is_named_in(text, os.path.basename(path))}
        new.update(filter(os.path.isfile, included - found))
        found |= new
        waiting += [path for path in new if os.path.getsize(path) <= MAX_FILE_BYTES]
    return found


def _unreachable(file: str, code: set[str], candidates: set[str]) -> set[str]:
    """Return the candidates that the rest of the code does not name, directly or through others."""
    unnamed, waiting = set(candidates), list(code - candidates)
    while waiting:
        text = source_text(waiting.pop())
        for path in list(unnamed):
            # Where each day has a main.c, the word `main` says nothing.
            is_alike = Path(path).stem == Path(file).stem
            if _is_named_in(text, Path(path).name if is_alike else Path(path).stem):
                unnamed.remove(path)
                waiting.append(path)
    return unnamed


def _is_named_in(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


def _fingerprints(paths: Iterable[str]) -> _Fingerprints:
    return {path: file_fingerprint(path) for path in sorted(paths)}


class Build(Program):
    """The command that builds a program. As a job, it ends with Ctrl-C as a solution does."""

    is_script = True

    def __init__(
        self, program: Program, words: Sequence[str], runner: Runner, is_for_one_part: bool
    ) -> None:
        super().__init__(program.solution, program.parts[0], runner.context)
        self.root = self.spec["folder"] = program.spec["folder"]
        self._runner = runner
        name = text_fingerprint(json.dumps([program.path, is_for_one_part and program.parts]))[:16]
        self._folder = runner.context.folders.ours / "builds" / name
        suffix = ".exe" if sys.platform == "win32" else ""
        self.exe = str(self._folder / f"{Path(program.path).stem}{suffix}")
        """The path that `{exe}` stands for."""
        self._words = [word.replace("{exe}", self.exe) for word in words]
        self.spec["driver"], self.spec["phases"] = "command", ["build"]
        self.spec["prints_answers"], self.preloads = False, program.preloads

    def bring_up_to_date(self, sources: Sources, products: Sequence[str]) -> JobResult | None:
        """Build, unless nothing has changed since the last time. Returns the job, if there was one.

        `products` are the paths that it may write, which another build may have written since.
        """
        record = self._folder / "build.json"
        self._runner.context.folders.prepare()
        with records.locked(record):
            last = records.load_cache(record, lambda stored: stored["state"])
            if last == self._state(sources, products):
                return None
            # A build that fails, or writes elsewhere, must not leave the old program to be run.
            for path in (record, Path(self.exe)):
                with suppress(OSError):
                    path.unlink()
            result = self._run(sources)
            if result.failure:
                return result._replace(failure=result.failure._replace(in_import=True))
            records.save(record, {"state": self._state(sources, products)})
        return result

    def deliver(self, task: Task, run: RunJob, pool: WorkerPool, origins: Origins) -> Delivery:
        raise NotImplementedError("A build has no case.")

    def failure_detail(self, job: Job) -> str:
        """Return the build's own words: the first lines, which have the first error."""
        lines = plain_text(job.printed_to_stderr).strip("\n").splitlines()
        return "\n".join(lines[:_MAX_LINES_SHOWN] + ["…"] * (len(lines) > _MAX_LINES_SHOWN))

    def _state(self, sources: Sources, products: Sequence[str]) -> str:
        """Return a fingerprint of the command, its sources and its products."""
        files = _fingerprints([*sources.others, *products])
        facts = [self._words, self.spec["folder"], sources.code, files, os.path.exists(self.exe)]
        return text_fingerprint(json.dumps(facts))

    def _run(self, sources: Sources) -> JobResult:
        self.spec["command"] = {
            "setting": "build",
            "words": self._words,
            "exe": self.exe,
            "sources": sources.code,
        }
        # The limits are a part's, and a compiler may need more.
        runner = self._runner.derive(_Unheard(self._runner.observers), options=RunOptions())
        return runner.run_job("solve", Task(self.solution), self, {"phase": "build"})


class _Unheard(Observer):
    """A relay of a build's progress to other observers, without what it prints."""

    def __init__(self, observers: Sequence[Observer]) -> None:
        self._observers = observers

    def running(self, task: Task, job: Job | None) -> None:
        for observer in self._observers:
            observer.running(task, job)

    def interrupted(self, task: Task, job: Job) -> None:
        for observer in self._observers:
            observer.interrupted(task, job)

    def ended(self, task: Task, job: Job) -> None:
        for observer in self._observers:
            observer.ended(task, job)
