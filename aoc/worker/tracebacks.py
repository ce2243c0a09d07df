"""Describing the exception that ended a job, with only the user's frames in its traceback."""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING

from .answers import NotAnAnswer
from .driver import ProtocolError
from .network import PostBlocked

if TYPE_CHECKING:
    from .importer import Importer
    from .messages import ErrorInfo


_MAX_FRAMES = 40
_MAX_CHARACTERS = 20_000
_FRAME = re.compile(r'^  File "(.+)", line (\d+.*\n(?:    .*\n)*)', re.M)
_KINDS: dict[type, str] = {ProtocolError: "protocol", NotAnAnswer: "answer"}


def describe(error: BaseException, importer: Importer) -> ErrorInfo:
    """Return the error as a reply carries it. Its traceback is trimmed in place."""
    name = type(error).__name__
    kind = "debugger" if name == "BdbQuit" else _KINDS.get(type(error), "exception")
    if kind != "exception":
        return {"kind": kind, "type": name, "text": str(error)}
    last = _trim(error, importer.owns, set())
    described: ErrorInfo = {
        "kind": "post" if isinstance(error, PostBlocked) else kind,
        "type": name,
        "text": _formatted(error, importer),
        "values": _values(error, importer),
        "location": (last.tb_frame.f_code.co_filename, last.tb_lineno) if last else None,
        "is_import_error": isinstance(error, ImportError),
    }
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = error.name.partition(".")[0]
        described["missing"], described["has_package"] = package, package in sys.modules
    return described


def _values(error: BaseException, importer: Importer) -> list[str]:
    try:
        from .inspection.failing import values_at
        from .inspection.syntax import Trees

        return values_at(error, Trees(importer.sources))
    except Exception:  # The solution may have left Python in any state.
        return []


def _formatted(error: BaseException, importer: Importer) -> str:
    owns = importer.owns
    try:
        import linecache
        import traceback
        from importlib.util import decode_source

        for path, (source, *_) in importer.sources.items():
            if isinstance(source, bytes):  # The file itself may have been saved since.
                linecache.cache[path] = (
                    0,
                    None,
                    [f"{each}\n" for each in decode_source(source).split("\n")],
                    path,
                )
        lines = traceback.format_exception(type(error), error, error.__traceback__)
    except Exception:  # The solution may have left Python in any state.
        lines = [f"{type(error).__name__}: {error}"]
    # A pool's traceback arrives as text, so library frames are taken out here too.
    text = _FRAME.sub(lambda frame: frame[0] if owns(frame[1]) else "", "".join(lines)).rstrip()
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]}\n[...]\n{text[-_MAX_CHARACTERS // 2 :]}"
    return text


def _trim(
    error: BaseException | None, owns: Callable[[str], bool], seen: set[int]
) -> TracebackType | None:
    """Cut this traceback and those chained to it to the user's last frames. Return its last."""
    if error is None or id(error) in seen or len(seen) > _MAX_FRAMES:
        return None
    seen.add(id(error))
    kept: deque[TracebackType] = deque(maxlen=_MAX_FRAMES)
    link = error.__traceback__
    while link:
        if owns(link.tb_frame.f_code.co_filename):
            kept.append(link)
        link = link.tb_next
    for old in reversed(kept):
        link = TracebackType(link, old.tb_frame, old.tb_lasti, old.tb_lineno or 0)
    error.__traceback__ = link
    is_group = any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__)
    members = getattr(error, "exceptions", ()) if is_group else ()
    for other in (error.__cause__, error.__context__, *members):
        _trim(other, owns, seen)
    return kept[-1] if kept else None
