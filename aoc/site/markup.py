"""The one way in which HTML is parsed."""

import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag


def parse_html(html: str) -> BeautifulSoup:
    """Any text gives a document: an empty one, if it is beyond the parser."""
    with warnings.catch_warnings(action="ignore"):  # "this looks like a file name", and the like
        try:
            return BeautifulSoup(html, "html.parser")
        except (ParserRejectedMarkup, ValueError):
            return BeautifulSoup("", "html.parser")


def words_of(tag: Tag) -> str:
    """Its text, with single spaces."""
    return " ".join(tag.get_text().split())
