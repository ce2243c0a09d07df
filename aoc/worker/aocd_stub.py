"""Keeping a solution away from the site: a stub of aocd, and a block on posting answers.

Both guard against accidents only.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from types import ModuleType
from typing import Any

from .driver import Driver
from .importer import Importer

_SUBMODULES = (
    *("cli", "cookies", "examples", "exceptions", "get", "models", "post", "runner"),
    *("transforms", "types", "utils"),
)
_STARRED = ("AocdError", "data", "extra", "get_data", "puzzle", "submit")
_ANSWER_PATH = re.compile(r"/day/[0-9]+/answer\b")
# For each client's module, the classes and methods that all of its requests go through.
_HTTP_CLIENTS = {
    "http.client": [("HTTPConnection", "putrequest")],
    "urllib3.connectionpool": [("HTTPConnectionPool", "urlopen")],
    "httpx._client": [("Client", "send"), ("AsyncClient", "send")],
    "aiohttp.client": [("ClientSession", "_request")],
}
_replaced: list[tuple[object, str, object]] = []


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


class PostBlocked(BaseException):
    """A solution's attempt to post an answer.

    It is not an Exception, so that a loop which retries on any error does not swallow it.
    """


def block_posts(importer: Importer) -> None:
    """Have the common HTTP clients raise PostBlocked when they are asked to post an answer."""
    for name in _HTTP_CLIENTS:
        importer.after_import(name, _guard_module)


def allow_posts() -> None:
    """Undo `block_posts`, in a process that goes on to other work."""
    while _replaced:
        setattr(*_replaced.pop())


def _guard_module(module: ModuleType) -> None:
    for class_name, method in _HTTP_CLIENTS[module.__name__]:
        owner = getattr(module, class_name, None)
        if hasattr(owner, method):
            _replaced.append((owner, method, getattr(owner, method)))
            setattr(owner, method, _guarded(getattr(owner, method)))


def _guarded(send: Callable[..., object]) -> Callable[..., object]:
    @wraps(send)
    def checked(self: object, *args: Any, **options: Any) -> object:
        # A client is given the method and the address, or a request that has both.
        request = options.get("request") or next(iter(args), None)
        method = options.get("method") or getattr(request, "method", request)
        url = options.get("url") or getattr(request, "url", None) or next(iter(args[1:]), "")
        if str(method).upper() == "POST" and _ANSWER_PATH.search(str(url)):
            raise PostBlocked
        return send(self, *args, **options)

    return checked
