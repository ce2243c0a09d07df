"""Advice for a package that a solution could not import, to fit the user's kind of project.

Each command has a line of its own, since Windows PowerShell 5.1 has no `&&`.
"""

import re
import time
from pathlib import Path
from shutil import which

from aoc.core.files import content_of, loose_text_of
from aoc.core.formatting import display_path
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.requirements import KNOWN_PACKAGES, Requirement, requirements_of
from aoc.engine.versions import environments_in, has_module, python_in

_SCRIPT_HEADER = re.compile(r"^# /// script\s*$(.*?)^# ///\s*$", re.M | re.S)
_REMEMBERED_SECONDS = 10


def missing_package_advice(module: str, python: InterpreterInfo, file: str, root: Path) -> str:
    """Return where the solution in `file` ran, and how to get it the module."""
    folder = Path(python.path).parent
    prefix = folder.parent if folder.name in ("bin", "Scripts") else folder
    if header := _SCRIPT_HEADER.search(loose_text_of(file)):  # PEP 723
        remedy = _for_script(module, header[1], _quoted(display_path(file)))
    elif other := _python_with(module, python.path, root):
        setting = f'`python = "{other}"` to [tool.aoc] in pyproject.toml'
        remedy = f"`{other}` has it: run with `--python {_quoted(other)}`, or add {setting}."
    else:
        remedy = Project(root, python.path, prefix).remedy_for(module)
    return f"It ran in {python}, in {prefix}\n{remedy}"


class Project:
    """A workspace, and the Python in the environment `prefix` that its solution ran in."""

    def __init__(self, root: Path, python: str, prefix: Path) -> None:
        self._root, self._python, self._prefix = root, _quoted(display_path(python)), prefix
        self._settings = content_of(root / "pyproject.toml")
        self._is_by_uv = b"\nuv = " in content_of(prefix / "pyvenv.cfg")
        # uv rebuilds a tool's environment, and throws uvx's away. The workspace's own .venv lasts.
        self._is_fleeting = (prefix / "uv-receipt.toml").exists() or any(
            folder.name.startswith(("archive-v", "environments-v")) for folder in prefix.parents
        )

    def remedy_for(self, module: str) -> str:
        """Return how to get the module so that it survives the next upgrade or sync."""
        listed = requirements_of(self._root)
        if found := next((each for each in listed if each.provides(module)), None):
            return _with(f"{found.file} lists {found.name}. Install it", self._install(found))
        if package := KNOWN_PACKAGES.get(module):
            return _with("Add the package", self._add(package))
        if listed and not self._prefix.is_relative_to(self._root):
            lead = f"If it comes with what {listed[0].file} lists, install that"
            return _with(lead, self._install(listed[0]._replace(name="")))
        return _not_known(module)

    @property
    def _manager(self) -> str:
        """The tool that keeps the project's environment, or "" if there is none."""
        root, settings = self._root, self._settings
        if (root / "pixi.toml").exists() or b"[tool.pixi" in settings:
            return "pixi"
        if (root / "uv.lock").exists():
            return "uv"
        if (root / "poetry.lock").exists() or re.search(rb"\[tool\.poetry|poetry\.core", settings):
            return "poetry"
        uses_uv = self._is_fleeting or (self._is_by_uv and self._prefix == root / ".venv")
        return "uv" if b"[project]" in settings and (uses_uv or b"[tool.uv" in settings) else ""

    def _add(self, package: str) -> list[str]:
        if self._manager == "pixi":  # On conda-forge, some have other names.
            return [f"pixi add --pypi {package}", *self._how_to_use()]
        if self._manager:
            return [f"{self._manager} add {package}", *self._how_to_use()]
        if self._is_fleeting and not self._settings:
            return ["uv init --bare", f"uv add {package}"]
        return self._by_pip(package)

    def _install(self, listed: Requirement) -> list[str]:
        """Return the commands that install the package, or else all that its file lists."""
        manager = self._manager
        if listed.file.endswith(".txt"):
            return self._by_pip(f"-r {_quoted(display_path(self._root / listed.file))}")
        if not manager:
            names = (each.name for each in requirements_of(self._root) if each.file == listed.file)
            return self._by_pip(listed.name or " ".join(names))
        command, extra, group = {
            "uv": ("uv sync", "--extra", "--group"),
            "poetry": ("poetry install --no-root", "--extras", "--with"),
        }.get(manager, ("pixi install", "", ""))
        flags = ((extra, listed.extra), (group, listed.group))
        command += "".join(f" {flag} {value}" for flag, value in flags if flag and value)
        return [command, *self._how_to_use()]

    def _by_pip(self, what: str) -> list[str]:
        prefix, python = self._prefix, self._python
        if (prefix / "pipx_metadata.json").exists():
            return [f"pipx inject aoc-runner {what}"]
        if self._is_fleeting:
            return ["uv venv", f"uv pip install {what}"]
        if self._is_by_uv:
            return [f"uv pip install --python {python} {what}"]
        if any(prefix.glob("lib/*/EXTERNALLY-MANAGED")):  # a system's Python, which refuses pip
            folder = f".venv-{Path(python).name}"
            return [
                f"{python} -m venv {folder}",
                f"{folder}/bin/python -m pip install {what}",
                f"Then run with `--python {folder}`.",
            ]
        return [f"{python} -m pip install {what}"]

    def _how_to_use(self) -> list[str]:
        """Return what it takes to run in the manager's environment, if that is not in use yet."""
        parts = self._prefix.parts
        if self._manager == "pixi" and ".pixi" not in parts:
            return ["Then run with `--python .pixi/envs/default`."]
        is_poetrys = self._prefix == self._root / ".venv" or "pypoetry" in parts
        if self._manager == "poetry" and not is_poetrys:
            return ["Then use its environment: `poetry run aoc …`."]
        return []


def _for_script(module: str, header: str, script: str) -> str:
    listed = (Requirement(name) for name in re.findall(r"""["']([\w.-]+)""", header))
    package = None if any(each.provides(module) for each in listed) else KNOWN_PACKAGES.get(module)
    lines = [
        *([f"uv add --script {script} {package}"] if package else []),
        f"uv sync --script {script}",
        f'Then run with `--python "$(uv python find --script {script})"`.',
    ]
    return _with("The script lists its own dependencies. Install them", lines)


def _with(lead: str, lines: list[str]) -> str:
    """Return a sentence that ends in its commands. A last line may be another sentence."""
    commands = [line for line in lines if not line.endswith(".")]
    gap = "\n  " if commands[1:] else " "
    return "\n".join([f"{lead} with:{gap}{gap.join(commands)}", *lines[len(commands) :]])


def _not_known(module: str) -> str:
    return (
        f"If `{module}` is from a package, install that there. The package may have another name "
        "than the module, so look it up first."
    )


def _python_with(module: str, current: str, root: Path) -> str | None:
    """Return the name of another Python that has the module, unless this one is the project's."""
    if Path(current).is_relative_to(root):
        return None
    candidates = {env.relative_to(root).as_posix(): python_in(env) for env in environments_in(root)}
    candidates |= {name: which(name) for name in ("python3", "python")}
    moment = time.monotonic() // _REMEMBERED_SECONDS  # Many days may miss the same module.
    others = ((name, path) for name, path in candidates.items() if path and path != current)
    return next((name for name, path in others if has_module(path, module, moment)), None)


def _quoted(path: str) -> str:
    return f'"{path}"' if " " in path else path
