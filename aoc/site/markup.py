"""The one way in which HTML is parsed."""

import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from selectolax.lexbor import LexborHTMLParser


def parse_html(html: str) -> BeautifulSoup:
    """The document that a browser would build. Any text gives one, if only an empty one."""
    # The site leaves some tags open. Lexbor closes them by the HTML standard's rules.
    balanced = LexborHTMLParser(html).html or ""
    with warnings.catch_warnings(action="ignore"):  # "this looks like a file name", and the like
        try:
            return BeautifulSoup(balanced, "html.parser")
        except (ParserRejectedMarkup, ValueError):
            return BeautifulSoup("", "html.parser")


def words_of(tag: Tag) -> str:
    """Its text, with single spaces."""
    return " ".join(tag.get_text().split())
