"""Solutions that installed distributions offer through entry points: ours, or aocd's."""

from importlib.metadata import EntryPoint, distributions, entry_points
from importlib.util import find_spec
from pathlib import Path

from aoc.core.puzzle import FIRST_YEAR, Calendar
from aoc.errors import SetupError, suggest
from aoc.registry.kinds import AOCD_PLUGIN
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.workspace.layout import Layout, Package

_GROUP = "aoc.days"
_AOCD_GROUP = "adventofcode.user"
_OURS = "aoc-runner"


def all_plugins() -> Registry:
    """Return the registry of every `aoc.days` plugin whose package can be found, ours first."""
    points = sorted(entry_points(group=_GROUP), key=lambda point: (point.name != _OURS, point.name))
    return Registry((layout, point.name) for point in points if (layout := _locate(point)))


def one_plugin(name: str, python: str, layout: Layout, calendar: Calendar) -> Registry:
    """Return the registry of the plugin that has this name.

    An aocd plugin may be installed for the solutions' `python`, and has its examples in `layout`.
    """
    ours = entry_points(group=_GROUP)
    if name in ours.names:
        if package := _locate(ours[name]):
            return Registry([(package, name)])
        raise SetupError(
            f"The plugin `{name}` points at `{ours[name].value}`, which is not a package.",
            "Reinstall it, or fix its `aoc.days` entry point.",
        )
    by_aocd = _aocd_plugins(python)
    if name not in by_aocd:
        names = ours.names | by_aocd.keys()
        remedy = suggest(name, names) if names else "Install the package that offers it."
        raise SetupError(f"No plugin `{name}` is installed.", remedy)
    registry = Registry([])
    any_day = Solution(AOCD_PLUGIN, None, None, (None, None), layout, name, by_aocd[name])
    # An aocd plugin does not say which days it has.
    for year in range(FIRST_YEAR, calendar.latest_year() + 1):
        for puzzle in filter(calendar.is_open, calendar.puzzles(year)):
            registry.add(any_day._replace(puzzle=puzzle))
    return registry


def _aocd_plugins(python: str) -> dict[str, str]:
    """Return by name the `module:function` of each aocd plugin of this Python or that one."""
    above = Path(python).parents[:2]
    patterns = ("lib/*/site-packages", "Lib/site-packages")
    folders = [str(path) for prefix in above for each in patterns for path in prefix.glob(each)]
    points = [*entry_points(group=_AOCD_GROUP)]
    for distribution in distributions(path=folders):
        points += distribution.entry_points.select(group=_AOCD_GROUP)
    return {point.name: f"{point.module}:{point.attr}" for point in points}


def _locate(point: EntryPoint) -> Layout | None:
    # Only the top-level name is looked up: finding a dotted one would import its parents.
    top, *below = point.value.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    for location in (spec and spec.submodule_search_locations) or []:
        if (folder := Path(location, *below)).is_dir():
            return Layout(folder, package=Package(point.value, folder))
    return None
