"""Keeping a solution away from the site: a stub of aocd, and a block on posting answers.

Both guard against accidents only.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from functools import partial, wraps
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from .answers import text_of
from .driver import Driver
from .importer import Importer

_PARTS = {"a": 1, "1": 1, "b": 2, "2": 2}
_SUBMODULES = {"aocd.get": ("get_data",), "aocd.post": ("submit",), "aocd.models": ("Puzzle",)}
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
    for name in ("aocd", *_SUBMODULES):
        driver.importer.stubs[name] = partial(_stub_module, name, driver)


def _stub_module(name: str, driver: Driver) -> ModuleType:
    module, aocd = ModuleType(name), _Aocd(driver)

    def attribute(key: str) -> object:
        if key.startswith("_"):
            raise AttributeError(key)
        if name == "aocd" and f"aocd.{key}" in _SUBMODULES:
            return __import__(f"aocd.{key}", fromlist=["*"])
        if not hasattr(_Aocd, key):
            raise AttributeError(f"`{name}.{key}` is not there while aoc runs a solution")
        return getattr(aocd, key)

    vars(module)["__getattr__"] = attribute
    vars(module)["__all__"] = _SUBMODULES.get(name, ("data", "get_data", "puzzle", "submit"))
    if name == "aocd":  # Its other submodules are the real ones, if it is installed.
        real = PathFinder.find_spec("aocd")
        module.__path__ = [os.path.dirname(real.origin)] if real and real.origin else []
    return module


class _Aocd:
    """The contents of the stub. Each public attribute is one of aocd's names."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    @property
    def data(self) -> str:
        self._driver.note_input_read("<aocd>")
        return self._driver.case["text"]

    @property
    def lines(self) -> list[str]:
        return self.data.splitlines()

    @property
    def numbers(self) -> object:
        rows = [[int(word) for word in re.findall(r"-?\d+", line)] for line in self.lines]
        rows = [row for row in rows if row]
        if all(len(row) == 1 for row in rows):
            return [number for [number] in rows]
        return rows[0] if len(rows) == 1 else rows

    @property
    def puzzle(self) -> _Puzzle:
        return _Puzzle(self, *self._driver.spec["puzzle"] or (0, 0))

    def Puzzle(self, year: int, day: int, user: object = None) -> _Puzzle:  # noqa: N802
        return _Puzzle(self, year, day)

    def get_data(
        self, session: object = None, day: Any = None, year: Any = None, block: bool = False
    ) -> str:
        ours = self._driver.spec["puzzle"]
        if ours and [int(year or ours[0]), int(day or ours[1])] != ours:
            raise LookupError(
                f"This is {ours[0]} day {ours[1]}, but aocd was asked for "
                f"{year or ours[0]} day {day or ours[1]}."
            )
        return self.data

    def submit(self, answer: object, part: object = None, *_: object, **__: object) -> None:
        if answer is not None:
            self._driver.note_submitted(_PARTS.get(str(part).lower()), text_of(answer))


class _Puzzle:
    """A puzzle that has no star yet and no examples, so that a solution does all its work."""

    answered_a = answered_b = False
    examples = ()
    title = ""

    def __init__(self, aocd: _Aocd, year: int, day: int) -> None:
        vars(self).update(_aocd=aocd, year=year, day=day)

    @property
    def input_data(self) -> str:
        return self._aocd.get_data(day=self.day, year=self.year)  # type: ignore[no-any-return]

    def answered(self, _part: object) -> bool:
        return False

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"aocd's `Puzzle.{name}` is not there while aoc runs a solution")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "answers":
            self.answer_a, self.answer_b = value
            return
        if name in ("answer_a", "answer_b"):
            self._aocd.submit(value, name[-1])
        vars(self)[name] = value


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
