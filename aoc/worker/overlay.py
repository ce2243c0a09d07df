"""Deciding whether a path means the user's real file or its throwaway copy.

A mirror is a temporary folder that stands for the top of the file system: the copy of
/home/ann/aoc/input.txt is MIRROR/home/ann/aoc/input.txt. So a script finds the same folder names
in its own path, and `..` never leads out of the mirror.

The keys of a job's `FileRules` choose its overlay:

- `root`, `mirror` and `left_out` give a `WorkspaceCopy`. The workspace at `root` has been copied
  into the `mirror`, except for the paths that were `left_out`.
- `mirror` and `substituted` give `Substitutes`. Only the `substituted` paths lead into the mirror.
- `root`, `disposable` and `logs` give a `WriteGuard`. Of the files under `root`, the job may change
  only the `disposable` ones, and append to the `logs`.

The other keys let `FileTracker` tell when the solution reads the case's text. `text_paths` are the
paths by which it may do so, `text_file` is the file that really holds the text, and any file with
the `text_fingerprint` counts as the text too. With `shows_reading`, the access time of the text's
file in the mirror tells whether it was read.
"""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .files import is_inside, mirrored, unmirrored
from .interception import APPEND, ENTER, READ, WRITE

if TYPE_CHECKING:
    from .messages import FileRules


def overlay_for(files: FileRules, on_refusal: Callable[[str], None]) -> Overlay:
    """Return the overlay for a job's rules. `on_refusal` hears of a change that is refused."""
    if "left_out" in files:
        return WorkspaceCopy(files["mirror"], files["text_paths"], files["root"], files["left_out"])
    if "mirror" in files:
        return Substitutes(files["mirror"], files["substituted"])
    if "disposable" in files:
        return WriteGuard(files["root"], files["disposable"], files["logs"], on_refusal)
    return Overlay()


class Overlay:
    """The rule for a run in place, where every path means what it says."""

    def real(self, path: str) -> str:
        """Return the user's own path for an absolute path that the solution uses."""
        return path

    def locate(self, path: str, access: int) -> str:
        """Return where a call with this absolute path and access is to go."""
        return path

    def start_at(self, path: str) -> str:
        """Return the name by which the solution is to know one of its own files or folders."""
        return path

    def command_word(self, word: str) -> str:
        """Return a word of another program's command line, with its paths located."""
        return word


class Substitutes(Overlay):
    """The rule for a run in place in which a few `paths` stand for their files in the mirror."""

    def __init__(self, mirror: str, paths: Iterable[str]) -> None:
        self._mirror = mirror
        self._substituted = set(map(os.path.normcase, paths))

    def real(self, path: str) -> str:
        return unmirrored(self._mirror, path)

    def locate(self, path: str, access: int) -> str:
        real = self.real(path)
        if os.path.normcase(real) in self._substituted:
            return mirrored(self._mirror, real)
        return path


class WorkspaceCopy(Substitutes):
    """The rule for a run in a copy: a path inside the workspace means the same path in the copy.

    What was `left_out` of the copy is read from the real workspace, and is copied if it is written.
    """

    def __init__(
        self, mirror: str, paths: Iterable[str], root: str, left_out: Iterable[str]
    ) -> None:
        super().__init__(mirror, paths)
        self._root, self._resolved_root = root, os.path.realpath(root)
        self._left_out = set(map(os.path.normcase, left_out))

    def real(self, path: str) -> str:
        real = super().real(path)
        if not is_inside(real, self._root):
            resolved = os.path.realpath(real)  # A link may lead into the workspace.
            if is_inside(resolved, self._resolved_root):
                return self._root + resolved[len(self._resolved_root) :]
        return real

    def locate(self, path: str, access: int) -> str:
        real = self.real(path)
        copy = mirrored(self._mirror, real)
        if os.path.normcase(real) in self._substituted or self._is_copied(real):
            return copy
        if not (is_inside(real, self._root) or is_inside(path, self._mirror)):
            return path
        # From inside a real folder, or with it open, files could be changed unseen.
        if access & (WRITE | APPEND) or (access & (READ | ENTER) and os.path.isdir(real)):
            return self._substitute(real)
        return copy if os.path.isfile(copy) or not os.path.lexists(real) else real

    def start_at(self, path: str) -> str:
        return mirrored(self._mirror, path)

    def command_word(self, word: str) -> str:
        root = re.escape(self._root)
        if sys.platform == "win32":  # Windows takes either slash, and either case.
            root = "(?i:" + root.replace(r"\\", r"[\\/]") + ")"
        inside = rf"(?<![\w.-]){root}(?![\w.-])[^\s'\";|&<>)]*"
        return re.sub(inside, lambda found: self._named_to_a_program(found[0]), word)

    def _substitute(self, real: str) -> str:
        """Copy a file into the mirror before it is changed, and use that copy from now on."""
        from shutil import copy2

        copy = mirrored(self._mirror, real)
        if os.path.isdir(real):
            os.makedirs(copy, exist_ok=True)
        elif os.path.isdir(os.path.dirname(real)):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
        if os.path.isfile(real) and not os.path.lexists(copy):
            copy2(real, copy)
        self._substituted.add(os.path.normcase(real))
        return copy

    def _named_to_a_program(self, path: str) -> str:
        """Locate the path, but let what was left out stay, such as an environment's Python."""
        real = os.path.normpath(path)
        is_real = not self._is_copied(real) and os.path.normcase(real) not in self._substituted
        if is_real and os.path.lexists(real):
            return path
        return mirrored(self._mirror, self._root) + path[len(self._root) :]

    def _is_copied(self, real: str) -> bool:
        if not is_inside(real, self._root):
            return False
        while os.path.normcase(real) not in self._left_out:
            if len(real) <= len(self._root):
                return True
            real = os.path.dirname(real)
        return False


class WriteGuard(Overlay):
    """The rule for a day's functions on an example or another input, which start in place.

    They may make a file, as when they draw a picture, change those that are `disposable`, and
    append to the `logs`. Any other change in the workspace is refused, and `on_refusal` is told.
    """

    def __init__(
        self,
        root: str,
        disposable: Iterable[str],
        logs: Iterable[str],
        on_refusal: Callable[[str], None],
    ) -> None:
        self._root, self._on_refusal = root, on_refusal
        self._disposable, self._logs = set(disposable), set(logs)

    def locate(self, path: str, access: int) -> str:
        if not access & (WRITE | APPEND) or path in self._disposable:
            return path
        if not os.path.lexists(path):
            self._disposable.add(path)
        elif self._is_in_workspace(path) and not self._loses_nothing(path, access):
            self._on_refusal(path)
            raise PermissionError(errno.EACCES, "Only a run on the input may change it", path)
        return path

    def _is_in_workspace(self, path: str) -> bool:
        resolved = os.path.realpath(path), os.path.realpath(self._root)
        return is_inside(path, self._root) or is_inside(*resolved)

    def _loses_nothing(self, path: str, access: int) -> bool:
        if os.path.isdir(path):
            return not access & WRITE or not os.listdir(path)
        return not access & WRITE and (path in self._logs or not os.path.getsize(path))
