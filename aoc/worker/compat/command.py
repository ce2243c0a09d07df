"""The driver of commands, which starts the program that the settings `build` or `run` name."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..driver import ProtocolError
from ..files import is_inside
from ..tracking import unobserved
from .script import ForeignDriver


class Command(ForeignDriver):
    """The driver of another program. Its time is from that program's start to its end."""

    def load(self) -> None:
        command = self.spec["command"]
        self.importer.tracker.report("used", command["sources"])
        self.require_file()
        if not command["words"]:
            table = f"[tool.aoc.languages{os.path.splitext(self.spec['path'])[1].lower()}]"
            raise ProtocolError(f"cannot be run until {table} has a `run`.")
        self._name = command["words"][0].replace("{python}", "python")
        with unobserved():
            self.importer.tracker.before_program(os.curdir)
            self._link_node_packages()
            self._words = [self._filled(word) for word in command["words"]]
            self._words[0] = self._executable(self._words[0])

    def phases(self) -> list[str]:
        return list(self.spec["phases"])

    def step(self, phase: str) -> Callable[[Any], object] | None:
        return None if phase == "parse" else lambda _: self._run()

    def _run(self) -> None:
        try:
            # Unobserved, since that a command names the input does not show that it reads it.
            with unobserved():
                status = subprocess.call(self._words)
        except OSError as error:
            raise self._failure(f"cannot be started: {error.strerror}.") from None
        if status:
            raise self._failure(f"{_ending(status)}.")

    def _link_node_packages(self) -> None:
        """Have a copy lead to the real `node_modules`, which is too large to be copied."""
        overlay, folder = self.importer.tracker.overlay, os.path.dirname(self.spec["path"])
        while not overlay.is_in_place and is_inside(overlay.real(folder), self.spec["root"]):
            link = os.path.join(folder, "node_modules")
            if os.path.isdir(overlay.real(link)):
                with suppress(OSError):  # Windows wants a privilege.
                    os.symlink(overlay.real(link), link, target_is_directory=True)
            if overlay.real(folder) == self.spec["root"]:
                return
            folder = os.path.dirname(folder)

    def _filled(self, word: str) -> str:
        """Return a word with the fields that only the worker knows, and paths inside any copy."""
        tracker, path = self.importer.tracker, self.spec["path"]
        word = tracker.overlay.command_word(word)
        word = word.replace("{python}", sys.executable).replace("{file}", path)
        return word.replace("{input}", self.case["file"])

    def _executable(self, name: str) -> str:
        """Return the program's path. One that a copy left out is taken from the workspace."""
        paths = [name]
        if os.path.dirname(name):
            paths.append(self.importer.tracker.overlay.real(os.path.abspath(name)))
        if sys.platform == "win32":  # Up to Python 3.11, `which` adds no suffix to a path.
            paths += [f"{path}.exe" for path in paths]
        if found := next(filter(None, map(shutil.which, paths)), None):
            return os.path.abspath(found)
        if any(map(os.path.isfile, paths)) and os.path.dirname(name):
            raise self._failure("may not be executed. Allow that, or name its interpreter first.")
        setting = self.spec["command"]["setting"]
        raise self._failure(f"was not found. Install it, or correct `{setting}` in [tool.aoc].")

    def _failure(self, what: str) -> ProtocolError:
        verb = "could not be built" if self.spec["command"]["setting"] == "build" else "failed"
        is_ours = self._name.startswith(self.spec["command"]["exe"])
        subject = "the program that was built" if is_ours else f"`{self._name}`"
        return ProtocolError(f"{verb}: {subject} {what}")


def _ending(status: int) -> str:
    import signal

    if status > 0:
        return f"ended with exit code {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"was killed by {name}"
