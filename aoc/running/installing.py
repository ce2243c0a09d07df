"""How to add a missing package, so that it is still there after the next upgrade or sync."""

from pathlib import Path

from aoc.running.interpreter import Python
from aoc.storage.text import shown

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


def install_advice(module: str, python: Python, root: Path) -> str:
    """`root` is the workspace."""
    folder = Path(python.path).parent
    prefix = folder.parent if folder.name in ("bin", "Scripts") else folder
    command = install_command(_PACKAGES.get(module, module), python.path, prefix, root)
    return f"It ran in {python}, in {prefix}\nAdd the package with: {command}"


def install_command(package: str, python: str, prefix: Path, root: Path) -> str:
    is_by_uv = b"\nuv = " in _content(prefix / "pyvenv.cfg")
    project = _content(root / "pyproject.toml")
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
    if (root / "poetry.lock").exists() and prefix == root / ".venv":
        return f"poetry add {package}"
    python = f'"{shown(python)}"' if " " in shown(python) else shown(python)
    if is_by_uv:
        return f"uv pip install --python {python} {package}"
    if any(prefix.glob("lib/*/EXTERNALLY-MANAGED")):  # a system's Python, which refuses pip
        folder = f".venv-{Path(python).name}"
        install = f"{python} -m venv {folder} && {folder}/bin/python -m pip install {package}"
        return f"{install}\nThen run with `--python {folder}`."
    return f"{python} -m pip install {package}"


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
