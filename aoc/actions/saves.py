"""Noticing the saves that concern a day."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event, Thread
from typing import Self

import watchfiles

from aoc.workspace.discovery import DayModule
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Workspace

_QUIET_MS = 10  # an editor's save is several events, and they come closer together than this


class Saves:
    """While entered, calls `on_change` from other threads with the paths that changed."""

    def __init__(
        self, workspace: Workspace, module: DayModule, on_change: Callable[[set[Path]], None]
    ) -> None:
        store = InputStore(workspace.inputs)
        puzzle = module.puzzle
        self._workspace, self._module, self._on_change = workspace, module, on_change
        self._own = {
            module.path,
            module.examples_path,
            store.input_path(puzzle),
            store.answers_path(puzzle),
        }
        # A change to the target of a link is reported under the target's name.
        self._linked = {Path(os.path.realpath(path)): path for path in self._own}
        self._imported: dict[Path, object] = {}
        self._seen: dict[Path, object] = {}
        self._stop = Event()
        self._threads: list[Thread] = []

    def __enter__(self) -> Self:
        root = self._workspace.root
        # Not the whole workspace, whose virtual environment could use up the system's watches.
        folders = {
            self._workspace.days,
            self._workspace.inputs,
            *(p.parent for p in root.glob("[!.]*/*.py")),
        }
        targets = {target.parent for target, path in self._linked.items() if target != path}
        starts = [self._watch(folders, True), self._watch({root, *targets}, False)]
        for started in starts:
            started.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def take_stock(self) -> None:
        """Count the day's own files as seen, just before a run reads them."""
        self.news(self._own)

    def note_imports(self, files: Iterable[str]) -> None:
        """What the last run imported. Another day's module matters only if it is among them."""
        self._imported = {path: _stamp(path) for path in map(Path, files)} or self._imported

    def is_stale(self) -> bool:
        """Whether a file has changed since the last run read it, noticed or not."""
        stamps = {path: self._seen.get(path) for path in self._own}
        return any(_stamp(path) != stamp for path, stamp in (self._imported | stamps).items())

    def news(self, paths: Iterable[Path]) -> list[Path]:
        """Those of `paths` that concern the day, and have changed since they were last seen."""
        paths = {self._linked.get(path, path) for path in paths}
        # A file can be written into a new folder before that folder is watched.
        paths |= {path for path in self._own if path.parent in paths}
        stamps = {path: _stamp(path) for path in paths if self._concerns(path)}
        changed = [path for path, stamp in stamps.items() if self._seen.get(path, ...) != stamp]
        self._seen |= stamps
        return sorted(changed)

    def _concerns(self, path: Path) -> bool:
        if path in self._own or path in self._imported:
            return True
        is_module = path.suffix == ".py" and path.stem.isidentifier() and path.stem != "template"
        return is_module and not DayModule.at(path, self._module.source)

    def _watch(self, folders: set[Path], recursive: bool) -> Event:
        started = Event()

        def follow(polling: bool | None) -> None:
            for changes in watchfiles.watch(
                *filter(os.path.isdir, folders),
                watch_filter=None,
                debounce=5 * _QUIET_MS,
                step=_QUIET_MS,
                stop_event=self._stop,
                rust_timeout=50,
                yield_on_timeout=True,  # the first of which shows that the watch is in place
                raise_interrupt=False,
                force_polling=polling,
                recursive=recursive,
                ignore_permission_denied=True,
            ):
                started.set()
                if changes:
                    self._on_change({Path(name) for _, name in changes})

        def run() -> None:
            polling = None
            while not self._stop.is_set():
                try:
                    follow(polling)
                except (OSError, RuntimeError) as error:  # the latter, for an undecodable name
                    polling = isinstance(error, OSError) or polling  # no watches are left
                    started.set()
                    self._stop.wait(0.2)
                    self._on_change(self._own)

        self._threads.append(Thread(target=run, daemon=True))
        self._threads[-1].start()
        return started


def _stamp(path: Path) -> object:
    # With the content, because two quick saves can share a time.
    try:
        return os.stat(path).st_mtime_ns, hash(path.read_bytes())
    except OSError:
        return None
