"""A puzzle's text: Markdown for a pipe, and that Markdown rendered for a terminal."""

import io
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence

from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.padding import Padding
from rich.text import Text
from rich.theme import Theme

from aoc.cli.terminal.screen import Screen
from aoc.site.markdown import OFF, ON, to_markdown, to_marked_markdown
from aoc.storage.harmless import defused

_WIDEST = 100
_THEME = Theme({"markdown.code": "cyan", "markdown.strong": "bold"})


def as_markdown(articles: Sequence[str], for_terminal: bool = False) -> str:
    # In a terminal an address would be an escape code, or clutter, and blocks can show emphasis.
    text = to_marked_markdown(articles) if for_terminal else to_markdown(articles)
    return "".join(defused(line) + "\n" for line in text.split("\n"))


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
    console.print(_Puzzle(as_markdown(articles, for_terminal=True)))
    return "".join(line.rstrip(" ") + "\n" for line in output.getvalue().splitlines())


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
    """Indented and not highlighted: it is an example, not a program."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        block = Text(style="cyan", overflow="fold")
        for number, piece in enumerate(self.text.plain.rstrip("\n").replace(OFF, ON).split(ON)):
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
    """The marks in a text as emphasis. Asterisks would not do: they fail inside a word."""
    if token.type != "text":
        yield token
        return
    for piece in re.split(f"([{ON}{OFF}])", token.content):
        if piece == ON:
            yield Token("strong_open", "strong", 1)
        elif piece == OFF:
            yield Token("strong_close", "strong", -1)
        elif piece:
            yield Token("text", "", 0, content=piece)
