"""The process of `aoc repl`: a Python prompt among a solution's names."""

from __future__ import annotations

import code
import json
import os
import reprlib
import sys
import traceback
from contextlib import suppress
from importlib import import_module, invalidate_caches
from types import FunctionType
from typing import Any, Protocol, TextIO

from . import bootstrap, interception, limits, tracebacks
from .aoc_stub import AocStub
from .driver import Driver
from .tracking import unobserved
from .wire import PRINT

_MAX_NAMES = 12


def start(arguments: list[str]) -> None:
    """Load the solution and open the prompt. `arguments` are the role and the job's file."""
    with open(arguments[1], encoding="utf-8") as stream:
        job = json.load(stream)
    interception.install()
    prompt = _best_prompt()  # before the user's files can hide what it imports
    limits.prepare_main_stack()
    limits.lift_limits()
    keyboard = os.dup(0), sys.stdin
    driver = bootstrap.prepare_job(job)
    driver.importer.aoc = AocStub(PRINT)
    bootstrap.propagate_to_children(job, driver.importer)
    _Session(driver, prompt, keyboard).begin()


class _Session:
    """A prompt that stays in the namespace of the solution as it was last loaded."""

    def __init__(self, driver: Driver, prompt: _Prompt, keyboard: tuple[int, TextIO]) -> None:
        self._driver, self._prompt, self._keyboard = driver, prompt, keyboard
        self._names = self._load()
        self._loaded = set(self._names)

    def begin(self) -> None:
        self._prompt.begin(self._names)

    def reload(self) -> None:
        """Load the solution and its helpers again as they are now, and parse the text again."""
        with unobserved():
            self._driver.importer.forget_sources()
        invalidate_caches()
        self._driver.rewind_stdin()
        self._driver.module = None
        old, new = self._names, self._load()
        if self._driver.module is None:  # It cannot be loaded, and that has been shown.
            return
        typed, self._names, self._loaded = old.keys() - self._loaded, new, set(new)
        for name in typed:
            new.setdefault(name, _moved(old[name], old, new))
        self._prompt.move_to(new)

    def _load(self) -> dict[str, Any]:
        names = _load_namespace(self._driver)
        descriptor, sys.stdin = self._keyboard
        os.dup2(descriptor, 0)  # Standard input may have been given the case's text.
        names.setdefault("reload", self.reload)
        return names


def _moved(value: Any, old: dict[str, Any], new: dict[str, Any]) -> Any:
    """Return the value. A function that was typed at the prompt then sees the new names."""
    if type(value) is not FunctionType or value.__globals__ is not old:
        return value
    moved = FunctionType(value.__code__, new, value.__name__, value.__defaults__, value.__closure__)
    moved.__kwdefaults__ = value.__kwdefaults__
    return moved


def _load_namespace(driver: Driver) -> dict[str, Any]:
    """Load the solution, list its names, and return its namespace with `text` and `data` added.

    It is the module's own namespace, so that its functions see what is changed at the prompt.
    """
    ours: dict[str, object] = {"text": driver.case["text"]}
    try:
        ours["data"] = driver.load_data()
    except BaseException as error:  # What failed is just what the user wants to look into.
        described = tracebacks.describe(error, driver.importer)
        if described["kind"] == "protocol":
            described["text"] = f"{os.path.basename(driver.spec['path'])} {described['text']}"
        print(described["text"], *described.get("values", ()), sep="\n", file=sys.stderr)
    names: dict[str, Any] = vars(driver.module) if driver.module else {"__name__": "__main__"}
    defined = [
        name
        for name, value in names.items()
        if callable(value) and getattr(value, "__module__", None) == names["__name__"]
    ]
    for name, value in ours.items():
        whose = "  (the solution's own)" if name in names else ""
        print(f"{name} = {reprlib.repr(names.setdefault(name, value))[:200]}{whose}")
    if defined:
        more = ", ..." if len(defined) > _MAX_NAMES else ""
        print(f"Also here: {', '.join(defined[:_MAX_NAMES])}{more}")
    return names


class _Prompt(Protocol):
    def begin(self, names: dict[str, Any], /) -> None:
        """Prompt among these names until the user leaves."""

    def move_to(self, names: dict[str, Any], /) -> None:
        """Go on among other names."""


def _best_prompt() -> _Prompt:
    if not os.isatty(0):
        return _Console()
    try:
        return _IPython(import_module("IPython"))
    except Exception:  # It is missing, or broken.
        with suppress(ImportError):  # Windows has no readline
            import_module("readline")
            import_module("rlcompleter")
        return _Console()


class _IPython:
    def __init__(self, package: Any) -> None:
        self._package = package

    def begin(self, names: dict[str, Any]) -> None:
        self._package.start_ipython(["--no-banner"], user_ns=names)

    def move_to(self, names: dict[str, Any]) -> None:
        shell = self._package.get_ipython()
        shell.user_module, shell.user_ns = shell.prepare_user_module(user_ns=names)
        shell.set_completer_frame()


class _Console(code.InteractiveConsole):
    def begin(self, names: dict[str, Any]) -> None:
        self.move_to(names)
        if not os.isatty(0):
            sys.ps1 = sys.ps2 = ""
        self.interact(banner="", exitmsg="")

    def move_to(self, names: dict[str, Any]) -> None:
        self.locals = names
        readline, completion = sys.modules.get("readline"), sys.modules.get("rlcompleter")
        if readline and completion:
            readline.set_completer(completion.Completer(names).complete)
            is_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")

    def showtraceback(self) -> None:
        """Show only the last frames, since endless recursion would print for minutes."""
        kind, error, trace = sys.exc_info()
        vars(sys).update(last_type=kind, last_value=error, last_exc=error, last_traceback=trace)
        traceback.print_exception(kind, error, trace and trace.tb_next, limit=-40)
