"""Noticing the saves that concern a day."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event, Thread
from typing import Self

import watchfiles

from aoc.inputs import InputStore
from aoc.registry import DayModule
from aoc.workspace import Workspace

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
        self.imported: set[str] = set()
        """The files that the last run imported: another day's module matters only if among them."""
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
        starts = [self._watch([f for f in folders if f.is_dir()], True), self._watch([root], False)]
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

    def news(self, paths: Iterable[Path]) -> list[Path]:
        """Those of `paths` that concern the day, and have changed since they were last seen."""
        stamps = {path: _stamp(path) for path in paths if self._concerns(path)}
        changed = [path for path, stamp in stamps.items() if self._seen.get(path, ...) != stamp]
        self._seen |= stamps
        return sorted(changed)

    def _concerns(self, path: Path) -> bool:
        if path in self._own or str(path) in self.imported:
            return True
        is_module = path.suffix == ".py" and path.stem.isidentifier() and path.stem != "template"
        return is_module and not DayModule.at(path, self._module.source)

    def _watch(self, folders: list[Path], recursive: bool) -> Event:
        started = Event()

        def follow(polling: bool | None) -> None:
            for changes in watchfiles.watch(
                *folders,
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
            try:
                follow(None)
            except OSError:  # the system has no watches left
                follow(True)
            finally:
                started.set()

        self._threads.append(Thread(target=run, daemon=True))
        self._threads[-1].start()
        return started


def _stamp(path: Path) -> object:
    # With the content, because two quick saves can share a time.
    try:
        return os.stat(path).st_mtime_ns, hash(path.read_bytes())
    except OSError:
        return None
