"""Parsing the site's puzzles, calendars and personal times."""

import re
import warnings
from itertools import takewhile
from typing import NamedTuple

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from selectolax.lexbor import LexborHTMLParser

from aoc.site.account import OVER_A_DAY

_TIME = r"([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9])"
# A part has a time, a rank and a score up to 2024, and only a time since.
_TIMES_HEADER = re.compile(r"\W*(?:Day\W+)?Part 1\W+Part 2\W*(?:(Day(?: Time Rank Score){2})|Day)?")
_TIMES_ROW = {
    has_ranks: re.compile(rf"([0-9]{{1,2}})(?: (?:{_TIME}|>24h|-){rest}){{2}}")
    for has_ranks, rest in ((True, "(?: [0-9]+| -){2}"), (False, ""))
}


class PuzzlePage(NamedTuple):
    """A puzzle's page: its text, and the player's progress."""

    title: str | None
    articles: list[str]
    """The HTML of part 1 and, once it is open, of part 2."""
    answers: dict[int, str]
    stars: int
    can_claim: bool
    """Whether it has the button for an event's last star, in place of a field for an answer."""


def parse_puzzle_page(html: str) -> PuzzlePage | None:
    """Return what a puzzle's page says, or None if `html` is not such a page."""
    main = parse_html(html).find("main")
    if not isinstance(main, Tag):
        return None
    articles = [article.extract() for article in main.select("article.day-desc")]
    if not articles:
        return None
    # With the articles taken out, nothing in a puzzle's story can pass for the player's state.
    accepted = [
        code.get_text().strip()
        for paragraph in main.select("p")
        if words_of(paragraph).startswith("Your puzzle answer was")
        # Take the innermost, because a <code> that the story left open goes on round this text.
        for code in paragraph.select("code:not(:has(code))")[:1]
    ]
    state = words_of(main)
    if "Both parts of this puzzle are complete" in state:
        stars = 2
    elif "The first half of this puzzle is complete" in state:
        stars = 1
    else:
        stars = min(2, len(accepted))
    heading = articles[0].select_one("h2")
    title = re.search(r"Day \d+: (.*?)(?: ---)?$", words_of(heading)) if heading else None
    return PuzzlePage(
        title=title[1] if title else None,
        articles=[str(article) for article in articles[:2]],
        answers=dict(enumerate(accepted[:stars], start=1)),
        stars=stars,
        can_claim=main.select_one("form input[name=answer][type=hidden]") is not None,
    )


def parse_calendar(html: str) -> dict[int, int] | None:
    """Return the number of stars for each open day, or None if `html` is not a calendar."""
    calendar = parse_html(html).select_one(".calendar")
    if calendar is None:
        return None
    perfect = "calendar-perfect" in calendar.get_attribute_list("class")
    stars = {}
    for link in calendar.select("a[class]"):
        classes = " ".join(link.get_attribute_list("class"))
        if day := re.search(r"\bcalendar-day([0-9]{1,2})\b", classes):
            both = perfect or "calendar-verycomplete" in classes
            stars[int(day[1])] = 2 if both else int("calendar-complete" in classes)
    return stars


def parse_times(html: str) -> dict[int, dict[int, int]] | None:
    """Return the seconds to each star by day and part, or None unless all of it is understood."""
    page = parse_html(html)
    table = page.select_one("main article pre")
    if table is None:
        return {} if "haven't collected any stars" in words_of(page) else None
    lines = [" ".join(line.split()) for line in table.get_text().split("\n") if line.strip()]
    titles = list(takewhile(lambda line: not line[0].isdigit(), lines))
    header = _TIMES_HEADER.fullmatch(" ".join(titles))
    times: dict[int, dict[int, int]] = {}
    for row in lines[len(titles) :]:
        if not (header and _TIMES_ROW[bool(header[1])].fullmatch(row)):
            return None
        day, *fields = row.split()
        first, second = map(_seconds_in, (fields[0], fields[len(fields) // 2]))
        if int(day) in times or (second is not None and (first is None or second < first)):
            return None
        times[int(day)] = {n: time for n, time in ((1, first), (2, second)) if time is not None}
    return times if header else None


def _seconds_in(field: str) -> int | None:
    if clock := re.fullmatch(_TIME, field):
        return (int(clock[1]) * 60 + int(clock[2])) * 60 + int(clock[3])
    return OVER_A_DAY if field == ">24h" else None


def is_logged_out(html: str) -> bool:
    return re.search(r">\s*\[Log In\]\s*<|To play, please identify yourself", html) is not None


def parse_html(html: str) -> BeautifulSoup:
    """Return the document that a browser would build. Any text gives one, if only an empty one."""
    # The site leaves some tags open. Lexbor closes them by the HTML standard's rules.
    balanced = LexborHTMLParser(html).html or ""
    with warnings.catch_warnings(action="ignore"):  # "this looks like a file name", and the like
        try:
            return BeautifulSoup(balanced, "html.parser")
        except (ParserRejectedMarkup, ValueError):
            return BeautifulSoup("", "html.parser")


def words_of(tag: Tag) -> str:
    """Return the tag's text, with single spaces between the words."""
    return " ".join(tag.get_text().split())
