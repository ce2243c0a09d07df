"""Reading text and TOML files as users save them."""

import codecs
import os
import re
import tomllib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from aoc.core.formatting import display_path
from aoc.errors import SetupError, explain, suggest

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


SIZE_LIMIT = 256 * 1024 * 1024
_GIT_CRYPT_MARK = b"\0GITCRYPT\0"


def encoding_of(data: bytes) -> str:
    """The codec for `data`. It decodes a byte order mark as a character, so nothing is lost."""
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    return marks.get(data[:2], "utf-8")


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def unify(text: str) -> str:
    """Drop the byte order mark, and end lines with `\\n`."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def normalise(text: str) -> str:
    """The text that a solution gets. Spaces stay: some puzzles are drawn with them."""
    return unify(text).rstrip("\n")


def read_stream(stream: BinaryIO, name: str) -> str:
    """Return the stream's normalised text. `name` stands for the stream in error messages."""
    data = stream.read(SIZE_LIMIT + 1)
    text = decode(data, name)
    _require_size(len(data), name)
    return text


def decode(data: bytes, name: str) -> str:
    """Return the normalised text of UTF-8 or UTF-16 data. Raises SetupError for any other."""
    if data.startswith(_GIT_CRYPT_MARK):
        raise SetupError(
            f"{name} is locked by git-crypt.", "Run `git-crypt unlock`, and try again."
        )
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding_of(data))
        if "\0" not in text:
            return normalise(text)
    raise SetupError(
        f"{name} is not UTF-8 or UTF-16 text.",
        "Check that it is the right file, and save it as UTF-8.",
    )


def read_file(path: Path) -> str:
    """Return the file's normalised text."""
    try:
        with path.open("rb") as stream:
            _require_size(os.fstat(stream.fileno()).st_size, display_path(path))
            return read_stream(stream, display_path(path))
    except OSError as error:
        raise explain(error, "read", display_path(path)) from None


def text_fingerprint(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def _require_size(size: int, name: str) -> None:
    if size > SIZE_LIMIT:
        raise SetupError(f"{name} is over 256 MiB.", "Check that it is the right file.")


def read_toml(path: Path) -> dict[str, Any]:
    """The file's table: empty if there is no file."""
    if not path.exists():
        return {}
    text = read_file(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = _remedy(text, str(error))
        raise SetupError(f"{display_path(path)} is not valid TOML: {error}.", remedy) from None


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
