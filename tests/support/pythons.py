"""Other Pythons to run solutions in: bare environments, and whatever the machine has."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from functools import cache
from pathlib import Path

import pytest


def bare_environment(folder, **modules):
    """Make an environment that has nothing but `modules`. Returns its package folder."""
    venv.create(folder, symlinks=sys.platform != "win32")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for name, source in modules.items():
        (packages / f"{name}.py").write_text(source)
    return packages


@cache
def _working(name):
    """pyenv has a command for each of its versions, whether or not that version is active."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    versions = [] if sys.platform == "win32" else sorted(pyenv.glob(f"versions/*/bin/{name}"))
    for path in (shutil.which(name), *versions):
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return str(path)
    return None


def installed(name):
    """The path of `python3.9`, say. The test is skipped where there is none."""
    return _working(name) or pytest.skip(f"needs {name}")
