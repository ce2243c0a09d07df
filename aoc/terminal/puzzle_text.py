"""A puzzle's text: as Markdown for a pipe, rendered for a terminal, and shown in a pager."""

import io
import os
import re
import shlex
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdown_it.token import Token
from markdownify import MarkdownConverter
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.text import Text
from rich.theme import Theme

from aoc.core.formatting import escape_controls
from aoc.site.client import ORIGIN
from aoc.site.pages import parse_html
from aoc.terminal.screen import Screen

_MAX_WIDTH = 100
_THEME = Theme({"markdown.code": "cyan", "markdown.strong": "bold"})
_ON, _OFF = "\ue000", "\ue001"
"""Private-use characters that stand round emphasis, until it is known how to write it."""
_EMPHASIS = ["em", "strong", "b"]
_MARKED = re.compile(f"{_ON}([^{_ON}{_OFF}]*){_OFF}")


def rendered(screen: Screen, articles: Sequence[str]) -> str:
    """Return the articles styled for the screen, or as Markdown if it is no terminal."""
    if not screen.is_terminal:
        return as_markdown(articles)
    output = io.StringIO()
    console = Console(
        file=output,
        width=min(screen.width - 1, _MAX_WIDTH),
        force_terminal=screen.has_colour,
        color_system="standard" if screen.has_colour else None,
        theme=_THEME,
    )
    console.print(_Puzzle(as_markdown(articles, for_terminal=True)))
    return "".join(line.rstrip(" ") + "\n" for line in output.getvalue().splitlines())


def as_markdown(articles: Sequence[str], for_terminal: bool = False) -> str:
    """Return the articles as Markdown, with plain blocks so that an example can be copied.

    `for_terminal` leaves the emphasis between _ON and _OFF, in blocks too. It also drops the links,
    whose addresses would be escape codes or clutter.
    """
    document = _tidied(articles)
    for link in document.select("a"):
        if for_terminal:
            link.unwrap()
        elif str(link.get("href")).startswith("/"):
            link["href"] = f"{ORIGIN}{link['href']}"
    text = _Converter(marks_blocks=for_terminal).convert_soup(document).strip("\n")
    if not for_terminal:
        text = _MARKED.sub(_emphasised, text)
    return "".join(escape_controls(line) + "\n" for line in text.split("\n"))


def show_paged(screen: Screen, text: str, environment: Mapping[str, str]) -> None:
    """Show the text, through the user's pager if it is too long for the window."""
    if not (is_long(screen, text) and show_in_pager(screen, text, environment)):
        screen.write(text, screen.stream)


def is_long(screen: Screen, text: str, more_lines: int = 0) -> bool:
    """Return whether the text, with so many lines below it, would not fit the terminal."""
    return screen.is_terminal and text.count("\n") + more_lines >= shutil.get_terminal_size().lines


def show_in_pager(
    screen: Screen, text: str, environment: Mapping[str, str], waits: bool = False
) -> bool:
    """Run the user's pager on the text, and return whether there is one.

    With `waits`, less stays open even if the text fits the window.
    """
    command = environment.get("PAGER", "less").strip()
    options = environment.get("LESS", "FX") + (" -R -+F" if waits else " -R")
    screen.clear_live()
    try:
        process = subprocess.Popen(
            shlex.split(command, posix=os.name == "posix") or [""],
            stdin=subprocess.PIPE,
            env={**environment, "LESS": options},
        )
    except (OSError, ValueError):
        return False
    try:
        process.communicate(text.encode(screen.stream.encoding, "replace"))
    finally:
        process.wait()  # after Ctrl-C too, so that it can restore the terminal
    return True


class _LeftHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain, style="bold green")


class _PlainBlock(CodeBlock):
    """A block that is indented and not highlighted, since it is an example and no program."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        block = Text(style="cyan", overflow="fold")
        for number, piece in enumerate(self.text.plain.rstrip("\n").replace(_OFF, _ON).split(_ON)):
            block.append(piece, "bold bright_white" if number % 2 else "")
        yield Padding(block, (0, 0, 0, 2))


class _Puzzle(Markdown):
    elements = Markdown.elements | {"heading_open": _LeftHeading, "fence": _PlainBlock}

    def __init__(self, marked: str) -> None:
        super().__init__(marked, hyperlinks=False)
        for token in self.parsed:
            if token.children:
                token.children = [piece for child in token.children for piece in _unmarked(child)]


def _unmarked(token: Token) -> Iterator[Token]:
    """Yield the token with its marks as emphasis. Asterisks would fail inside a word."""
    if token.type != "text":
        yield token
        return
    for piece in re.split(f"([{_ON}{_OFF}])", token.content):
        if piece == _ON:
            yield Token("strong_open", "strong", 1)
        elif piece == _OFF:
            yield Token("strong_close", "strong", -1)
        elif piece:
            yield Token("text", "", 0, content=piece)


def _tidied(articles: Sequence[str]) -> BeautifulSoup:
    document = parse_html("".join(articles).replace(_ON, "").replace(_OFF, ""))
    for tag in document.select("script, style"):
        tag.decompose()
    for heading in document.select("h2"):
        heading.string = heading.get_text().strip("- ")
    for span in document.select("span"):
        span.unwrap()
    _push_tags_down(document)
    return document


def _push_tags_down(document: BeautifulSoup) -> None:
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
            before = tag.previous_sibling
            if isinstance(before, Tag) and before.name == name:  # touching spans show backticks
                before.extend(list(tag.contents))
                tag.extract()
    document.smooth()


def _emphasised(marked: re.Match[str]) -> str:
    """Return the marked text between asterisks, or in a tag where those would be read as text."""
    inside, text = marked[1], marked.string
    before, after = text[: marked.start()][-1:], text[marked.end() :][:1]
    ends = ((inside[:1], before), (inside[-1:], after))
    if all(inner.isalnum() or _is_a_break(outer) for inner, outer in ends):
        return f"**{inside}**"
    return f"<strong>{inside}</strong>"


def _is_a_break(character: str) -> bool:
    """Return whether the character is nothing, a space or punctuation."""
    if character.isascii():
        return not character.isalnum() and character != "*"
    return unicodedata.category(character)[0] in "PZ"


class _Converter(MarkdownConverter):
    def __init__(self, marks_blocks: bool) -> None:
        super().__init__(heading_style="atx", bullets="-", escape_misc=True)
        self._marks_blocks = marks_blocks

    def convert_strong(self, el: Tag, text: str, parent_tags: object) -> str:
        """Mark the emphasis, and leave its outer spaces outside, where Markdown wants them."""
        return re.sub(r"\S(.*\S)?", lambda words: _ON + words[0] + _OFF, text, flags=re.S)

    def convert_pre(self, el: Tag, text: str, parent_tags: object) -> str:
        """Return the block with its spaces unchanged, in a fence that nothing in it can close."""
        if self._marks_blocks:
            for tag in el.select("strong"):
                tag.string = re.sub(r".+", lambda line: _ON + line[0] + _OFF, tag.get_text())
        block = el.get_text().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block))])
        return f"\n\n{fence}\n{block}\n{fence}\n\n"
