"""The process of `aoc repl`: a Python prompt among a solution's names."""

from __future__ import annotations

import code
import json
import os
import reprlib
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, invalidate_caches
from typing import Any

from . import bootstrap, interception, limits, tracebacks
from .aoc_stub import AocStub
from .driver import Driver
from .wire import PRINT

_MAX_NAMES = 12


def start(arguments: list[str]) -> None:
    """Load the solution and open the prompt. `arguments` are the role and the job's file."""
    with open(arguments[1], encoding="utf-8") as stream:
        job = json.load(stream)
    interception.install()
    interact = _best_prompt()  # before the user's files can hide what it imports
    limits.prepare_main_stack()
    limits.lift_limits()
    keyboard, stdin = os.dup(0), sys.stdin
    driver = bootstrap.prepare_job(job)
    driver.importer.aoc = AocStub(PRINT)
    bootstrap.propagate_to_children(job, driver.importer)
    names: dict[str, Any] = {}
    loaded: set[str] = set()

    def load() -> dict[str, Any]:
        names = _load_namespace(driver)
        os.dup2(keyboard, 0)  # Standard input may have been given the case's text.
        sys.stdin = stdin
        names.setdefault("reload", reload)
        return names

    def reload() -> None:
        """Load the solution and its helpers again as they are now, and parse the text again."""
        nonlocal names, loaded
        with interception.unobserved():
            driver.importer.forget_sources()
        invalidate_caches()
        driver.rewind_stdin()
        driver.module = None
        new = load()
        if driver.module is None:  # It cannot be loaded, and that has been shown.
            return
        typed = {name: value for name, value in names.items() if name not in loaded}
        old, loaded = names, set(new)
        names = _Console.move_to(new, typed) or _updated(old, new, typed)

    names = load()
    loaded = set(names)
    interact(names)


def _updated(old: dict[str, Any], new: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """Put the new names into a namespace that IPython holds on to, and return that."""
    for name in old.keys() - new.keys() - typed.keys():
        del old[name]
    old.update(new)
    return old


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


def _best_prompt() -> Callable[[dict[str, Any]], None]:
    if not os.isatty(0):
        return _plain_prompt
    try:
        ipython = import_module("IPython")
    except Exception:  # It is missing, or broken.
        with suppress(ImportError):  # Windows has no readline
            import_module("readline")
            import_module("rlcompleter")
        return _plain_prompt
    return lambda names: ipython.start_ipython(["--no-banner"], user_ns=names)


def _complete_from(names: dict[str, Any]) -> None:
    readline, completion = sys.modules.get("readline"), sys.modules.get("rlcompleter")
    if readline and completion:
        readline.set_completer(completion.Completer(names).complete)
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")


def _plain_prompt(names: dict[str, Any]) -> None:
    _complete_from(names)
    if not os.isatty(0):
        sys.ps1 = sys.ps2 = ""
    _Console.current = _Console(names)
    _Console.current.interact(banner="", exitmsg="")


class _Console(code.InteractiveConsole):
    current: _Console | None = None

    @classmethod
    def move_to(cls, names: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any] | None:
        """Have the prompt go on among these names and the `typed` ones, if it is this console."""
        if cls.current is None:
            return None
        names.update({name: value for name, value in typed.items() if name not in names})
        cls.current.locals = names
        _complete_from(names)
        return names

    def showtraceback(self) -> None:
        """Show only the last frames, since endless recursion would print for minutes."""
        kind, error, trace = sys.exc_info()
        vars(sys).update(last_type=kind, last_value=error, last_exc=error, last_traceback=trace)
        traceback.print_exception(kind, error, trace and trace.tb_next, limit=-40)
