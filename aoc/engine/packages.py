"""Advice for a package that a solution could not import, to fit the user's kind of project."""

import re
import time
from pathlib import Path
from shutil import which

from aoc.core.files import content_of
from aoc.core.formatting import display_path
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.versions import environments_in, has_module, python_in

# Modules whose package has another name. Installing the module's name would bring a stranger's.
_PACKAGES = {
    "z3": "z3-solver",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "dotenv": "python-dotenv",
    "constraint": "python-constraint",
}
_SCRIPT_HEADER = re.compile(rb"^(?:\xef\xbb\xbf)?# /// script\s*$(.*?)^# ///\s*$", re.M | re.S)
_REMEMBERED_SECONDS = 10


def missing_package_advice(module: str, python: InterpreterInfo, file: str, root: Path) -> str:
    """Return where the solution in `file` ran, and how to get it the module."""
    folder, package = Path(python.path).parent, _PACKAGES.get(module, module)
    prefix = folder.parent if folder.name in ("bin", "Scripts") else folder
    where = f"It ran in {python}, in {prefix}"
    if header := _SCRIPT_HEADER.search(content_of(file)):  # PEP 723
        script = _quoted(display_path(file))
        is_listed = re.search(rf"""["']{re.escape(package)}\b""", header[1].decode("latin-1"), re.I)
        install = "" if is_listed else f"uv add --script {script} {package} && "
        return (
            f"{where}\nThe script lists its own dependencies. Install them with: "
            f"{install}uv sync --script {script}\n"
            f'Then run with `--python "$(uv python find --script {script})"`.'
        )
    command = install_command(package, python.path, prefix, root)
    if other := _python_with(module, python.path, root):
        setting = f'`python = "{other}"` to [tool.aoc] in pyproject.toml'
        use = f"`{other}` has it: run with `--python {_quoted(other)}`, or add {setting}."
        return f"{where}\n{use}"
    return f"{where}\nAdd the package with: {command}"


def install_command(package: str, python: str, prefix: Path, root: Path) -> str:
    """Return a command that adds the package so that it survives the next upgrade or sync."""
    is_by_uv = b"\nuv = " in content_of(prefix / "pyvenv.cfg")
    project = content_of(root / "pyproject.toml")
    if (root / "pixi.toml").exists() or b"[tool.pixi" in project:
        use = "" if ".pixi" in prefix.parts else "\nThen run with `--python .pixi/envs/default`."
        return f"pixi add {package}{use}"
    if (root / "poetry.lock").exists() or b"[tool.poetry" in project:
        is_poetrys = prefix == root / ".venv" or "pypoetry" in prefix.parts
        use = "" if is_poetrys else "\nThen use its environment: `poetry run aoc …`."
        return f"poetry add {package}{use}"
    if (prefix / "pipx_metadata.json").exists():
        return f"pipx inject aoc-runner {package}"
    # uv rebuilds a tool's environment, and throws uvx's away. The workspace's own .venv lasts.
    is_fleeting = (prefix / "uv-receipt.toml").exists() or any(
        folder.name.startswith(("archive-v", "environments-v")) for folder in prefix.parents
    )
    if b"[project]" in project and (is_fleeting or (is_by_uv and prefix == root / ".venv")):
        return f"uv add {package}"
    if is_fleeting:
        if project:
            return f"uv venv && uv pip install {package}"
        return f"uv init --bare && uv add {package}"
    python = _quoted(display_path(python))
    if is_by_uv:
        return f"uv pip install --python {python} {package}"
    if any(prefix.glob("lib/*/EXTERNALLY-MANAGED")):  # a system's Python, which refuses pip
        folder = f".venv-{Path(python).name}"
        install = f"{python} -m venv {folder} && {folder}/bin/python -m pip install {package}"
        return f"{install}\nThen run with `--python {folder}`."
    return f"{python} -m pip install {package}"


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
