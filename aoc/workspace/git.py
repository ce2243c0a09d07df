"""Asking git whether it ignores a file."""

import subprocess
from pathlib import Path


def would_commit(path: Path) -> bool:
    """False too where there is no git, or no repository."""
    try:
        check = subprocess.run(
            ["git", "check-ignore", "--quiet", "--", path.name],
            cwd=path.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return check.returncode == 1
