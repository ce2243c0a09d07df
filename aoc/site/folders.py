"""Where aocd keeps its files, worked out without importing it, and where ours go among them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.storage import files


class Folders(NamedTuple):
    data: Path
    config: Path

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Folders":
        # `or`, because aocd takes an empty variable to mean the current folder.
        data = environment.get("AOCD_DIR") or "~/.config/aocd"
        config = environment.get("AOCD_CONFIG_DIR") or data
        return cls(*(Path(os.path.expanduser(folder)).absolute() for folder in (data, config)))

    @property
    def token_file(self) -> Path:
        return self.config / "token"

    @property
    def ours(self) -> Path:
        return self.data / "aoc-runner"

    def prepare(self) -> None:
        """Make our folder: private, and out of any git repository of dotfiles."""
        files.make_private_folder(self.ours)
        files.hide_from_git(self.ours)
