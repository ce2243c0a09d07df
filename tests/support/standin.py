"""A loopback stand-in of adventofcode.com.

It is an HTTP proxy that answers `CONNECT adventofcode.com:443` itself, with a certificate from a
test authority, so the real client code runs unchanged. It never dials out.
"""

import json
import math
import re
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import trustme

from support import pages

TOKEN = "53616c7465645f5f" + "0123456789abcdef" * 7


@dataclass
class User:
    number: int = 4242
    name: str = "tester"
    stars: dict = field(default_factory=dict)
    times: dict = field(default_factory=dict)
    """Both parts' times as the site writes them. Any other star took over a day."""
    wrong_guesses: int = 0
    free_at: float = 0


@dataclass
class Story:
    title: str = "Parcel Scale"
    input: str = "10\n20\n30\n"
    answers: tuple = ("60", "6000")
    part_one: str = pages.PART_ONE
    part_two: str = pages.PART_TWO


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    form: dict
    at: float


@dataclass
class Fault:
    """`effect` is a (status, body) pair, "drop", "hang", "drip", "cut" or a function."""

    pattern: str
    effect: object
    times: float = 1
    processed: bool = False
    """Whether the site acts on the request before its reply goes wrong."""


@cache
def authority():
    made, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    made.issue_cert("adventofcode.com").configure_cert(context)
    return made, context


class StandIn:
    def __init__(self, clock):
        self.clock = clock
        self.user = User()
        self.users = {TOKEN: self.user}
        self.stories, self.boards, self.view_keys = {}, {}, {}
        self.requests, self.faults, self.proxy_logins = [], [], []
        self.lag = 0
        """How many seconds its clock is behind the user's."""
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def story(self, year, day):
        return self.stories.setdefault((year, day), Story())

    def fail(self, pattern, effect, **options):
        """Spoil the next request whose `METHOD /path` matches."""
        self.faults.append(Fault(pattern, effect, **options))

    @property
    def paths(self):
        return [request.path for request in self.requests]

    @property
    def guesses(self):
        return [
            (int(r.form["level"]), r.form["answer"]) for r in self.requests if r.method == "POST"
        ]

    def respond(self, request):
        token = request.headers.get("Cookie", "").removeprefix("session=")
        if not re.fullmatch("[0-9a-f]*", token):
            return 500, "500 Internal Server Error"
        user = self.users.get(token)
        if request.path == "/settings":
            return (200, pages.settings(user)) if user else (302, "")
        if board := re.fullmatch(
            r"/(\d+)/leaderboard/private/view/(\d+)\.json(?:\?view_key=(.*))?", request.path
        ):
            allowed = self.view_keys.get(board[2]) == board[3] if board[3] else user
            data = self.boards.get((int(board[1]), board[2]))
            return (200, json.dumps(data)) if allowed and data else (400, pages.NO_PERMISSION)
        if own := re.fullmatch(r"/(\d+)/leaderboard/self", request.path):
            return (200, pages.personal_times(int(own[1]), user)) if user else (302, "")
        place = re.fullmatch(r"/(\d+)(?:/day/(\d+)(/input|/answer)?)?", request.path)
        if not place:
            return 404, "404 Not Found"
        year, day = int(place[1]), int(place[2] or 1)
        days = range(1, 26 if year < 2025 else 13)
        if day not in days or year < 2015:
            return 404, "404 Not Found"
        open_days = [d for d in days if self._is_open(year, d)]
        if day not in open_days:
            return 404, pages.LOCKED
        if not place[2]:
            return 200, pages.calendar(year, open_days, days[len(open_days) :], user)
        story = self.story(year, day)
        if place[3] == "/input":
            return (200, story.input) if user else (400, pages.LOG_IN)
        missing = sum(2 - user.stars.get((year, d), 0) for d in days[:-1]) if user else 0
        last = day == days[-1]
        if not place[3]:
            return 200, pages.puzzle(year, day, story, user, last, missing)
        if not user:
            return 302, ""
        return 200, pages.reply(self._judge(user, (year, day), request.form, last, missing), user)

    def _is_open(self, year, day):
        return self.clock.now() - self.lag >= datetime(year, 12, day, 5, tzinfo=UTC).timestamp()

    def _judge(self, user, puzzle, form, last, missing):
        part, guess, now = int(form["level"]), form["answer"], self.clock.now()
        if now < user.free_at:
            return pages.too_soon(math.ceil(user.free_at - now))
        if part != user.stars.get(puzzle, 0) + 1 or (last and part == 2 and missing):
            return pages.WRONG_LEVEL
        if not guess:
            return pages.EMPTY
        truth = self.story(*puzzle).answers[part - 1]
        if guess == truth or (last and part == 2):
            user.stars[puzzle] = part
            return pages.FINISHED if last and part == 2 else pages.right(part)
        user.wrong_guesses += 1
        minutes = [1, 5, 10, 15][sum(user.wrong_guesses >= step for step in (4, 7, 12))]
        user.free_at = now + 60 * minutes
        hinted = guess.isdigit() and truth.isdigit() and int(guess) > 1
        hint = ("high" if int(guess) > int(truth) else "low") if hinted else None
        return pages.wrong(guess, hint, user.wrong_guesses, minutes)


class _Server(ThreadingHTTPServer):
    def handle_error(self, *_):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        if self.path != "adventofcode.com:443":
            return self.send_error(403)
        self.server.site.proxy_logins.append(self.headers.get("Proxy-Authorization"))
        self.send_response(200)
        self.end_headers()
        with authority()[1].wrap_socket(self.connection, server_side=True) as secured:
            _Handler(secured, self.client_address, self.server)
        self.close_connection = True
        return None

    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = {key: values[0] for key, values in parse_qs(body, keep_blank_values=True).items()}
        request = Request(self.command, self.path, dict(self.headers), form, site.clock.now())
        site.requests.append(request)
        line = f"{self.command} {self.path}"
        fault = next((f for f in site.faults if f.times and re.search(f.pattern, line)), None)
        effect = site.respond(request) if not fault or fault.processed else None
        if fault:
            fault.times -= 1
            effect = fault.effect() or effect if callable(fault.effect) else fault.effect
        self.close_connection = True
        if effect == "hang":
            site.closing.wait(30)
        elif effect == "cut":
            self._begin(200, 1000)
            self.wfile.write(b"10\n2")
        elif effect == "drip":
            self._begin(200, 600)
            with suppress(OSError):
                while not site.closing.wait(0.05):
                    self.wfile.write(b"1")
        elif isinstance(effect, tuple):
            status, content = effect
            content = content if isinstance(content, bytes) else content.encode()
            self._begin(status, len(content))
            self.wfile.write(content)

    do_POST = do_GET  # noqa: N815

    def _begin(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        if status == 302:
            self.send_header("Location", "/")
        if status in (429, 503):
            self.send_header("Retry-After", "3600")
        self.end_headers()
