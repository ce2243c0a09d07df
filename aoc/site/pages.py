"""Parsing the site's puzzle and calendar pages."""

import re
import warnings
from typing import NamedTuple

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from selectolax.lexbor import LexborHTMLParser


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
