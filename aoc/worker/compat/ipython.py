"""What a notebook has of IPython: shell lines, `%run`, and the object from `get_ipython()`."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

from ..driver import ProtocolError
from ..tracking import unobserved

# A solution has no network, so these could only fail, and perhaps empty the file that they fill.
_INSTALL = re.compile(
    r"(?:sudo |\S+ -m |uv )?(?:pip[\d.]*|uv|poetry|conda|mamba|apt|apt-get|brew|npm)"
    r"(?: -\S+)* (?:install|add|update)\b"
)
_DOWNLOAD = re.compile(r"(?:curl|wget|gdown|aocd|git +(?:clone|pull))\b")
_REMOVAL = re.compile(r"(?:rm|rmdir|del) ")
_PEEK = re.compile(r"(?:head|tail|cat|ls|dir|pwd|wc)\b[^|;&>]*")
"""A look at a file, whose output is shown but is not searched for an answer."""
_COMMAND = re.compile(r"""(?:"[^"]*"|'[^']*'|(?<!\|)\|(?!\|)|(?<=>)&|[^;&|])+""")
"""One command of a shell's line, with its pipes."""
_NOTHING = "cd ."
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
        self.failed_line: str | None = None
        """The last line for IPython that failed, after which the notebook may have gone on."""
        self._has_downloads = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self.failed_line = f"get_ipython().{name}"
        raise unsupported(self.failed_line)

    def look_ahead(self, lines: Iterable[str]) -> None:
        """Take note of the notebook's lines, before any of them runs."""
        self._has_downloads = any("!" in line and _DOWNLOAD.search(line) for line in lines)

    def system(self, command: str) -> None:
        """Run a shell line, and print what it prints."""
        stream = sys.stderr if _PEEK.fullmatch(command.strip()) else sys.stdout
        stream.write(self._output_of(_expanded(command), has_errors=False))

    def getoutput(self, command: str) -> OutputLines:
        return OutputLines(self._output_of(_expanded(command), has_errors=True).splitlines())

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
        main = sys.modules["__main__"]
        module = main if "i" in options else ModuleType("__main__")
        stem = os.path.splitext(os.path.basename(path))[0]
        vars(module).update(__name__=stem if "n" in options else "__main__", __file__=path)
        argv, sys.argv, sys.modules["__main__"] = sys.argv, [path, *arguments], module
        sys.path.insert(0, folder := os.path.dirname(path))
        try:
            with suppress(SystemExit):
                exec(self._compiled(path), vars(module))
        finally:
            sys.argv, sys.modules["__main__"] = argv, main
            sys.path.remove(folder)
            self.user_ns.update(vars(module), __name__="__main__")
            del self.user_ns["__file__"]

    def _output_of(self, line: str, has_errors: bool) -> str:
        from subprocess import DEVNULL, PIPE, STDOUT, run

        runnable = _COMMAND.sub(lambda command: self._unless_skipped(command[0]), line)
        if runnable == _NOTHING:
            return ""
        shell = None if sys.platform == "win32" else os.environ.get("SHELL")
        streams: Any = {"stdin": DEVNULL, "stdout": PIPE, "stderr": STDOUT if has_errors else None}
        before = self._input()
        done = run(runnable, shell=True, executable=shell, **streams)
        after = self._input()
        if before and after != before and (done.returncode or not after):
            # The user's own script for downloading has failed, after it had emptied the file.
            with unobserved(), open(self._input_file, "wb") as stream:
                stream.write(before)
        elif done.returncode:
            self.failed_line = f"!{line}"
        return str(done.stdout.decode(errors="replace")).replace("\r\n", "\n")

    def _unless_skipped(self, command: str) -> str:
        """Return the command, or one that does nothing if it is about getting files to work on."""
        words, name = command.strip(), re.escape(os.path.basename(self._input_file))
        fills_input = name and re.search(
            rf"(?:>|\btee |-[oO] )\s*(?:\S*[/\\'\"])?{name}(?![\w.])", words
        )
        # What is removed before a download would be lost, since the download is skipped.
        makes_room = self._has_downloads and _REMOVAL.match(words)
        if not (fills_input or makes_room or _INSTALL.match(words) or _DOWNLOAD.match(words)):
            return command
        print(f"Skipped, since it serves an install or a download: !{words}", file=sys.stderr)
        return _NOTHING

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
