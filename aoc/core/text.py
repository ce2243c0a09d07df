"""Reading text and TOML files as users save them, and fingerprinting text."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from aoc.core.formatting import display_path
from aoc.errors import SetupError, explain, suggest
from aoc.worker.files import encoding_of

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

SIZE_LIMIT = 256 * 1024 * 1024
_GIT_CRYPT_HEADER = b"\0GITCRYPT\0"


def read_file(path: Path) -> str:
    """Return the file's normalised text."""
    name = display_path(path)
    try:
        with path.open("rb") as stream:
            if not path.is_file():  # a pipe or a device, whose size is not known
                return read_stream(stream, name)
            _require_size(os.fstat(stream.fileno()).st_size, name)
            return decode(stream.read(), name)
    except OSError as error:
        raise explain(error, "read", name) from None


def read_stream(stream: BinaryIO, name: str) -> str:
    """Return the stream's normalised text. `name` stands for the stream in error messages."""
    data = stream.read(SIZE_LIMIT + 1)
    if b"\0\0\0" not in data:  # or else it is no text at all, which `decode` says
        _require_size(len(data), name)
    return decode(data, name)


def decode(data: bytes, name: str) -> str:
    """Return the normalised text of UTF-8 or UTF-16 data. Raises SetupError for any other."""
    if data.startswith(_GIT_CRYPT_HEADER):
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


def loose_text(data: bytes) -> str:
    """Return the text of a file that is only searched or quoted, whatever bytes it holds."""
    return unify(data.decode(encoding_of(data), "replace"))


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def unify(text: str) -> str:
    """Drop the byte order mark, and end lines with `\\n`."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def normalise(text: str) -> str:
    """Return the text as a solution gets it. Spaces stay: some puzzles are drawn with them."""
    return unify(text).rstrip("\n")


def text_fingerprint(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def read_toml(path: Path) -> dict[str, Any]:
    """Return the file's table, which is empty if there is no such file."""
    if not path.exists():
        return {}
    text = read_file(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = _toml_remedy(text, str(error))
        raise SetupError(f"{display_path(path)} is not valid TOML: {error}.", remedy) from None


def editable(text: str) -> "TOMLDocument":
    """Parse TOML into a document that keeps its comments and layout when it is changed."""
    import tomlkit

    # Without a final newline, an addition could land inside a final comment.
    return tomlkit.parse(text + "\n" if text and not text.endswith("\n") else text)


def require_known_keys(keys: Iterable[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise SetupError(f"{where} has an unknown key `{key}`.", suggest(key, known))


def _require_size(size: int, name: str) -> None:
    if size > SIZE_LIMIT:
        raise SetupError(f"{name} is over 256 MiB.", "Check that it is the right file.")


def _toml_remedy(text: str, message: str) -> str:
    """Return the remedy for invalid TOML, naming a pasted fence or look-alike character."""
    from unicodedata import name

    lines = text.split("\n")
    location = re.search(r"line (\d+), column (\d+)", message)
    line = lines[int(location[1]) - 1] if location else lines[-1]
    if fence := re.match(r"\s*(```|~~~)", line):
        return f"It was pasted with its Markdown fence: delete the {fence[1]} lines."
    culprit = line[int(location[2]) - 1 :][:1] if location else ""
    if not culprit.isascii():
        return f"There is a {name(culprit, 'special character').lower()} there: retype it."
    return "Fix that line. Text needs quotes, and several lines go between ''' and '''."
