"""Bytes to text, the same way by every route."""

import codecs
import io
import os
from pathlib import Path
from typing import BinaryIO

from aoc.errors import SetupError, explain

SIZE_LIMIT = 256 * 1024 * 1024
_CHUNK = 1024 * 1024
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
    """Normalised text. Binary and endless streams are refused as soon as they show."""
    chunk = stream.read(_CHUNK)
    if chunk.startswith(_GIT_CRYPT_MARK):
        raise SetupError(
            f"{name} is locked by git-crypt.", "Run `git-crypt unlock`, and try again."
        )
    decoder = codecs.getincrementaldecoder(encoding_of(chunk))()
    pieces, size = [], 0
    while True:
        size += len(chunk)
        _require_size(size, name)
        last = len(chunk) < _CHUNK
        try:
            pieces.append(decoder.decode(chunk, final=last))
        except UnicodeDecodeError:
            raise _not_text(name) from None
        if "\0" in pieces[-1]:
            raise _not_text(name)
        if last:
            return normalise("".join(pieces))
        chunk = stream.read(_CHUNK)


def decode(data: bytes, name: str) -> str:
    return read_stream(io.BytesIO(data), name)


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            _require_size(os.fstat(stream.fileno()).st_size, shown(path))
            return read_stream(stream, shown(path))
    except OSError as error:
        raise explain(error, "read", shown(path)) from None


def fingerprint(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def shown(path: Path | str) -> str:
    """A path as the user would type it: relative, if it is below the current folder."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def _require_size(size: int, name: str) -> None:
    if size > SIZE_LIMIT:
        raise SetupError(f"{name} is over 256 MiB.", "Check that it is the right file.")


def _not_text(name: str) -> SetupError:
    return SetupError(
        f"{name} is not UTF-8 or UTF-16 text.",
        "Check that it is the right file, and save it as UTF-8.",
    )
