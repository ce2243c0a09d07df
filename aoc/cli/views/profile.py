"""Where a phase spends its time."""

from typing import Any

from aoc.actions.profile import Profile
from aoc.cli.terminal.lines import Line, Span, bar, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import duration
from aoc.puzzles.units import format_ns

_MOST_HOTSPOTS = 8


def show(screen: Screen, profile: Profile) -> None:
    whole = sum(hotspot.own_ns for hotspot in profile.hotspots) or 1
    rows: list[list[Line]] = [[dim(name) for name in ("own", "", "", "total", "calls", "function")]]
    rows += [
        [
            format_ns(hotspot.own_ns),
            f"{hotspot.own_ns / whole:.0%}",
            Span(bar(hotspot.own_ns / whole, 6), "cyan"),
            duration(hotspot.total_ns),
            f"{hotspot.calls:,}",
            [hotspot.function, dim(f"  {hotspot.place}")],
        ]
        for hotspot in profile.hotspots[:_MOST_HOTSPOTS]
    ]
    title = [bold(f"{profile.phase} on {profile.case}"), dim(", slowed by the profiler")]
    screen.print("", title, *screen.columns(rows, "  > > <  >  >  <"))


def as_json(profiles: list[Profile]) -> dict[str, Any]:
    return {
        "profile": [
            {"case": profile.case, "phase": profile.phase, **hotspot._asdict()}
            for profile in profiles
            for hotspot in profile.hotspots
        ]
    }
