"""The files of a repository, without those of tools and environments."""

import os
from pathlib import Path
from typing import NamedTuple

from aoc.adoption.hint import is_home, is_not_the_owners
from aoc.errors import SetupError

MOST_ENTRIES = 30_000
_REMEDY = "Run `aoc init` in the folder that holds your solutions and nothing else."


class Tree(NamedTuple):
    root: Path
    files: list[str]
    """Relative to the root, with `/` between folders."""
    environments: list[str]
    """The virtual environments that were passed over."""


def read_tree(root: Path) -> Tree:
    """Raises SetupError as soon as the folder proves too large to be a repository of solutions."""
    if is_home(root):
        raise SetupError(f"{root} is a home folder, or holds one.", _REMEDY)
    files, environments, entries = [], [], 0
    for folder, subfolders, names in os.walk(root):
        prefix = Path(folder).relative_to(root).as_posix().removeprefix(".") + "/"
        prefix = prefix.removeprefix("/")
        if prefix and ("pyvenv.cfg" in names or "conda-meta" in subfolders):
            environments.append(prefix)
            subfolders.clear()
            continue
        entries += len(subfolders) + len(names)
        if entries > MOST_ENTRIES:
            raise SetupError(f"{root} holds over {MOST_ENTRIES:,} files and folders.", _REMEDY)
        subfolders[:] = [name for name in subfolders if not is_not_the_owners(name)]
        files += [prefix + name for name in names if not name.startswith(".")]
    return Tree(root, sorted(files), sorted(environments))
