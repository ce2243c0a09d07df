"""The rival of `bench --against`: the workspace as it was at a git revision."""

import os
import shutil
import subprocess
from pathlib import Path

from aoc.core.formatting import display_path
from aoc.engine.context import Context, layout_at
from aoc.errors import SetupError
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.workspace.layout import Layout

_SUBMODULE_MODE = "160000"


class Revision:
    """A revision's files, which are written into `folder`. The repository is only read."""

    def __init__(self, context: Context, name: str, folder: Path) -> None:
        self.name = name
        self._workspace = workspace = context.require_workspace("--against")
        if not shutil.which("git"):
            raise SetupError("--against needs git, which was not found.", "Install git.")
        if (top := self._git("rev-parse", "--show-toplevel")) is None:
            cause = f"--against needs git, and {workspace.root} is in no repository that git opens."
            raise SetupError(cause, "Commit your solution, or use --save and --compare.")
        tree = self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{tree}}")
        if tree is None:
            raise SetupError(f"There is no revision `{name}`.", "`git log --oneline` lists them.")
        copy = folder / "revision" / Path(top).name
        self._write_files(tree, Path(top), copy, index=folder / "index")
        root = copy / (self._git("rev-parse", "--show-prefix") or "")
        self._layout = self._layout_at(root, context)

    def rival_of(self, solution: Solution) -> Solution:
        """Return the solution as it was. Raises SetupError if the revision does not have it."""
        puzzle = solution.require_puzzle()
        if rival := Registry([(self._layout, None)]).find(puzzle, solution.variant):
            return rival
        remedy = f"Commit {display_path(solution.path)}, or name another revision."
        raise SetupError(f"`{self.name}` has no {solution}.", remedy)

    def _layout_at(self, root: Path, context: Context) -> Layout:
        """Return the revision's own layout, or else today's: settings may not be committed yet."""
        layout, ours = layout_at(root, context.environment), self._workspace
        if layout.settings.is_adopted or layout.settings.languages:
            return layout
        return type(ours)(root, ours.settings, ours.private_inputs)

    def _write_files(self, tree: str, top: Path, copy: Path, index: Path) -> None:
        # With an index of its own, git writes the files as a checkout would, and notes nothing.
        variables = {"GIT_INDEX_FILE": str(index)}
        options = "-C", str(top), "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"
        for words in (
            ["read-tree", tree],
            ["checkout-index", "-a", f"--prefix={copy.as_posix()}/"],
        ):
            if self._git(*options, *words, **variables) is None:
                raise SetupError(
                    f"git could not write the files of `{self.name}`.", "Try `git fsck`."
                )
        for entry in (self._git(*options, "ls-files", "-sz", **variables) or "").split("\0"):
            name = entry.partition("\t")[2]
            if entry.startswith(_SUBMODULE_MODE) and (top / name).is_dir():  # It is taken as it is.
                ignore = shutil.ignore_patterns(".git")
                shutil.copytree(top / name, copy / name, ignore=ignore, dirs_exist_ok=True)

    def _git(self, *words: str, **variables: str) -> str | None:
        """Return what a git command prints, or None if it fails."""
        done = subprocess.run(
            ["git", *words],
            cwd=self._workspace.root,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        return None if done.returncode else os.fsdecode(done.stdout).strip()
