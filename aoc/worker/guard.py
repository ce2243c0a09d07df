"""Stopping a solution that posts an answer by itself. It guards against accidents only."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any

from .importer import Importer

_ANSWER_PATH = re.compile(r"/day/[0-9]+/answer\b")
# The module, the class and the method that every request of a client goes through.
_CLIENTS = {
    "http.client": [("HTTPConnection", "putrequest")],
    "urllib3.connectionpool": [("HTTPConnectionPool", "urlopen")],
    "httpx._client": [("Client", "send"), ("AsyncClient", "send")],
    "aiohttp.client": [("ClientSession", "_request")],
}
_replaced: list[tuple[object, str, object]] = []


class GuessStopped(BaseException):
    """It is no Exception, so that a loop which retries on any error does not swallow it."""


def stop_guesses(importer: Importer) -> None:
    for name in _CLIENTS:
        importer.after_import(name, _guard_module)


def allow_guesses() -> None:
    """Undo `stop_guesses`, in a process that goes on to other work."""
    while _replaced:
        setattr(*_replaced.pop())


def _guard_module(module: ModuleType) -> None:
    for class_name, method in _CLIENTS[module.__name__]:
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
        url = options.get("url") or getattr(request, "url", None) or [*args[1:2], ""][0]
        if str(method).upper() == "POST" and _ANSWER_PATH.search(str(url)):
            raise GuessStopped
        return send(self, *args, **options)

    return checked
