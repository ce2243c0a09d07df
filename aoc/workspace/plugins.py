"""Days packages that installed distributions offer through the `aoc.days` entry-point group."""

from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

from aoc.errors import SetupError, suggest
from aoc.workspace.discovery import Source

_GROUP = "aoc.days"
_OURS = "aoc-runner"


def all_plugins() -> list[Source]:
    """Every plugin whose package can be found, ours first."""
    points = sorted(entry_points(group=_GROUP), key=lambda point: (point.name != _OURS, point.name))
    return [source for point in points if (source := _locate(point))]


def plugin_named(name: str) -> Source:
    points = entry_points(group=_GROUP)
    if name not in points.names:
        remedy = suggest(name, points.names) if points else "Install the package that offers it."
        raise SetupError(f"No plugin `{name}` is installed.", remedy)
    source = _locate(points[name])
    if source is None:
        raise SetupError(
            f"The plugin `{name}` points at `{points[name].value}`, which is not a package.",
            "Reinstall it, or mend its `aoc.days` entry point.",
        )
    return source


def _locate(point: EntryPoint) -> Source | None:
    # Only the top-level name is looked up: finding a dotted one would import its parents.
    top, *below = point.value.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    for location in (spec and spec.submodule_search_locations) or []:
        if (folder := Path(location, *below)).is_dir():
            return Source(point.value, folder, point.name)
    return None
