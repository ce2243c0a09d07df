"""Reading the TOML that users write."""

import re
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aoc.errors import SetupError, suggest
from aoc.storage.text import read_file, shown

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def read_toml(path: Path) -> dict[str, Any]:
    """The file's table: empty if there is no file."""
    if not path.exists():
        return {}
    text = read_file(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = _remedy(text, str(error))
        raise SetupError(f"{shown(path)} is not valid TOML: {error}.", remedy) from None


def _remedy(text: str, complaint: str) -> str:
    """Names what came with pasting: a fence, or a character that looks like a plain one."""
    from unicodedata import name

    lines = text.split("\n")
    place = re.search(r"line (\d+), column (\d+)", complaint)
    line = lines[int(place[1]) - 1] if place else lines[-1]
    if fence := re.match(r"\s*(```|~~~)", line):
        return f"It was pasted with its Markdown fence: delete the {fence[1]} lines."
    if place:
        culprit = line[int(place[2]) - 1 :][:1]
        if not culprit.isascii():
            return f"There is a {name(culprit, 'special character').lower()} there: retype it."
    return "Mend that line. Text needs quotes, and several lines go between ''' and '''."


def editable(text: str) -> "TOMLDocument":
    """A document that keeps its comments and layout when it is changed."""
    import tomlkit

    # Ended with a newline, or an addition could land inside a final comment.
    return tomlkit.parse(text + "\n" if text and not text.endswith("\n") else text)


def require_known_keys(keys: Iterable[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise SetupError(f"{where} has an unknown key `{key}`.", suggest(key, known))
