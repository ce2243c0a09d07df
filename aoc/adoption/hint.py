"""A quick look for solutions in a folder that has no settings."""

from pathlib import Path


def has_solutions(folder: Path) -> bool:
    return any(folder.glob("day*.py")) or any(folder.glob("20[12][0-9]/day*.py"))
