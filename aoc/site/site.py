"""The site as one account sees it: paced requests, checked replies, caches and the contact."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from aoc.core import files, records
from aoc.core.puzzle import Calendar, Clock, Locked, Puzzle
from aoc.core.text import decode
from aoc.errors import SetupError, TemporaryError
from aoc.site.account import Account, Stars, page_path, text_or_empty
from aoc.site.client import Client, Reply
from aoc.site.pages import PuzzlePage, is_logged_out, parse_calendar, parse_puzzle_page, parse_times
from aoc.site.token import Folders, NoToken, Token
from aoc.site.verdicts import SubmitResponse, parse_reply
from aoc.workspace.inputs import why_not_an_input

_REQUEST_GAP = 1.0
_MAX_QUEUE_SECONDS = 10.0
_MAX_CONTACT_LENGTH = 200
_CONTACT_FILE = "contact.json"


class BadReply(TemporaryError):
    """A reply from the site that is not what was asked for."""

    def __init__(self, cause: str, remedy: str = "Try again in a minute.") -> None:
        super().__init__(cause, remedy)


class Site:
    """The site's inputs, pages and answer forms, for one token.

    Without a token it offers only what is public: part 1 of a puzzle, and a shared leaderboard.
    """

    def __init__(
        self,
        token: Token | None,
        folders: Folders,
        calendar: Calendar,
        clock: Clock,
        environment: Mapping[str, str],
        contact: str | None,
    ) -> None:
        self._token, self._folders, self._calendar, self._clock = token, folders, calendar, clock
        self._environment, self._contact = environment, contact

    @cached_property
    def account(self) -> Account:
        """The token's account. A token that was never seen costs one request."""
        return Account.known(self._required_token(), self._folders) or self.check_token()

    def check_token(self) -> Account:
        """Ask the site whose token this is."""
        token = self._required_token()
        owner, reply = self._take_turn().owner(token)
        if owner is None:
            self._require_success(reply, token)
            raise BadReply("The site's settings page names no account.")
        return Account.remember(token, owner, self._folders)

    def input(self, puzzle: Puzzle, *, refresh: bool = False) -> str:
        """Return the account's input from aocd's cache, downloading it there if need be."""
        self._calendar.require_open(puzzle)
        cached = self.cached_input(puzzle)
        if cached is not None and not refresh:
            return cached
        reply = self._get(f"/{puzzle.year}/day/{puzzle.day}/input", puzzle)
        try:
            text = decode(reply.body, "input")
            problem = why_not_an_input(text)
        except SetupError:
            problem = "is not text"
        if problem:
            sent = f"What the site sent as the input of {puzzle}"
            raise BadReply(f"{sent} {problem}, so it was not kept.")
        if text != cached:
            path = self.account.aocd_input_path(puzzle)
            if path.exists():
                files.keep_copy(path, private=True)
            files.replace(path, f"{text}\n".encode(), private=True)
        return text

    def cached_input(self, puzzle: Puzzle) -> str | None:
        text = text_or_empty(self.account.aocd_input_path(puzzle))
        return None if why_not_an_input(text) else text  # aocd keeps error pages for good

    def page(self, puzzle: Puzzle) -> PuzzlePage:
        """Download the puzzle's page, and cache it along with its stars."""
        self._calendar.require_open(puzzle)
        path = self._page_path(puzzle)
        page = parse_puzzle_page(self._get(f"/{puzzle.year}/day/{puzzle.day}", puzzle).text)
        if page is None:
            raise BadReply(f"What the site sent is not the page of {puzzle}.")
        records.save(path, page._asdict())
        if self._token:
            self.account.note_stars({puzzle: page.stars})
        return page

    def cached_page(self, puzzle: Puzzle) -> PuzzlePage | None:
        return records.load_cache(self._page_path(puzzle), _page_from)

    def stars(self, year: int) -> Stars:
        """Download the year's calendar, and return the stars of each open day."""
        self._calendar.require_open(Puzzle(year, 1))
        account = self.account
        days = parse_calendar(self._get(f"/{year}", Puzzle(year, 1)).text)
        if days is None:
            raise BadReply(f"What the site sent is not the calendar of {year}.")
        stars = {Puzzle(year, day): count for day, count in days.items()}
        account.note_stars(stars)
        return stars

    def refresh_times(self, year: int) -> bool:
        """Download and cache the year's personal times. Returns whether the page was understood."""
        account, token = self.account, self._required_token()
        reply = self._take_turn().get(f"/{year}/leaderboard/self", token)
        if reply.status == 404:  # the page has moved
            return False
        self._require_success(reply, token)
        days = parse_times(reply.text)
        if days is None or not all(1 <= day <= self._calendar.days_in(year) for day in days):
            return False
        account.note_times({Puzzle(year, day): parts for day, parts in days.items()})
        return True

    def answer(
        self, puzzle: Puzzle, part: int, answer: str, before_send: Callable[[], None]
    ) -> SubmitResponse:
        """Send one guess, once. `before_send` is called at the last moment."""
        token = self._required_token()
        client = self._take_turn()
        before_send()
        fields = {"level": str(part), "answer": answer}
        reply = client.post(f"/{puzzle.year}/day/{puzzle.day}/answer", token, fields)
        self._require_success(reply, token, puzzle)
        response = parse_reply(reply.text)
        if not response.message:
            raise BadReply("The site's reply was empty.")
        return response

    def leaderboard(self, year: int, board: str, view_key: str | None) -> str | None:
        """Download the board's JSON. Return None if the site will not show it."""
        token = None if view_key else self._required_token()
        query = "?" + urlencode({"view_key": view_key}) if view_key else ""
        path = f"/{year}/leaderboard/private/view/{board}.json{query}"
        reply = self._take_turn().get(path, token)
        if 300 <= reply.status <= 404 or (reply.status == 200 and is_logged_out(reply.text)):
            return None
        self._require_success(reply, token)
        return reply.text

    @cached_property
    def _client(self) -> Client:
        return Client(self._environment, self._contact or stored_contact(self._folders))

    def _take_turn(self) -> Client:
        """Book the next free moment for a request, sleep until it, and return the client."""
        client = self._client  # building it after the wait would shorten the next gap
        self._folders.prepare()
        path = self._folders.ours / "pacing.json"
        with records.locked(path):
            last = records.load_cache(path, lambda kept: records.expect_number(kept["last"])) or 0
            now = self._clock.now()
            if last >= now + _MAX_QUEUE_SECONDS:  # the clock was set back
                last = now
            turn = max(now, last + _REQUEST_GAP)
            records.save(path, {"last": turn})
        if turn > now:
            self._clock.sleep(turn - now)
        return client

    def _required_token(self) -> Token:
        if self._token is None:
            raise NoToken
        return self._token

    def _get(self, path: str, puzzle: Puzzle) -> Reply:
        reply = self._take_turn().get(path, self._token)
        self._require_success(reply, self._token, puzzle)
        return reply

    def _require_success(
        self, reply: Reply, token: Token | None, puzzle: Puzzle | None = None
    ) -> None:
        if token and (
            300 <= reply.status <= 401
            or (reply.status == 200 and is_logged_out(reply.text))
            or (reply.status == 500 and not token.looks_right)
        ):
            raise token.refusal()
        if reply.status == 404 and puzzle:
            raise Locked(f"The site has not opened {puzzle}.", "Check your clock, and try again.")
        if reply.status == 500 and token:
            raise BadReply(
                "The site replied with HTTP 500.",
                f"Try again in a minute. If it lasts, the token from {token.source} may be cut "
                "short: run `aoc login`.",
            )
        if reply.status != 200:
            raise BadReply(f"The site replied with HTTP {reply.status}.")

    def _page_path(self, puzzle: Puzzle) -> Path:
        return page_path(puzzle, self.account if self._token else None, self._folders)


