"""The stub of aocd that a solution gets in place of the real one."""

from __future__ import annotations

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

from .driver import Driver

_SUBMODULES = (
    *("cli", "cookies", "examples", "exceptions", "get", "models", "post", "runner"),
    *("transforms", "types", "utils"),
)
_STARRED = ("AocdError", "data", "extra", "get_data", "puzzle", "submit")


def install_stub(driver: Driver) -> None:
    """Have `import aocd` give the stub, whether or not aocd is installed."""
    if "aocd" in sys.modules:
        for name in [name for name in sys.modules if name.partition(".")[0] == "aocd"]:
            del sys.modules[name]
    names: dict[str, dict[str, object]] = {}
    for name in ("aocd", *(f"aocd.{each}" for each in _SUBMODULES)):
        driver.importer.stubs[name] = partial(_stub_module, name, driver, names)


def _stub_module(name: str, driver: Driver, names: dict[str, dict[str, object]]) -> ModuleType:
    """Return one of the stub's modules. The first one fills in `names`, which they all share."""
    if not names:
        from .compat.aocd import names_for

        names.update(names_for(driver))
    module, own = ModuleType(name), names[name]

    def attribute(key: str) -> object:
        if name == "aocd" and key in _SUBMODULES:
            return import_module(f"aocd.{key}")
        if key not in own:
            raise AttributeError(f"`{name}.{key}` is not there while aoc runs a solution")
        value = own[key]
        return value.__get__(module) if isinstance(value, property) else value

    vars(module).update(__getattr__=attribute, __all__=list(own))
    if name == "aocd":
        vars(module).update(__path__=[], __all__=[*_STARRED, *set(_SUBMODULES) - {"transforms"}])
    return module
