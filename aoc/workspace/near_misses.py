"""Files in `days/` that look meant as a day or its examples, under a name that is not read."""

import re
from pathlib import Path
from typing import NamedTuple

from aoc.storage.files import names_in
from aoc.storage.text import shown
from aoc.workspace.default_names import DAY_FILE, year_folders

_LIKE_A_YEAR_FOLDER = r"\D*(?:20)?([0-9]{2})"
_LIKE_A_DAY_FILE = r"(?i)day[-_ ]?0*([0-9]{1,2})(?![0-9])(.*?)\.(py|toml)(?:\.txt)?"


class NearMiss(NamedTuple):
    path: Path
    year: int | None
    day: int
    right_name: Path

    def advice(self, year: int | None = None) -> str:
        right = self.right_name
        if year and not self.year:
            right = right.parent.with_name(f"y{year}") / right.name
        if not (right.exists() and not right.samefile(self.path)):
            return (
                f"{shown(self.path)} is not picked up under that name: rename it to {shown(right)}."
            )
        remedy = "Move your work there and delete it"
        if right.suffix == ".py":
            remedy += f", or make it a variant by naming it {right.stem}_other.py"
        return f"{shown(self.path)} is not picked up: {shown(right)} is used. {remedy}."


def near_misses_in(days: Path) -> list[NearMiss]:
    years = set(year_folders(days).values())
    paths = [
        folder / name
        for folder in (days, *(days / name for name in names_in(days)))
        for name in names_in(folder)
        if name[:3].lower() == "day" and not (folder in years and DAY_FILE.fullmatch(name))
    ]
    return [miss for path in paths if (miss := _near_miss(path, days))]


def _near_miss(path: Path, days: Path) -> NearMiss | None:
    name = re.fullmatch(_LIKE_A_DAY_FILE, path.name)
    if not name:
        return None
    in_days = path.parent == days
    folder = None if in_days else re.fullmatch(_LIKE_A_YEAR_FOLDER, path.parent.name)
    if not folder and not in_days:
        return None
    year = 2000 + int(folder[1]) if folder else None
    suffix = name[3].lower()
    variant = re.sub(r"\W+", "_", name[2]).strip("_") if suffix == "py" else ""
    right = f"day{int(name[1]):02}{'_' if variant else ''}{variant}.{suffix}"
    return NearMiss(path, year, int(name[1]), days / f"y{year or 'YYYY'}" / right)