def clean_contact(text: str) -> str:
    """Return `text` on one line. It is shown and sent in clear, so a likely token is refused."""
    contact = " ".join(text.split())
    if len(contact) > _MAX_CONTACT_LENGTH or re.search(r"[0-9a-f]{48}|session=", contact, re.I):
        raise SetupError(
            "That looks like a token or a pasted text, so it was not kept as your contact.",
            "Give an email address or your repository's URL: `aoc login --contact ADDRESS`.",
        )
    return contact


def stored_contact(folders: Folders) -> str | None:
    path = folders.ours / _CONTACT_FILE
    return records.load_cache(path, lambda record: records.expect(record["contact"], str)) or None


def store_contact(contact: str, folders: Folders) -> None:
    """Store the contact for the User-Agent. An empty one removes it."""
    folders.prepare()
    records.save(folders.ours / _CONTACT_FILE, {"contact": contact})


def _page_from(record: dict[str, Any]) -> PuzzlePage:
    return PuzzlePage(
        title=record["title"] and records.expect(record["title"], str),
        articles=[records.expect(article, str) for article in record["articles"]],
        answers={int(part): records.expect(text, str) for part, text in record["answers"].items()},
        stars=records.expect(record["stars"], int),
        can_claim=bool(record["can_claim"]),
    )
