"""A command's section of a README, and the pieces of Markdown that go into it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from markdown_it import MarkdownIt

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.core.text import line_end_of
from aoc.errors import SetupError
from aoc.worker.files import encoding_of
from aoc.workspace.git import repository_of

_CODE = re.compile(r"(`+|~~~+)(?:.*?\1|.*)", re.S)
_README = re.compile(r"readme(?:\.(?:md|markdown|rst|txt|org|adoc))?", re.I)
_OTHER_TOOLS_MARKER = re.compile(r"<!--[^>]*(?:start|begin|end|table)\W*-->", re.I)


class Section:
    """The part of a workspace's README that stands between one pair of markers.

    Making one checks the markers, so that no work is wasted.
    """

    def __init__(self, root: Path, name: str) -> None:
        self._start, self._end = f"<!-- {name}:start -->", f"<!-- {name}:end -->"
        self.path = _shown_readme(root)
        sites = (each for each in (self.path.parent, root) if any(each.glob("_config.y*ml")))
        self.site = next(sites, None)
        """The folder that GitHub Pages publishes, if any. It leaves out folders with a dot."""
        self.content = self._split(self._read()[0])[1]
        """The text that stood between the markers when the section was made."""

    def write(self, lines: Sequence[str]) -> bool:
        """Put the lines between the markers, and return whether that changed the file."""
        with files.locked(self.path):
            text, encoding = self._read()
            before, _, after = self._split(text)
            new = before + line_end_of(before + after).join(["", "", *lines, "", ""]) + after
            if new != text:
                files.replace(self.path, new.encode(encoding, "surrogateescape"))
        return new != text

    def address_of(self, file: Path) -> str:
        """Return the relative address by which the README links to a file."""
        relative = Path(os.path.relpath(file, self.path.parent))
        return quote(relative.as_posix(), errors="surrogateescape")

    def link(self, text: str, file: Path) -> str:
        return f"[{escaped(text)}]({self.address_of(file)})"

    def _read(self) -> tuple[str, str]:
        """Return the README's text and its encoding. Any byte can be written back as it was."""
        data = self.path.read_bytes() if self.path.exists() else b""
        try:
            return data.decode(encoding_of(data), "surrogateescape"), encoding_of(data)
        except UnicodeDecodeError:
            name = display_path(self.path)
            raise SetupError(f"{name} is not text.", "Save it as UTF-8.") from None

    def _split(self, text: str) -> tuple[str, str, str]:
        """Return the text before, between and after the markers, adding them if there are none."""
        name, pair = display_path(self.path), (self._start, self._end)
        if not any(_places_of(marker, text) for marker in pair):
            line_end = line_end_of(text)
            gap = line_end * (1 if text.endswith("\n") else 2) if text else ""
            text += gap + line_end.join([*pair, ""])
        starts, ends = (_places_of(marker, text) for marker in pair)
        if not (starts or ends):
            raise SetupError(f"{name} ends inside a code fence.", "Close the fence.")
        if (len(starts), len(ends)) != (1, 1) or starts > ends:
            raise SetupError(
                f"The markers in {name} do not make one pair.",
                f"It needs one `{self._start}` and, further down, one `{self._end}`.",
            )
        first, last = starts[0] + len(self._start), ends[0]
        if other := _OTHER_TOOLS_MARKER.search(text, first, last):
            raise SetupError(
                f"{name} has `{other[0]}` between markers whose content would be replaced.",
                f"Move that block below `{self._end}`.",
            )
        return text[:first], text[first:last], text[last:]


def _shown_readme(root: Path) -> Path:
    """Return the README that GitHub shows, or else where a new one goes."""
    is_below_top = repository_of(root / "README.md") not in (None, root)
    for folder in [root] if is_below_top else [root / ".github", root, root / "docs"]:
        names = [name for name in files.names_in(folder) if _README.fullmatch(name)]
        if markdown := [name for name in names if name.lower().endswith((".md", ".markdown"))]:
            return folder / markdown[0]
        if names:
            raise SetupError(
                f"GitHub shows {display_path(folder / names[0])}, which is not Markdown.",
                "To have a README.md shown in its place, make one beside it.",
            )
    return root / "README.md"


def _places_of(marker: str, text: str) -> list[int]:
    """Return where the marker stands as an HTML comment, and is not just quoted as code."""
    # The parser does not give the places of its tokens, so each marker is made to carry its own.
    unquoted = re.compile(f"(?<!`){re.escape(marker)}(?!`)")
    numbered = unquoted.sub(lambda found: f"<!-- aoc-at:{found.start()} -->", text)
    blocks = MarkdownIt().parse(numbered.lstrip("\ufeff"))
    tokens = (token for block in blocks for token in block.children or [block])
    # Directly below a line of HTML, a fence is no code to the parser, but it is to its author.
    html = "".join(_CODE.sub("", t.content) for t in tokens if t.type.startswith("html_"))
    return [int(place) for place in re.findall(r"<!-- aoc-at:(\d+) -->", html)]


def table_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escaped(text: str) -> str:
    """Return the text with a backslash before each sign that has a meaning in GitHub's Markdown.

    A colon has one only where it could begin an emoji's name or be part of an address.
    """
    printable = "".join(filter(str.isprintable, text))
    return re.sub(r"[\\`*_\[\]<>|&~$^={}#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable)
