"""The two ways to run, as rules for what a path means: in place, or in a copy.

A mirror is a temporary folder that stands for the top of the file system: the copy of
/home/ann/aoc/input.txt is MIRROR/home/ann/aoc/input.txt. So a script finds the same folder names
in its own path, and `..` does not lead out of the mirror.

A copy begins almost empty. Python code reads the real files through it, and a file is brought into
the mirror only when it is changed or imported. Other programs and compiled code cannot be led
that way, so the mirror is filled before they run.
"""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib.machinery import EXTENSION_SUFFIXES
from typing import TYPE_CHECKING

from .files import is_inside, is_library, mirrored, state_of, unmirrored
from .wire import DUMMY_TOKEN, with_dummy_tokens

if TYPE_CHECKING:
    from .messages import InCopy, InPlace, JobSpec
    from .walking import Folder

LOOK, LIST, READ, APPEND, WRITE, ENTER, MOVE = 1, 2, 4, 8, 16, 32, 64
"""The kinds of access: flags for what a call does with a path.

LOOK asks about it, LIST reads a folder, and ENTER makes it the current one. APPEND adds to what is
there, WRITE may lose some of it, and MOVE takes it elsewhere with all that it holds.
"""
MAX_ENTRIES = 3000
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024
_CHUNK_BYTES = 64 * 1024
_SECRETS_NAME = re.compile(r"^\.|\.env\b|session|cookie|token|secret|config|settings", re.I)


def overlay_for(job: JobSpec) -> Overlay:
    place = job["place"]
    return Copy(place, job) if place["way"] == "in a copy" else Overlay(place)


class Overlay:
    """The rule for a run in place. Every path means what it says, but for any substituted ones."""

    is_in_place = True

    def __init__(self, place: InPlace | InCopy) -> None:
        self._mirror = place["mirror"]
        self._substituted = set(map(os.path.normcase, place["substituted"]))

    def real(self, path: str) -> str:
        """Return the user's own path for an absolute path that the solution uses."""
        return unmirrored(self._mirror, path)

    def locate(self, path: str, access: int) -> str:
        """Return where a call with this absolute path and access is to go."""
        is_substituted = self._substituted and os.path.normcase(path) in self._substituted
        return mirrored(self._mirror, path) if is_substituted else path

    def start_at(self, path: str) -> str:
        """Return the name by which the solution is to know one of its own files or folders."""
        return path

    def entries(self, path: str) -> list[os.DirEntry[str]] | None:
        """Return what a folder holds, or None if a plain listing of it is right."""
        return None

    def command_word(self, word: str) -> str:
        """Return a word of another program's command line, with its paths located."""
        return word

    def bring(self, path: str) -> None:
        """Have the file really be at this path, for code that cannot be led to another."""

    def refresh(self, path: str) -> None:
        """Have a file that was brought be as the real one is now."""

    def bring_module(self, folder: str, name: str) -> None:
        """Have a module of that name really be in the folder, for Python's own search."""

    def fill_nearby(self) -> None:
        """Have the data beside the program, and in its current folder, really be there."""

    def fill(self, folder: str) -> None:
        """Have the workspace really be there, for another program that starts in `folder`."""

    def removed(self) -> list[str]:
        """Return the real paths that still exist, although the job has removed them for itself."""
        return []


