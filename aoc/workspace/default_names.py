"""The names in a `days/` folder: `y2023/day04.py`, `day04_fast.py` and `day04.toml`.

Patterns could say the same, but compiling them would take a thirtieth of a plain run.
"""

import re
from pathlib import Path

from aoc.storage.files import names_in

DAY_FILE = re.compile(r"day([0-9]{2})(?:(?:_(\w+))?\.py|\.toml)")


def year_folders(days: Path) -> dict[int, Path]:
    names = (name for name in names_in(days) if len(name) == 5 and name.isascii())
    return {int(name[1:]): days / name for name in names if name[0] == "y" and name[1:].isdigit()}
