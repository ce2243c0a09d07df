"""Telling the user what went wrong in their code, in their own frames."""

import os
import re
import sys
import traceback
from collections import deque
from pathlib import Path
from types import TracebackType

from aoc.protocol import ProtocolError
from aoc.running.importing import Importer
from aoc.storage.text import shown
from aoc.worker.answers import NotAnAnswer

LEFT_DEBUGGER = "The debugger was quit."
_MOST_FRAMES = 40
_MOST_CHARACTERS = 20_000
_FRAME = re.compile(r'^  File "(.+)", line (\d+.*\n(?:    .*\n)*)', re.M)


def describe(error: BaseException, importer: Importer, module_name: str, phase: str) -> str:
    below = module_name.removeprefix(importer.package + ".").split(".")
    file = f"{shown(Path(importer.folder, *below))}.py"
    if isinstance(error, ProtocolError):
        return f"{file} {error}"
    if isinstance(error, ModuleNotFoundError) and error.name == module_name:
        return f"{file} is gone."
    if isinstance(error, NotAnAnswer):
        return f"{phase} returned {error}."
    if type(error).__name__ == "BdbQuit":
        return LEFT_DEBUGGER
    _trim(error, importer, set())

    def own_frame(frame: re.Match[str]) -> str:
        # A pool's traceback arrives as text, so library frames are taken out here too.
        return f'  File "{shown(frame[1])}", line {frame[2]}' if importer.owns(frame[1]) else ""

    text = _FRAME.sub(own_frame, "".join(traceback.format_exception(error))).rstrip()
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS // 2]}\n[...]\n{text[-_MOST_CHARACTERS // 2 :]}"
    return "\n".join(filter(None, [text, _advice(error, importer)]))


def _trim(error: BaseException | None, importer: Importer, seen: set[int]) -> None:
    """Keep the innermost of the user's frames, in `error` and in the errors behind it."""
    if error is None or id(error) in seen or len(seen) > _MOST_FRAMES:
        return
    seen.add(id(error))
    kept: deque[TracebackType] = deque(maxlen=_MOST_FRAMES)
    owned: dict[str, bool] = {}
    link = error.__traceback__
    while link:
        file = link.tb_frame.f_code.co_filename
        if file not in owned:
            owned[file] = importer.owns(file)
        if owned[file]:
            kept.append(link)
        link = link.tb_next
    for old in reversed(kept):
        link = TracebackType(link, old.tb_frame, old.tb_lasti, old.tb_lineno)
    error.__traceback__ = link
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for other in (error.__cause__, error.__context__, *members):
        _trim(other, importer, seen)


def _advice(error: BaseException, importer: Importer) -> str | None:
    if isinstance(error, SystemExit):
        return "Return the answer rather than calling sys.exit()."
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return None
    package = error.name.partition(".")[0]
    if package == importer.package.partition(".")[0] or package in sys.modules:
        return "Check the name. A helper days/grid.py is imported as `from days.grid import ...`."
    for helper in Path(importer.folder).glob(f"**/{package}.py"):
        dotted = ".".join(helper.relative_to(importer.folder).with_suffix("").parts)
        return f"Import your helper as `from {importer.package}.{dotted} import ...`."
    return (
        f"Solutions run in the environment that aoc is installed in: {sys.prefix}\n"
        f"Add the package to it: {install_command(package, Path(sys.prefix))}"
    )


def install_command(package: str, prefix: Path) -> str:
    """How to add `package` to the environment at `prefix`, by the tool that made it."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (prefix / "pipx_metadata.json").exists():
        return f"pipx inject aoc-runner {package}"
    config = prefix / "pyvenv.cfg"
    if os.path.isfile(config) and b"\nuv = " in config.read_bytes():
        return f"uv pip install --python {python} {package}"
    return f"{python} -m pip install {package}"
