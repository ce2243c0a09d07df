"""Writing and locking files so that a crash or a full disk loses nothing, and listing folders."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path

from aoc.core.formatting import display_path
from aoc.core.text import line_end_of, loose_text, text_fingerprint, unify
from aoc.errors import TemporaryError, explain
from aoc.worker.files import encoding_of

_LOCK_TIMEOUT = 60


def replace(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write `path` in one step. An existing file keeps its mode, unless it is to be private."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    with _staged(target, data, private) as staged:
        if not private and target.exists():
            staged.chmod(stat.S_IMODE(target.stat().st_mode))
        # Windows refuses while a reader or a virus scanner has the file open.
        if sys.platform == "win32":
            for _ in range(20):
                with suppress(PermissionError):
                    return os.replace(staged, target)
                time.sleep(0.05)
        return os.replace(staged, target)


def create(path: Path, data: bytes, *, private: bool = False) -> bool:
    """Write `path` in one step unless it exists, and return whether it was written."""
    if os.path.lexists(path):
        return False
    with _staged(path, data, private) as staged:
        try:
            os.link(staged, path)  # unlike a rename, it fails if the file appeared meanwhile
        except OSError:
            if os.path.lexists(path):
                return False
            os.replace(staged, path)  # a file system without hard links
    return True


def edit(path: Path, change: Callable[[str], str]) -> None:
    """Rewrite a user's text file in its own encoding and line ends."""
    with locked(path):
        data = path.read_bytes()
        encoding = encoding_of(data)
        old = data.decode(encoding)
        new = change(unify(old))
        if new != unify(old):
            bom = "\ufeff" if old.startswith("\ufeff") else ""
            replace(path, (bom + new.replace("\n", line_end_of(old))).encode(encoding))


def locked(path: Path) -> AbstractContextManager[None]:
    """Keep other processes from changing a user's file while it is read, changed and written.

    The lock is in the temporary folder, so that none is left among the user's files. It may be
    taken again by the thread that holds it.
    """
    from tempfile import gettempdir

    owner = os.getuid() if hasattr(os, "getuid") else "user"
    name = text_fingerprint(ascii(os.path.normcase(os.path.realpath(path))))
    return holding(Path(gettempdir(), f"aoc-locks-{owner}", name), path)


@contextmanager
def holding(lock_file: Path, path: Path) -> Iterator[None]:
    """Hold the lock that guards `path`. The system frees it if its holder is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, is_singleton=True)
    try:
        make_private_folder(lock_file.parent)
        # It polls, because on Windows Ctrl-C does not end a blocking wait.
        lock.acquire(_LOCK_TIMEOUT, poll_interval=0.02)
    except Timeout:
        raise TemporaryError(
            f"Another aoc has held {display_path(path)} for a minute.",
            "Resume or end it, and try again.",
        ) from None
    except OSError as error:
        raise explain(error, "write in", display_path(lock_file.parent)) from None
    try:
        yield
    finally:
        lock.release()


def keep_copy(path: Path, *, private: bool = False) -> Path:
    """Back up `path` as NAME.1.bak or the next free number, and return the copy's path."""
    data = path.read_bytes()
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(copy for copy in copies if create(copy, data, private=private))


def hide_from_git(folder: Path) -> None:
    create(folder / ".gitignore", b"# Puzzle inputs and texts may not be published.\n*\n")


def make_private_folder(folder: Path) -> None:
    """Make `folder` and any missing parents, so that only this user can read them."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)


def names_in(folder: Path | str) -> list[str]:
    """Return a folder's sorted names, without hidden ones. A missing folder has none."""
    try:  # `glob` is much slower
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return []


@contextmanager
def _staged(path: Path, data: bytes, private: bool) -> Iterator[Path]:
    """Yield a temporary file beside `path` that holds the data, and remove it afterwards."""
    staged = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        if private:
            make_private_folder(path.parent)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield staged
    except OSError as error:
        raise explain(error, "write", display_path(path)) from None
    finally:
        with suppress(OSError):
            staged.unlink()


def content_of(path: Path | str | None) -> bytes:
    """Return a file's bytes, or none if there is no such file or it cannot be read."""
    try:
        return Path(path).read_bytes() if path else b""
    except OSError:
        return b""


def loose_text_of(path: Path | str) -> str:
    """Return a file's text for searching or quoting. A file that cannot be read has none."""
    return loose_text(content_of(path))
