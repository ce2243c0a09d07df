"""Where a phase spends its time."""

from pathlib import PurePath
from typing import Any

from aoc.actions.profile import Profile
from aoc.cli.terminal.lines import Line, Span, bar, bold, cells, clipped, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import duration
from aoc.puzzles.units import format_ns

_MOST_HOTSPOTS = 8
_MOST_LINES = 6
_SMALLEST_SHARE = 0.01
_BAR = 6


def show(screen: Screen, profiles: list[Profile]) -> None:
    for profile in profiles:
        is_whole = profile.is_script and profile.phase == "both"
        title = bold(f"{'the whole script' if is_whole else profile.phase} on {profile.case}")
        screen.print("", [title, dim(_remark(profile))])
        if profile.hotspots:
            screen.print(*screen.columns(_functions(profile), "  > > <  >  >  <"))
        if profile.lines:
            screen.print(*screen.columns(_lines(screen, profile), "  > <  <  <"))
        else:
            screen.say(
                "  No lines: it runs none of yours, or it fails when they are marked.", "dim"
            )


def as_json(profiles: list[Profile]) -> dict[str, Any]:
    lines = [(profile, line) for profile in profiles for line in profile.lines]
    lines.sort(key=lambda pair: -pair[0].ns * pair[1].share)
    return {
        "profile": [
            {"case": profile.case, "phase": profile.phase, **hotspot._asdict()}
            for profile in profiles
            for hotspot in profile.hotspots
        ],
        "lines": [
            {"case": profile.case, "phase": profile.phase, **line._asdict()}
            for profile, line in lines
        ],
    }


def _remark(profile: Profile) -> str:
    if profile.is_stopped:
        return ", until it was stopped"
    return ", slowed by the profiler" if profile.hotspots else ""


def _functions(profile: Profile) -> list[list[Line]]:
    whole = sum(hotspot.own_ns for hotspot in profile.hotspots) or 1
    rows: list[list[Line]] = [[dim(name) for name in ("own", "", "", "total", "calls", "function")]]
    rows += [
        [
            format_ns(hotspot.own_ns),
            f"{hotspot.own_ns / whole:.0%}",
            Span(bar(hotspot.own_ns / whole, _BAR), "cyan"),
            duration(hotspot.total_ns),
            f"{hotspot.calls:,}",
            [hotspot.function, dim(f"  {hotspot.place}")],
        ]
        for hotspot in profile.hotspots[:_MOST_HOTSPOTS]
    ]
    return rows


def _lines(screen: Screen, profile: Profile) -> list[list[Line]]:
    first, *rest = profile.lines[:_MOST_LINES]
    lines = [first, *(line for line in rest if line.share >= _SMALLEST_SHARE)]
    # Without its folder, a place leaves room for the source.
    places = [PurePath(line.place).name for line in lines]
    room = max(20, screen.width - max(map(cells, places)) - len("  share     ") - _BAR - 1)
    rows: list[list[Line]] = [[dim("share"), "", dim("line")]]
    for line, place in zip(lines, places, strict=True):
        source = line.source
        if screen.is_terminal and cells(source) > room:
            source = clipped(source, room - 1) + "…"
        rows.append([f"{line.share:.0%}", Span(bar(line.share, _BAR), "cyan"), dim(place), source])
    return rows
