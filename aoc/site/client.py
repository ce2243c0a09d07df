"""The adapter round aocd: the only module that imports it or sends a request.

aocd's HTTP client waits for ever, repeats a POST, follows redirects and logs the token.
Every request goes through it all the same, on a connection pool that does none of that.
"""

import json
import logging
import os
import re
import ssl
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cache
from importlib import import_module, metadata, resources
from threading import Thread
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import unquote

import truststore
import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError
from urllib3.util import create_urllib3_context

from aoc.core.puzzle import Puzzle
from aoc.core.text import SIZE_LIMIT
from aoc.errors import SetupError, TemporaryError
from aoc.site.token import Token
from aoc.version import __version__

ORIGIN = "https://adventofcode.com"
_DEFAULT_TIMEOUT = 10.0
_POLL_INTERVAL = 0.1
_HOST = "adventofcode.com"
# http_proxy serves for this https site too, because that is the one that aocd reads.
_PROXY_NAMES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY")
_CERT_FILE, _CERT_DIR = "SSL_CERT_FILE", "SSL_CERT_DIR"


class Unreachable(TemporaryError):
    """A request that got no reply. If `sent` is false, it certainly never left."""

    def __init__(
        self, why: str, sent: bool, remedy: str = "Check your connection and proxy, and try again."
    ) -> None:
        super().__init__(f"Cannot reach adventofcode.com: {why}.", remedy)
        self.sent = sent


class Reply(NamedTuple):
    """The status and the whole body of an HTTP response."""

    status: int
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")


class Client:
    """An HTTP client that makes one attempt at each request. Pacing is the caller's job."""

    def __init__(self, environment: Mapping[str, str], contact: str | None) -> None:
        self._environment = environment
        self._timeout = _timeout_from(environment)
        self._pool = make_pool(environment, {"User-Agent": _user_agent(contact)})
        self._open = self._pool.urlopen
        self._pool.urlopen = self._open_once  # type: ignore[method-assign, assignment]
        self._last = Reply(0, b"")
        self._utils = _aocd("utils")

    def get(self, path: str, token: Token | None) -> Reply:
        self._http().get(ORIGIN + path, token=token and token.secret, redirect=False)
        return _redacted(token, self._last)

    def post(self, path: str, token: Token, fields: Mapping[str, str]) -> Reply:
        self._http().post(ORIGIN + path, token=token.secret, fields=fields)
        return _redacted(token, self._last)

    def owner(self, token: Token) -> tuple[str | None, Reply]:
        """Fetch the settings page. Return aocd's id for its account, if any, and the reply."""
        self._http()
        try:
            owner: str = self._utils.get_owner(token.secret)
        except (_aocd("exceptions").DeadTokenError, AttributeError, IndexError):
            return None, self._last
        return (owner if re.search(r"\.[0-9]+$", owner) else None), self._last

    def _http(self) -> Any:
        """Return aocd's HTTP client, set to use this client's pool."""
        http = self._utils.http
        http.pool_manager = self._pool
        http._max_t = -1  # its own throttle comes in bursts, and doubles for good
        return http

    def _open_once(self, method: str, url: str, **options: Any) -> urllib3.BaseHTTPResponse:
        """Replace the pool's `urlopen`, with limits on time and size and no retry or redirect."""
        # Giving up on a guess costs a minute, so a POST is given longer.
        seconds = self._timeout * (2 if method == "POST" else 1)
        timeout = urllib3.Timeout(connect=self._timeout / 2, read=seconds)
        options.update(timeout=timeout, retries=False, redirect=False, preload_content=False)

        def exchange() -> Reply:
            body = bytearray()
            with closing(self._open(method, url, **options)) as response:
                for chunk in response.stream(1 << 16):
                    body += chunk
                    if len(body) > SIZE_LIMIT:
                        raise Unreachable("its reply does not end", sent=True)
            return Reply(response.status, bytes(body))

        try:
            self._last = _with_deadline(seconds, exchange)
        except (HTTPError, OSError) as error:
            raise _unreachable(error, seconds, self._environment) from None
        finally:
            self._pool.clear()  # a connection kept from before could fail in the middle of a guess
        return urllib3.HTTPResponse(self._last.body, status=self._last.status)


def reference_examples(puzzle: Puzzle, html: str) -> list[Any] | None:
    """Return aocd-example-parser's examples, or None if it does not know this puzzle."""
    page = _aocd("examples").Page
    parser = import_module("aocd_example_parser")
    entries = json.loads((resources.files(parser) / "examples.json").read_bytes())
    has_entry = f"{puzzle.year}/{puzzle.day:02}" in entries
    # Its version is the date of its last puzzle. Up to then, no entry means that its defaults fit.
    released = [int(n) for n in re.findall(r"[0-9]+", metadata.version("aocd-example-parser"))]
    if not has_entry and [puzzle.year, 12, puzzle.day] > released:
        return None
    title = f"<title>Day {puzzle.day} - Advent of Code {puzzle.year}</title>"
    try:
        examples = list(parser.reference(page.from_raw(title + html), []))
    except Exception:  # its fixed positions do not fit this page
        return None
    return examples if examples or has_entry else None


@cache
def _aocd(submodule: str) -> ModuleType:
    """Import a module of aocd, with its logging silenced."""
    logger = logging.getLogger("aocd")
    logger.addHandler(logging.NullHandler())
    logger.propagate = False
    # The import raises on some values of these variables.
    proxies = ("http_proxy", "https_proxy")
    hidden = {name: os.environ.pop(name) for name in proxies if name in os.environ}
    try:
        import_module("aocd")
    finally:
        os.environ.update(hidden)
    return import_module(f"aocd.{submodule}")


