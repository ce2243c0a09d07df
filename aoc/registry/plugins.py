"""Solutions that installed distributions offer through entry points: ours, or aocd's."""

from importlib.metadata import EntryPoint, distributions, entry_points
from importlib.util import find_spec
from pathlib import Path

from aoc.errors import SetupError
from aoc.workspace.layout import Layout, Package

_GROUP = "aoc.days"
_AOCD_GROUP = "adventofcode.user"
_OURS = "aoc-runner"


def all_plugins() -> list[tuple[Layout, str]]:
    """Every plugin whose package can be found, ours first."""
    points = sorted(entry_points(group=_GROUP), key=lambda point: (point.name != _OURS, point.name))
    return [(layout, point.name) for point in points if (layout := _locate(point))]


def plugin_names() -> set[str]:
    return entry_points(group=_GROUP).names


def plugin_named(name: str) -> Layout:
    point = entry_points(group=_GROUP)[name]
    layout = _locate(point)
    if layout is None:
        raise SetupError(
            f"The plugin `{name}` points at `{point.value}`, which is not a package.",
            "Reinstall it, or mend its `aoc.days` entry point.",
        )
    return layout


def aocd_plugins(python: str) -> dict[str, str]:
    """By name, the `module:function` of each that is installed for us or for that Python."""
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
