"""Keeping a solution away from the network. This guards against accidents only."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any

from .interception import replace

_NOWHERE = ("127.0.0.1", 9)
DEAD_PROXIES = {
    spelling: value
    for name, value in {
        **dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), "http://127.0.0.1:9"),
        "no_proxy": "localhost,127.0.0.1,::1",
    }.items()
    for spelling in (name, name.upper())
} | {"NODE_USE_ENV_PROXY": "1"}
"""The variables that send other programs' requests nowhere."""
_THIS_MACHINE = re.compile(r"|localhost|127\.[0-9.]+|0\.0\.0\.0|::1?|None")
_ANSWER_PATH = re.compile(r"/day/[0-9]+/answer\b")
HTTP_CLIENTS = {
    "http.client": [("HTTPConnection", "putrequest")],
    "urllib3.connectionpool": [("HTTPConnectionPool", "urlopen")],
    "httpx._client": [("Client", "send"), ("AsyncClient", "send")],
    "aiohttp.client": [("ClientSession", "_request")],
}
"""For each client's module, the classes and methods that all of its requests go through."""


class PostBlocked(BaseException):
    """A solution's attempt to post an answer.

    It is not an Exception, so that a loop which retries on any error does not swallow it.
    """


def guard_sockets(socket: Any, on_attempt: Callable[[], None]) -> None:
    """Have the `socket` module refuse to reach another machine, and tell `on_attempt` of it."""

    def check(address: object) -> None:
        if not isinstance(address, tuple):  # It is a file's path.
            return
        host = os.fsdecode(address[0]) if isinstance(address[0], bytes) else str(address[0])
        is_local = _THIS_MACHINE.fullmatch(host) or host == socket.gethostname()
        if not is_local or (host, address[1]) == _NOWHERE:
            on_attempt()
            raise OSError(errno.ENETUNREACH, "Solutions have no network under aoc")

    def checked(connect: Callable[[object, object], object]) -> Callable[..., object]:
        def checked_connect(self: object, address: object) -> object:
            check(address)
            return connect(self, address)

        return checked_connect

    look_up = socket.getaddrinfo

    def checked_look_up(host: object, port: object, *args: Any, **options: Any) -> object:
        check((host, port))
        return look_up(host, port, *args, **options)

    replace(socket, "getaddrinfo", checked_look_up)
    for name in ("connect", "connect_ex"):
        replace(socket.socket, name, checked(getattr(socket.socket, name)))


def block_posts(module: ModuleType) -> None:
    """Have one of the HTTP_CLIENTS raise PostBlocked when it is asked to post an answer."""
    for class_name, method in HTTP_CLIENTS[module.__name__]:
        owner = getattr(module, class_name, None)
        if hasattr(owner, method):
            replace(owner, method, _guarded(getattr(owner, method)))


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