def _user_agent(contact: str | None) -> str:
    contact = " ".join((contact or "").split()).encode("ascii", "backslashreplace").decode()
    agent = f"aoc-runner/{__version__}" + (f" ({contact})" if contact else "")
    return "".join(filter(str.isprintable, agent))


def _timeout_from(environment: Mapping[str, str]) -> float:
    with suppress(ValueError):
        seconds = float(environment.get("AOC_HTTP_TIMEOUT") or _DEFAULT_TIMEOUT)
        if 0 < seconds <= 3600:
            return seconds
    raise SetupError("AOC_HTTP_TIMEOUT is wrong.", "Set it to a number of seconds, as in 30.")


def _with_deadline(seconds: float, exchange: Callable[[], Reply]) -> Reply:
    """Limit the whole exchange. urllib3's timeout is per read, which a slow drip never reaches."""
    outcome: Future[Reply] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(exchange())
        except Exception as error:
            outcome.set_exception(error)

    thread = Thread(target=attempt, daemon=True)
    thread.start()
    deadline = time.monotonic() + seconds
    while thread.is_alive() and time.monotonic() < deadline:
        thread.join(_POLL_INTERVAL)  # on Windows, Ctrl-C is heard only between waits
    return outcome.result(timeout=0)  # which raises TimeoutError if there is none yet


def _unreachable(error: Exception, seconds: float, environment: Mapping[str, str]) -> Unreachable:
    """Describe a failed request without quoting the error, whose URL may hold a secret."""
    cause = getattr(error, "original_error", error)  # behind a ProxyError
    if any(isinstance(inner, ssl.SSLCertVerificationError) for inner in (cause, *cause.args)):
        remedy = _certificate_remedy(environment)
        return Unreachable("its certificate could not be verified", sent=False, remedy=remedy)
    is_tunnel_refused = "Tunnel connection" in str(cause)
    if is_tunnel_refused or isinstance(cause, NewConnectionError | ConnectTimeoutError):
        why = "no connection" if cause is error else "no connection through the proxy"
        return Unreachable(why, sent=False)
    if isinstance(cause, TimeoutError | urllib3.exceptions.TimeoutError):
        return Unreachable(f"no reply in {seconds:g} s", sent=True)
    return Unreachable("the connection broke", sent=True)


def _redacted(token: Token | None, reply: Reply) -> Reply:
    """Blank any echo of the token in the reply, unless it is short enough to match by chance."""
    if token is None or len(token.secret) < 16:
        return reply
    return reply._replace(body=reply.body.replace(token.secret.encode(), b"[token]"))


def make_pool(environment: Mapping[str, str], headers: dict[str, str]) -> urllib3.PoolManager:
    """Return a connection pool that obeys the variables for proxies and certificates."""
    variable = next((name for name in _PROXY_NAMES if environment.get(name, "").strip()), None)
    if variable is None or _bypasses_proxy(environment):
        return urllib3.PoolManager(headers=headers, ssl_context=_tls_context(environment))
    value = environment[variable].strip()
    try:
        url = urllib3.util.parse_url(value if "://" in value else f"http://{value}")
    except ValueError:
        url = urllib3.util.Url()
    if url.scheme not in ("http", "https") or not url.host:
        # The value is not quoted, because it may hold a password.
        raise SetupError(
            f"{variable} does not name an HTTP proxy.", "Set it to http://HOST:PORT, or unset it."
        )
    login = urllib3.make_headers(proxy_basic_auth=unquote(url.auth)) if url.auth else None
    return urllib3.ProxyManager(
        url._replace(auth=None).url,
        headers=headers,
        proxy_headers=login,
        ssl_context=_tls_context(environment),
        proxy_ssl_context=_tls_context(environment) if url.scheme == "https" else None,
    )


def _bypasses_proxy(environment: Mapping[str, str]) -> bool:
    listed = environment.get("no_proxy") or environment.get("NO_PROXY") or ""
    names = (name.strip().lower().removesuffix(":443").lstrip(".") for name in listed.split(","))
    return any(name == "*" or f".{_HOST}".endswith(f".{name}") for name in names)


def _tls_context(environment: Mapping[str, str]) -> ssl.SSLContext:
    if custom := _custom_tls_context(environment):
        return custom
    if is_wine():  # whose imitation of Windows' check accepts a certificate of any issuer
        return ssl.create_default_context()
    # Python's default will not do: python.org's macOS builds come with no certificates at all.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _custom_tls_context(environment: Mapping[str, str]) -> ssl.SSLContext | None:
    """Return a context with the certificates that the variables name, or None if there are none."""
    file, listed = environment.get(_CERT_FILE, ""), environment.get(_CERT_DIR, "")
    folders = [folder for folder in listed.split(os.pathsep) if os.path.isdir(folder)]
    if not file and not folders:
        return None
    context = create_urllib3_context()
    try:
        context.load_verify_locations(cafile=file)
    except OSError:  # OpenSSL, too, passes over a stale path
        if not folders:
            return None
    for folder in folders:
        context.load_verify_locations(capath=folder)
    context.load_default_certs()
    return context


def is_wine() -> bool:
    if sys.platform != "win32":
        return False

    import ctypes

    return hasattr(ctypes.windll.ntdll, "wine_get_version")


def _certificate_remedy(environment: Mapping[str, str]) -> str:
    variable = next((name for name in (_CERT_FILE, _CERT_DIR) if environment.get(name)), None)
    if variable is None:
        return (
            "Check your clock. If your network inspects HTTPS, add its certificate to the system's "
            f"trust store, or set {_CERT_FILE} to a PEM file that holds it."
        )
    has_any = _custom_tls_context(environment) is not None
    found = "certificates that do not vouch for it" if has_any else "no certificates"
    return f"{variable} names {found}. Fix it, or unset it to use the system's trust store."
