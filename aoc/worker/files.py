"""Facts about files that both sides need: their state, their owner, and paths in a mirror."""

from __future__ import annotations

import os
import stat
import sys
from binascii import crc32
from functools import cache, lru_cache
from io import FileIO
from itertools import takewhile
from typing import NamedTuple

ANY_FOLDER = "a folder"
"""The fingerprint of a folder of which only the existence matters."""
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""The entries by which a folder is known as a virtual environment."""
_MAX_HASHED_BYTES = 1024 * 1024
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_OURS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "")
# PyPy keeps the modules that CPython writes in C in a folder beside the rest.
_STANDARD = (
    os.path.join(os.path.dirname(os.__file__), ""),
    *(os.path.join(path, "") for path in sys.path if os.path.basename(path) == "lib_pypy"),
)
_UTF16_CODECS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


class FileState(NamedTuple):
    """The facts about a file that change when it is saved, and that take no reading."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int


def state_of(path: str | os.PathLike[str]) -> FileState | None:
    """Return the state of a file or a folder, or None if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return FileState(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def encoding_of(data: bytes) -> str:
    """Return the codec for `data`. It keeps a byte order mark, so that nothing is lost."""
    return _UTF16_CODECS.get(data[:2], "utf-8")


def file_fingerprint(path: str, content: bytes | None = None) -> str | None:
    """Return the fingerprint of a file or a folder, or None if it is missing or unreadable."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return _fingerprint_of_folder(path, status.st_mtime_ns)
        is_small_file = stat.S_ISREG(status.st_mode) and status.st_size <= _MAX_HASHED_BYTES
        if not is_small_file or is_library(path):
            return f"{status.st_size} at {status.st_mtime_ns}"
        if content is None:
            with FileIO(path) as stream:
                content = stream.readall()
    except (OSError, ValueError):
        return None
    # The content is hashed, because two quick saves can share a modification time.
    return f"{len(content)} with {crc32(content)}"


def has_fingerprint(path: str, fingerprint: str | None) -> bool:
    """Return whether the file or folder is still as it was when it got this fingerprint."""
    if fingerprint == ANY_FOLDER:
        return os.path.isdir(path)
    return file_fingerprint(path) == fingerprint


@lru_cache(maxsize=32)
def _fingerprint_of_folder(path: str, _changed_at: int) -> str:
    """Fingerprint a folder by its entries, since even making __pycache__ changes its time."""
    with os.scandir(path) as entries:
        # Only names with a dot count by their time: an import may write inside a package, but
        # not inside its .dist-info.
        facts = [
            (entry.name, "." in entry.name and entry.stat(follow_symlinks=False).st_mtime_ns)
            for entry in entries
            if entry.name != "__pycache__"
        ]
    return f"folder with {crc32(ascii(sorted(facts)).encode())}"


@cache
def is_library(file: str) -> bool:
    """Return whether the file is Python's, a package's or ours. Any other is the user's."""
    if file.startswith(("<", _OURS, *_STANDARD)):
        return True
    return any(folder in _PACKAGE_FOLDERS for folder in file.split(os.sep))


def is_the_systems(path: str, root: str) -> bool:
    """Return whether the file is the operating system's. None below the user's `root` is."""
    return path.startswith(("/etc/", "/usr/")) and not is_inside(path, root)


def is_compiled(file: str) -> bool:
    """Return whether the file is a module in machine code that is not part of Python."""
    is_standard = file.startswith(_STANDARD) or os.path.basename(os.path.dirname(file)) == "DLLs"
    is_package = any(folder in file for folder in _PACKAGE_FOLDERS)
    return file.endswith((".so", ".pyd")) and (is_package or not is_standard)


def package_folders() -> list[str]:
    """Return the folders that change when a package is installed."""
    return [path for path in sys.path if os.path.basename(path) in _PACKAGE_FOLDERS]


def newest_module() -> str:
    """Return the name of the module that was imported last."""
    return next(reversed(sys.modules))


def package_files_since(module: str) -> list[str]:
    """Return the files of the installed packages' modules that were imported after that one."""
    # Go from the end, since merely looking at a fork's thousand older modules copies their memory.
    names = list(takewhile(module.__ne__, reversed(sys.modules)))
    files = (file_of(sys.modules.get(name)) for name in names)
    return [
        file
        for file in files
        if any(folder in file for folder in _PACKAGE_FOLDERS) and not file.startswith(_OURS)
    ]


def file_of(module: object) -> str:
    """Return the path of a module's file, or "" if it has none."""
    # Some modules run code for any attribute that they lack, so this avoids `getattr` on the name.
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else ""


def mirrored(mirror: str, path: str) -> str:
    """Return the place of an absolute path in the mirror."""
    drive, rest = os.path.splitdrive(path)
    top = drive.replace(":", "").replace("\\", "%")  # C for C:, and %%host%share for a share
    return os.path.normpath(os.path.join(mirror, top, rest.lstrip(os.sep)))


def unmirrored(mirror: str, path: str) -> str:
    """Return the real path that a place in the mirror stands for. Any other path stays as it is."""
    if not is_inside(path, mirror):
        return path
    rest = path[len(mirror) :]
    if sys.platform != "win32":
        return rest or os.sep
    top, _, below = rest.lstrip(os.sep).partition(os.sep)
    return (top.replace("%", "\\") if top.startswith("%") else f"{top}:") + os.sep + below


def is_inside(path: str, folder: str) -> bool:
    """Return whether the absolute path is that folder, or is below it."""
    prefix = os.path.normcase(os.path.join(folder, ""))
    return os.path.normcase(os.path.join(path, "")).startswith(prefix)
