"""A puzzle's text: Markdown for a pipe, and that Markdown rendered for a terminal."""

import io
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from bs4 import Tag
from markdownify import MarkdownConverter
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.text import Text
from rich.theme import Theme

from aoc.cli.terminal.lines import defused
from aoc.cli.terminal.screen import Screen
from aoc.site.client import ORIGIN
from aoc.site.markup import parse_html

_WIDEST = 100
_THEME = Theme({"markdown.code": "cyan", "markdown.strong": "bold"})
# Around emphasis inside a block, where Markdown has none. Private-use characters.
_ON, _OFF = "\ue000", "\ue001"


def as_markdown(articles: Sequence[str], for_terminal: bool = False) -> str:
    document = parse_html("".join(articles))
    for tag in document.select("script, style"):
        tag.decompose()
    for heading in document.select("h2"):
        heading.string = heading.get_text().strip("- ")
    for link in document.select("a[href]"):
        if for_terminal:  # where an address would be an escape code, or clutter
            link.unwrap()
        elif str(link["href"]).startswith("/"):
            link["href"] = f"{ORIGIN}{link['href']}"
    for emphasis in document.select("em"):
        emphasis.name = "strong"  # the site makes it glow, which is nearer to bold than to italics
        code = emphasis.find_parent("code")
        if emphasis.find_parent("pre"):
            emphasis.insert(0, _ON * for_terminal)
            emphasis.append(_OFF * for_terminal)
        elif code:
            code.wrap(document.new_tag("strong"))
    converter = _Converter(heading_style="atx", bullets="-", escape_misc=True)
    lines = converter.convert_soup(document).strip("\n").split("\n")
    return "".join(defused(line) + "\n" for line in lines)


def rendered(screen: Screen, articles: Sequence[str]) -> str:
    if not screen.is_terminal:
        return as_markdown(articles)
    output = io.StringIO()
    console = Console(
        file=output,
        width=min(screen.width - 1, _WIDEST),
        force_terminal=screen.has_colour,
        color_system="standard" if screen.has_colour else None,
        theme=_THEME,
    )
    console.print(_Puzzle(as_markdown(articles, for_terminal=True), hyperlinks=False))
    return "".join(line.rstrip(" ") + "\n" for line in output.getvalue().splitlines())


def show_paged(screen: Screen, text: str, environment: Mapping[str, str]) -> None:
    """Through the user's pager if it is too long for the window."""
    pager = environment.get("PAGER", "less")
    if screen.is_terminal and pager and text.count("\n") >= shutil.get_terminal_size().lines:
        try:
            process = subprocess.Popen(
                shlex.split(pager, posix=os.name == "posix"),
                stdin=subprocess.PIPE,
                env={**environment, "LESS": environment.get("LESS", "FX") + " -R"},
            )
        except (OSError, ValueError):  # there is no such pager
            pass
        else:
            try:
                process.communicate(text.encode(screen.stream.encoding, "replace"))
            finally:
                process.wait()  # after Ctrl-C too, so that it can restore the terminal
            return
    screen.write(text, screen.stream)


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: object) -> str:
        """With its spaces as they are, in a fence that nothing inside can close."""
        block = el.get_text().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block))])
        return f"\n\n{fence}\n{block}\n{fence}\n\n"


class _LeftHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain, style="bold green")


class _PlainBlock(CodeBlock):
    """Indented and not highlighted: it is an example, not a program."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        block = Text(style="cyan", overflow="fold")
        for number, piece in enumerate(self.text.plain.rstrip("\n").replace(_OFF, _ON).split(_ON)):
            block.append(piece, "bold bright_white" if number % 2 else "")
        yield Padding(block, (0, 0, 0, 2))


class _Puzzle(Markdown):
    elements = Markdown.elements | {"heading_open": _LeftHeading, "fence": _PlainBlock}
