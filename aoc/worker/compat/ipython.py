"""What a notebook has of IPython: shell lines, `%run`, and the object from `get_ipython()`."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any

from ..driver import ProtocolError
from ..interception import unobserved

# A solution has no network, so these could only fail, and perhaps empty the file that they fill.
_INSTALL_OR_DOWNLOAD = re.compile(
    r"\b(?:pip[\d.]*|uv|poetry|conda|mamba|apt|apt-get|brew|npm)\b[^|;&>]*\b(?:install|add|update)\b"
    r"|(?:^|[|;&])\s*(?:curl|wget|gdown|aocd|git +(?:clone|pull))\s"
)
_VARIABLE = re.compile(r"\{\{|\}\}|\$\$|\{([^{}]*)\}|\$([\w.]+)(?=(?:[^']*'[^']*')*[^']*$)")


class OutputLines(list[str]):
    """The value of `lines = !command`, with IPython's names for its joined forms."""

    s = spstr = property(" ".join)
    n = nlstr = property("\n".join)


class Shell:
    """A stand-in for IPython's shell, which has the notebook's driver run any cells."""

    def __init__(
        self,
        names: dict[str, Any],
        input_file: str,
        compiled: Callable[[str], CodeType],
        run_text: Callable[[str], None],
        run_notebook: Callable[[str], None],
    ) -> None:
        self.user_ns, self._input_file, self._compiled = names, input_file, compiled
        self._run_text, self._run_notebook = run_text, run_notebook
        self.failed_command: str | None = None
        """The last shell line that failed. As in Jupyter, the notebook goes on."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise unsupported(f"get_ipython().{name}")

    def system(self, command: str) -> None:
        """Run a shell line, and print what it prints."""
        sys.stdout.write(self._output_of(_expanded(command)))

    def getoutput(self, command: str) -> OutputLines:
        return OutputLines(self._output_of(_expanded(command)).splitlines())

    def run_line_magic(self, name: str, line: str = "") -> None:
        self._run_text(f"%{name} {line}")

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        self._run_text(f"%%{name} {line}\n{cell}")

    def magic(self, line: str) -> None:
        self._run_text(f"%{line.lstrip('%')}")

    def run(self, line: str) -> None:
        """Do as `%run` does. What the helper prints is hidden: it may be another day's answers."""
        from contextlib import redirect_stdout
        from io import StringIO

        words = [word.strip("'\"") for word in shlex.split(_expanded(line), posix=False)]
        options = ""
        while words and words[0].startswith("-"):
            options += words.pop(0)[1:]
        if set(options) - set("int") or not words:
            raise unsupported(f"%run {line}")
        path = os.path.abspath(words[0] if os.path.splitext(words[0])[1] else f"{words[0]}.py")
        with redirect_stdout(StringIO()):
            if path.endswith(".ipynb"):
                self._run_notebook(path)
            else:
                self._run_script(path, words[1:], options)

    def _run_script(self, path: str, arguments: list[str], options: str) -> None:
        """Run a script among names of its own, unless with `-i`, and then take those names over."""
        names = self.user_ns if "i" in options else {}
        stem = os.path.splitext(os.path.basename(path))[0]
        names.update(__name__=stem if "n" in options else "__main__", __file__=path)
        argv, sys.argv = sys.argv, [path, *arguments]
        sys.path.insert(0, folder := os.path.dirname(path))
        try:
            with suppress(SystemExit):
                exec(self._compiled(path), names)
        finally:
            sys.argv = argv
            sys.path.remove(folder)
            self.user_ns.update(names, __name__="__main__")
            del self.user_ns["__file__"]

    def _output_of(self, command: str) -> str:
        from subprocess import DEVNULL, PIPE, run

        if _INSTALL_OR_DOWNLOAD.search(command):
            print(f"Skipped, since it installs or downloads: !{command}", file=sys.stderr)
            return ""
        before = self._input()
        done = run(command, shell=True, stdin=DEVNULL, stdout=PIPE)
        after = self._input()
        if before and after != before and (done.returncode or not after):
            # The user's own script for downloading has failed, after the shell emptied the file.
            with unobserved(), open(self._input_file, "wb") as stream:
                stream.write(before)
        elif done.returncode:
            self.failed_command = command
        return done.stdout.decode(errors="replace").replace("\r\n", "\n")

    def _input(self) -> bytes:
        with suppress(OSError), unobserved(), open(self._input_file, "rb") as stream:
            return stream.read()
        return b""


def unsupported(feature: str) -> ProtocolError:
    return ProtocolError(
        f"uses `{feature}`, which needs IPython. `aoc` does not use that, so write it as Python."
    )


def _expanded(command: str) -> str:
    """Return the line with values for `{expression}` and `$name`, or as it is if one has none."""
    caller = sys._getframe(2)  # the notebook's, since a method of Shell lies between

    def value(found: re.Match[str]) -> str:
        code = found[2] if found[1] is None else found[1]
        return found[0][0] if code is None else str(eval(code, caller.f_globals, caller.f_locals))

    try:
        return _VARIABLE.sub(value, command)
    except Exception:  # It is the shell's own, as in `awk '{print $1}'`.
        return command
