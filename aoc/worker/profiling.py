"""Where a solution spends its time, by cProfile."""

from __future__ import annotations

import cProfile
from types import CodeType
from typing import Any

from .measure import load
from .programs import Program
from .sampling import ready
from .wire import Message


def profile(program: Program, job: Message, reply: Message) -> None:
    """The reply gets the user's own functions. A library's time counts as its caller's own."""
    load(program, job, reply)
    profiler = cProfile.Profile(builtins=False)
    function, argument = ready(program, job["phase"])
    profiler.runcall(function, argument)

    def is_own(code: CodeType | str) -> bool:
        return isinstance(code, CodeType) and program.importer.owns(code.co_filename)

    reply["functions"] = []
    for entry in profiler.getstats():
        if isinstance(entry.code, CodeType) and is_own(entry.code):
            calls: Any = entry.calls or []
            in_libraries = sum(call.totaltime for call in calls if not is_own(call.code))
            reply["functions"].append(
                {
                    "name": getattr(entry.code, "co_qualname", entry.code.co_name),
                    "file": program.importer.tracker.overlay.real(entry.code.co_filename),
                    "line": entry.code.co_firstlineno,
                    "calls": entry.callcount,
                    "own_ns": round(min(entry.inlinetime + in_libraries, entry.totaltime) * 1e9),
                    "total_ns": round(entry.totaltime * 1e9),
                }
            )
