"""Opening the user's browser and editor."""

import os
import shlex
import shutil
import subprocess
import webbrowser
from collections.abc import Mapping
from pathlib import Path

from aoc.cli.terminal.screen import Screen
from aoc.storage.text import shown


def open_in_browser(screen: Screen, address: str) -> None:
    if not webbrowser.open(address):
        screen.warn(f"No browser could be opened. The puzzle is at {address}")


def open_in_editor(screen: Screen, path: Path, environment: Mapping[str, str]) -> None:
    """Never by the system's own choice, which for a .py file may be to run it."""
    editor = environment.get("VISUAL") or environment.get("EDITOR") or ""
    if not editor.strip() and environment.get("TERM_PROGRAM") == "vscode":
        editor = "code"
    if not editor.strip():
        return screen.warn(f"Set VISUAL or EDITOR to have {shown(path)} opened.")
    try:
        words = (
            [editor] if os.path.isfile(editor) else shlex.split(editor, posix=os.name == "posix")
        )
        program, *flags = (word.strip('"') for word in words)
        subprocess.run([shutil.which(program) or program, *flags, str(path)], check=False)
    except (OSError, ValueError):
        screen.warn(f"The editor `{editor}` could not be started. Check VISUAL and EDITOR.")
    return None
