"""A puzzle's articles as Markdown, with each emphasis exactly where the page has it."""

import re
import unicodedata
from collections.abc import Sequence

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from aoc.site.client import ORIGIN
from aoc.site.markup import parse_html

ON, OFF = "\ue000", "\ue001"
"""Private-use characters that stand round emphasis, until it is known how to write it."""
_EMPHASIS = ["em", "strong", "b"]
_MARKED = re.compile(f"{ON}([^{ON}{OFF}]*){OFF}")


def to_markdown(articles: Sequence[str]) -> str:
    """For any reader of Markdown. Blocks are plain, so that an example can be copied."""
    document = _tidied(articles)
    for link in document.select('a[href^="/"]'):
        link["href"] = f"{ORIGIN}{link['href']}"
    return _MARKED.sub(_written, _Converter(marks_blocks=False).text_of(document))


def to_marked_markdown(articles: Sequence[str]) -> str:
    """With no links, and with ON and OFF round emphasis, in blocks too."""
    document = _tidied(articles)
    for link in document.select("a"):
        link.unwrap()
    return _Converter(marks_blocks=True).text_of(document)


def _tidied(articles: Sequence[str]) -> BeautifulSoup:
    document = parse_html("".join(articles).replace(ON, "").replace(OFF, ""))
    for tag in document.select("script, style"):
        tag.decompose()
    for heading in document.select("h2"):
        heading.string = heading.get_text().strip("- ")
    for span in document.select("span"):
        span.unwrap()
    _move_to_the_text(document)
    return document


def _move_to_the_text(document: BeautifulSoup) -> None:
    """Give each piece of text its own tags, emphasis outside code, as Markdown nests them."""
    pieces = [
        (text, bool(text.find_parent(_EMPHASIS)), bool(text.find_parent("code")))
        for text in document.find_all(string=True)
        if type(text) is NavigableString  # and not a comment
    ]
    for tag in document.find_all([*_EMPHASIS, "code"]):
        tag.unwrap()
    for text, is_emphasised, is_code in pieces:
        in_block = text.find_parent("pre") is not None
        node: NavigableString | Tag = text
        if is_code and not in_block and text.strip():
            node = node.wrap(document.new_tag("code"))
        if is_emphasised and (in_block or text.strip()):
            node.wrap(document.new_tag("strong"))  # the site makes it glow: nearer bold than italic
    for name in ("strong", "code"):
        for tag in document.find_all(name):
            _join_to_the_one_before(tag)
    document.smooth()


def _join_to_the_one_before(tag: Tag) -> None:
    """Two code spans that touch would read as one with backticks in it."""
    before = tag.previous_sibling
    if isinstance(before, Tag) and before.name == tag.name:
        before.extend(list(tag.contents))
        tag.extract()


def _written(marked: re.Match[str]) -> str:
    """Between asterisks, or in a tag where Markdown would take those for text."""
    inside, text = marked[1], marked.string
    before, after = text[: marked.start()][-1:], text[marked.end() :][:1]
    ends = ((inside[:1], before), (inside[-1:], after))
    if all(inner.isalnum() or _is_a_break(outer) for inner, outer in ends):
        return f"**{inside}**"
    return f"<strong>{inside}</strong>"


def _is_a_break(character: str) -> bool:
    """Whether it is nothing, a space or punctuation."""
    if character.isascii():
        return not character.isalnum() and character != "*"
    return unicodedata.category(character)[0] in "PZ"


class _Converter(MarkdownConverter):
    def __init__(self, marks_blocks: bool) -> None:
        super().__init__(heading_style="atx", bullets="-", escape_misc=True)
        self._marks_blocks = marks_blocks

    def text_of(self, document: BeautifulSoup) -> str:
        return self.convert_soup(document).strip("\n")

    def convert_strong(self, el: Tag, text: str, parent_tags: object) -> str:
        """Spaces stay outside, where Markdown wants them."""
        return re.sub(r"\S(.*\S)?", lambda words: ON + words[0] + OFF, text, flags=re.S)

    def convert_pre(self, el: Tag, text: str, parent_tags: object) -> str:
        """With its spaces as they are, in a fence that nothing inside can close."""
        for emphasis in el.select("strong") if self._marks_blocks else []:
            emphasis.string = re.sub(r".+", lambda line: ON + line[0] + OFF, emphasis.get_text())
        block = el.get_text().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block))])
        return f"\n\n{fence}\n{block}\n{fence}\n\n"
