"""The module that a solution gets for `import aoc`, which has `show` with nothing installed."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from .wire import PRINT

if TYPE_CHECKING:
    from .frames.recorder import Recorder
    from .messages import Report

_MODULES = {"load": "aoc.api", "run": "aoc.api", "__version__": "aoc.version"}
"""The tool's other names, which work only where it is installed."""


class AocStub:
    """The maker of that module. `mode` is a choice from `wire.py`, or "" if nobody looks."""

    def __init__(self, mode: str = "", wanted: int = 0, report: Report = lambda _: None) -> None:
        self._mode, self._wanted, self._report = mode, wanted, report
        self._recorder: Recorder | None = None

    def module(self) -> ModuleType:
        module = ModuleType("aoc")
        vars(module).update(show=self._show_function(), __all__=["show"], __getattr__=_other_name)
        return module

    def flush(self) -> None:
        if self._recorder:
            self._recorder.flush()

    def finish(self) -> None:
        if self._recorder:
            self._recorder.finish()

    def _show_function(self) -> Callable[..., None]:
        if not self._mode:
            return show
        if self._mode == PRINT:
            from .frames import plain

            return plain.show

        from .frames.recorder import Recorder

        self._recorder = self._recorder or Recorder(self._mode, self._wanted, self._report)
        return self._recorder.show


def show(grid: object, label: object = "", *, xy: bool = False) -> None:
    """Do nothing, since nobody looks."""


def _other_name(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'aoc' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
