"""Keeping inputs out of git, without editing a tracked file. The site forbids publishing them."""

import os
import re
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, TimeoutExpired, run

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.errors import SetupError
from aoc.workspace.layout import Layout

_HOW_TO_COMMIT = (
    "Git will ignore the inputs that aoc fetches, which may not be published. "
    "In a private repository, `git add -f` commits them."
)


def ignore_folder(folder: Path, path: Path, layout: Layout) -> None:
    """Give one of the tool's own folders a .gitignore, unless its inputs are kept private."""
    require_checked_out(path)
    is_settled = (folder / ".gitignore").exists() or _is_private_repository(path, layout)
    if not (is_settled or _encrypting_filter(path.with_suffix(".txt"))):
        files.hide_from_git(folder)


def is_opened_to_git(folder: Path) -> bool:
    """Return whether the owner has emptied the folder's .gitignore, so as to commit its inputs."""
    path = folder / ".gitignore"
    return path.exists() and not re.search(r"(?m)^[^#\s]", files.loose_text_of(path))


def ignore_input(path: Path, layout: Layout) -> list[str]:
    """Have git ignore an input, its temporary files and its backups. Returns notes for the user.

    Call it before the first byte is written. An input that is tracked or encrypted stays so.
    """
    require_checked_out(path)
    is_private, path = _is_private_repository(path, layout), Path(os.path.realpath(path))
    if is_private:
        return []
    if (top := repository_of(path)) is None:
        _ignore_ahead_of_git(path, layout)
        return []
    name, cipher = _escaped(path.name), _encrypting_filter(path)
    # Each pattern has a file that it fits. `core/files.py` makes these names.
    samples = {f".{name}.*.tmp": f".{path.name}.0.tmp", f"{name}.*.bak": f"{path.name}.1.bak"}
    samples |= {} if cipher else {name: path.name}

    def still_offered() -> list[str]:
        return [each for each in samples if not _is_ignored(top, path.with_name(samples[each]))]

    if patterns := still_offered():
        folder = _escaped(path.parent.relative_to(top).as_posix() + "/").removeprefix("./")
        _add_lines(_exclude_file(top), [f"/{folder}{pattern}" for pattern in patterns])
    # A line with `!` in a .gitignore overrides those, and only a deeper .gitignore overrides that.
    if patterns and _git(top, "rev-parse", "--git-dir") and (offered := still_offered()):
        ours = path.with_name(".gitignore")
        if _git(top, "ls-files", "--", str(ours)):
            raise SetupError(
                f"{display_path(ours)} would have git commit the input {path.name}.",
                "Take the line that begins with `!` out of it.",
            )
        _add_lines(ours, [f"/{pattern}" for pattern in (".gitignore", *offered)])
    if cipher and not _git(top, "config", f"filter.{cipher}.clean"):
        return [f"Unlock git-crypt before you commit {display_path(path)}, or it is not encrypted."]
    return [_HOW_TO_COMMIT] if name in patterns and not path.exists() else []


def _ignore_ahead_of_git(path: Path, layout: Layout) -> None:
    """List an input in the workspace's .gitignore, where a later `git init` finds it."""
    root = Path(os.path.realpath(layout.root))
    if path.is_relative_to(root) and not layout.folder_to_hide(path):
        name = _escaped(path.relative_to(root).as_posix())
        _add_lines(root / ".gitignore", [f"/{name}", f"/{name}.*.bak"])


def require_checked_out(path: Path) -> None:
    """Raise SetupError if the path is in a submodule that is not there. A file would block that."""
    path = Path(os.path.realpath(path))
    top = repository_of(path)
    listing = files.loose_text_of(top / ".gitmodules") if top else ""
    for name in re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', listing):
        if top and path.is_relative_to(top / name) and not files.names_in(top / name):
            raise SetupError(
                f"{display_path(top / name)} is a submodule that is not checked out.",
                "Run `git submodule update --init`.",
            )


def repository_of(path: Path) -> Path | None:
    """Return the top of the nearest repository above a path, which need not exist."""
    return next((each for each in path.parents if os.path.lexists(each / ".git")), None)


def _is_private_repository(path: Path, layout: Layout) -> bool:
    """Return whether the path is in a repository that is just for inputs, such as a submodule."""
    top, root = repository_of(path), Path(os.path.realpath(layout.root))
    if top is None or root.is_relative_to(os.path.realpath(top)):
        return False
    if layout.private_inputs:
        return not Path.home().is_relative_to(top)
    holds_code = any(each.path.is_relative_to(top) for each in layout.solution_files())
    return top.is_relative_to(layout.root) and not holds_code


def _encrypting_filter(path: Path) -> str | None:
    """Return the name of the filter, such as `git-crypt`, by which git encrypts the file."""
    path = Path(os.path.realpath(path))
    top = repository_of(path)
    name = _git(top, "check-attr", "filter", "--", str(path)).rpartition(" ")[2] if top else ""
    return name if "crypt" in name else None


def _is_ignored(top: Path, path: Path) -> bool:
    """Return whether git is known to pass the file over, unless it is tracked already."""
    return bool(_git(top, "check-ignore", "--no-index", "--", str(path)))


def _exclude_file(top: Path) -> Path:
    """Return a repository's own list of what to ignore. This works where git is not installed."""
    folder = top / ".git"
    if folder.is_file():  # as in a worktree, whose list is that of the main one
        folder = top / files.loose_text_of(folder).removeprefix("gitdir:").strip()
        folder /= files.loose_text_of(folder / "commondir").strip()
    return folder / "info" / "exclude"


def _add_lines(path: Path, lines: list[str]) -> None:
    with files.locked(path):
        old = files.content_of(path)
        new = [line for line in map(os.fsencode, lines) if line not in old.splitlines()]
        start = old if old.endswith(b"\n") or not old else old + b"\n"
        files.replace(path, start + b"".join(line + b"\n" for line in new))


def _escaped(name: str) -> str:
    return re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)


def _git(top: Path, *words: str) -> str:
    """Return what a git command prints, which is nothing if it fails or there is no git."""
    with suppress(OSError, TimeoutExpired):
        done = run(["git", *words], cwd=top, stdin=DEVNULL, capture_output=True, timeout=10)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()
    return ""
