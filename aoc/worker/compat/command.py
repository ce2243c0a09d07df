"""The driver of commands, which starts the program that the settings `build` or `run` name."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from ..driver import ProtocolError
from ..interception import unobserved
from .script import ForeignDriver

_NO_PROXY_THERE = "http://127.0.0.1:9"


class Command(ForeignDriver):
    """The driver of another program. Its time is from that program's start to its end."""

    def load(self) -> None:
        command = self.spec["command"]
        for path, fingerprint in command["sources"].items():
            self.report({"message": "used", "path": path, "fingerprint": fingerprint})
        self.require_file()
        if not command["words"]:
            table = f"[tool.aoc.languages{os.path.splitext(self.spec['path'])[1].lower()}]"
            raise ProtocolError(f"cannot be run until {table} has a `run`.")
        self._words = [self._filled(word) for word in command["words"]]
        self._name = command["words"][0].replace("{python}", "python")
        with unobserved():
            self._words[0] = self._executable(self._words[0])
        self._environment = dict(os.environ)
        if command["setting"] == "run":
            # A runner that submits by itself would send an example's answer.
            for name in ("https_proxy", "HTTPS_PROXY"):
                self._environment[name] = _NO_PROXY_THERE
            for name in ("no_proxy", "NO_PROXY"):
                self._environment.pop(name, None)

    def phases(self) -> list[str]:
        return list(self.spec["phases"])

    def step(self, phase: str) -> Callable[[Any], object] | None:
        return None if phase == "parse" else lambda _: self._run()

    def _run(self) -> None:
        self.report({"message": "started_program"})
        try:
            # Unobserved, since that a command names the input does not show that it reads it.
            with unobserved():
                status = subprocess.call(self._words, env=self._environment)
        except OSError as error:
            raise self._failure(f"cannot be started: {error.strerror}.") from None
        if status:
            raise self._failure(f"{_ending(status)}.")

    def _filled(self, word: str) -> str:
        """Return a word with the fields that only the worker knows, and paths inside any copy."""
        tracker, path = self.importer.tracker, self.spec["path"]
        with unobserved():
            word = tracker.overlay.command_word(word)
        word = word.replace("{python}", sys.executable).replace("{file}", path)
        return word.replace("{input}", self.case["file"] or "")

    def _executable(self, name: str) -> str:
        """Return the program's path. One that a copy left out is taken from the workspace."""
        paths = [name]
        if os.path.dirname(name):
            paths.append(self.importer.tracker.overlay.real(os.path.abspath(name)))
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
