"""Where a solution spends its time, by cProfile."""

import cProfile
from collections.abc import Mapping
from types import CodeType
from typing import Any, NamedTuple

from aoc.running.execution import Solution
from aoc.storage.text import shown


class Hotspot(NamedTuple):
    function: str
    place: str
    calls: int
    own_ns: int
    """In the function itself, with the built-ins and libraries that it calls."""
    total_ns: int


def profile_phase(
    solution: Solution, phase: str, text: str, params: Mapping[str, Any]
) -> list[Hotspot]:
    """The user's own functions, the costliest first."""
    profiler = cProfile.Profile(builtins=False)
    try:
        profiler.runcall(solution.prepare(phase, text, params))
    except Exception:  # the timed run has reported it
        return []

    def is_own(code: CodeType | str) -> bool:
        return isinstance(code, CodeType) and solution.importer.owns(code.co_filename)

    hotspots = []
    for entry in profiler.getstats():
        if isinstance(entry.code, CodeType) and is_own(entry.code):
            calls: Any = entry.calls or []
            in_libraries = sum(call.totaltime for call in calls if not is_own(call.code))
            hotspots.append(
                Hotspot(
                    entry.code.co_qualname.replace(".<locals>", ""),
                    f"{shown(entry.code.co_filename)}:{entry.code.co_firstlineno}",
                    entry.callcount,
                    round(min(entry.inlinetime + in_libraries, entry.totaltime) * 1e9),
                    round(entry.totaltime * 1e9),
                )
            )
    return sorted(hotspots, key=lambda hotspot: -hotspot.own_ns)