class Copy(Overlay):
    """The rule for a run in a copy: whatever is written goes into the mirror."""

    is_in_place = False

    def __init__(self, place: InCopy, job: JobSpec) -> None:
        super().__init__(place)
        self._place, self._program, self._text_file = place, job["program"], job["case"]["file"]
        self._root = job["program"]["root"]
        self._left_out_names = {os.path.basename(os.path.normcase(p)) for p in place["left_out"]}
        self._own_state = state_of(place["own_input"])
        self._brought: set[str] = set()
        """The real paths that were brought into the mirror. Any that is not there was removed."""
        self._changed_elsewhere: set[str] = set()
        self._room, self._is_filled = MAX_TOTAL_BYTES, False

    def real(self, path: str) -> str:
        if is_inside(path, self._mirror):
            return unmirrored(self._mirror, path)
        if not is_inside(path, self._root) and os.path.normcase(path) not in self._substituted:
            resolved = os.path.realpath(path)  # A link may lead into the workspace.
            for target, name in self._links.items():
                if is_inside(resolved, target) and not self._is_temporary(path):
                    return name + resolved[len(target) :]
        return path

    def locate(self, path: str, access: int) -> str:
        if self._is_temporary(path):
            return path
        real = self.real(path)
        copy = mirrored(self._mirror, real)
        if access & (WRITE | APPEND | ENTER):
            return self._prepare_change(real, access)
        if os.path.lexists(copy):
            # A link is brought as what it leads to, but `Path(__file__).resolve()` must follow it.
            is_code = access == LOOK and (real.endswith(".py") or os.path.isdir(copy))
            return real if is_code and os.path.islink(real) else copy
        if self._is_gone(real):
            return copy
        if access & READ and (self._holds_own_input(real) or _may_hold_token(real)):
            self._bring(real)
            return copy
        return real if os.path.lexists(real) else path

    def start_at(self, path: str) -> str:
        return mirrored(self._mirror, path)

    def entries(self, path: str) -> list[os.DirEntry[str]] | None:
        real = self.real(path)
        if self._is_temporary(path) or not os.path.isdir(self.locate(path, READ)):
            return None
        found = {entry.name: entry for entry in _listing(real) if not self._is_gone(entry.path)}
        found.update((entry.name, entry) for entry in _listing(mirrored(self._mirror, real)))
        return list(found.values())

    def command_word(self, word: str) -> str:
        tops = [
            self._root,
            *self._links,
            *(path for path in self._changed_elsewhere if path in word),
        ]
        either = "|".join(map(re.escape, sorted(tops, key=len, reverse=True)))
        if sys.platform == "win32":  # Windows takes either slash, and either case.
            either = "(?i:" + either.replace(r"\\", r"[\\/]") + ")"
        inside = rf"(?<![\w.-])({either})(?![\w.-])([^\s'\";|&<>)]*)"
        return re.sub(inside, lambda found: self._named_to_a_program(*found.groups()), word)

    def bring(self, path: str) -> None:
        if is_inside(path, self._mirror) and os.path.isfile(real := self.real(path)):
            self._bring(real)

    def refresh(self, path: str) -> None:
        if is_inside(path, self._mirror) and os.path.isfile(real := self.real(path)):
            _copy_file(real, path, hides_tokens=_may_hold_token(real))

    def bring_module(self, folder: str, name: str) -> None:
        if not is_inside(folder, self._mirror):
            return
        stem = os.path.join(self.real(folder), name)
        is_folder, is_source = os.path.isdir(stem), os.path.isfile(f"{stem}.py")
        ends = ["", f"{os.sep}__init__.py"] * is_folder + [".py"] * is_source
        for real in filter(os.path.exists, (stem + end for end in ends or EXTENSION_SUFFIXES)):
            self._bring(real)
            sys.path_importer_cache.pop(folder, None)  # which holds a listing of the folder

    def fill_nearby(self) -> None:
        if self._place["is_full"]:
            self.fill(self._program["folder"])
        for folder in {os.path.dirname(self._program["path"]), self._program["folder"]} - {""}:
            self._fill_top(folder)

    def fill(self, folder: str) -> None:
        from .walking import walk_workspace

        if not self._is_filled:
            self._is_filled, program = True, self._program
            home = os.path.dirname(program["path"]) or program["folder"]
            self._fill(walk_workspace(self._root, home, MAX_ENTRIES, program["in_workspace"]))
            # By these few, git finds the top of the repository.
            for name in ("HEAD", "objects", "refs"):
                self._bring(os.path.join(self._root, ".git", name))
        if not (self._is_temporary(folder) or is_inside(self.real(folder), self._root)):
            self._fill_top(self.real(folder))

    def removed(self) -> list[str]:
        brought = self._brought.copy()  # Another thread may be adding to it.
        return [real for real in brought if not os.path.lexists(mirrored(self._mirror, real))]

    def _fill_top(self, real: str) -> None:
        from .walking import walk

        top = next(walk(real, MAX_ENTRIES))
        self._fill([top._replace(files=[each for each in top.files if _is_data(each.name)])])
        for entry in top.folders:
            self._bring(entry.path)

    def _fill(self, folders: Iterable[Folder]) -> None:
        for folder in folders:
            if not (folder.is_environment or folder.is_too_large):
                self._bring(folder.path)
            for entry in folder.files:
                with suppress(FileNotFoundError, PermissionError):
                    if (size := entry.stat().st_size) <= min(MAX_FILE_BYTES, self._room):
                        self._bring(entry.path)
                        self._room -= size

    def _prepare_change(self, real: str, access: int) -> str:
        """Bring in what a call is about to change or enter, and return the path for that call."""
        copy = mirrored(self._mirror, real)
        if not (os.path.isdir(real) or is_inside(real, self._root)):
            self._changed_elsewhere.add(real)
        self._bring(os.path.dirname(real))
        self._bring(real)
        if access & WRITE and os.path.isdir(real) and not os.path.islink(real):
            # The system would find the folder empty, or move only the part that is here.
            for entry in self.entries(real) or []:
                if not access & MOVE:
                    self._bring(os.path.join(real, entry.name))
                    break
                self._prepare_change(os.path.join(real, entry.name), access)
        return copy

    def _bring(self, real: str) -> None:
        """Copy a file into the mirror, or make a folder there, unless that is done already."""
        copy = mirrored(self._mirror, real)
        if self._is_gone(real) or not (os.path.isfile(real) or os.path.isdir(real)):
            return
        if os.path.isdir(real):
            if not os.path.isdir(copy):
                os.makedirs(copy, exist_ok=True)
        elif not os.path.lexists(copy):
            self._bring(os.path.dirname(real))
            source = self._text_file if self._holds_own_input(real) else real
            _copy_file(source, copy, hides_tokens=_may_hold_token(real))
        self._brought.add(real)

    def _is_gone(self, real: str) -> bool:
        """Return whether a real path that the mirror lacks was removed, or is left out."""
        if real in self._brought:
            return True
        if self._left_out_names.isdisjoint(os.path.normcase(real).split(os.sep)):
            return False  # without the slow search for links
        path = _resolved(real)
        while path not in self._left_out:
            path, below = os.path.dirname(path), path
            if path == below:
                return False
        return True

    @cached_property
    def _links(self) -> dict[str, str]:
        """The workspace's top, and any link from there to the program, by where each leads."""
        links, path = {os.path.realpath(self._root): self._root}, self._program["path"]
        while is_inside(path := os.path.dirname(path), self._root) and path != self._root:
            if os.path.islink(path):
                links.setdefault(os.path.realpath(path), path)
        return links

    @cached_property
    def _left_out(self) -> set[str]:
        return set(map(_resolved, self._place["left_out"]))

    def _holds_own_input(self, real: str) -> bool:
        """Return whether the file has the bytes of the day's own input, and so stands for it."""
        own, state = self._own_state, self._own_state and state_of(real)
        if not (own and own.size and state and state.size == own.size and os.path.isfile(real)):
            return False
        with open(real, "rb") as one, open(self._place["own_input"], "rb") as other:
            return one.read() == other.read()

    def _is_temporary(self, path: str) -> bool:
        return is_inside(path, self._place["temporary"])

    def _named_to_a_program(self, top: str, rest: str) -> str:
        """Locate a path, but let one that was not copied stay, such as an environment's Python."""
        real = self.real(os.path.normpath(top + rest))
        stays = os.path.lexists(real) and self.locate(real, 0) == real
        return (top if stays else mirrored(self._mirror, self.real(os.path.normpath(top)))) + rest


def _resolved(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _is_data(name: str) -> bool:
    return not (name.startswith(".") or name.endswith((".py", ".toml", ".ipynb")))


def _listing(folder: str) -> list[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        return list(entries)
    return []


def _may_hold_token(path: str) -> bool:
    return bool(_SECRETS_NAME.search(os.path.basename(path))) and not is_library(path)


def _copy_file(source: str, target: str, hides_tokens: bool) -> None:
    """Copy a file with its mode and its times. `shutil` takes longer to import than a quick job."""
    with open(source, "rb") as old, open(target, "wb") as new:
        while chunk := old.read(_CHUNK_BYTES):
            if hides_tokens:
                # The chunk goes on to the end of any token that it has cut.
                ahead = old.read(len(DUMMY_TOKEN))
                rest = ahead.lstrip(b"0123456789abcdefABCDEF")
                old.seek(-len(rest), os.SEEK_CUR)
                text = (chunk + ahead.removesuffix(rest)).decode("latin-1")
                chunk = with_dummy_tokens(text).encode("latin-1")
            new.write(chunk)
        status = os.fstat(old.fileno())
    os.chmod(target, stat.S_IMODE(status.st_mode))
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
