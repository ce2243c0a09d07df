"""Importing the user's modules afresh, always from their source."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Self

_OUR_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INHERITED = "_AOC_RUNNER_IMPORTER"


class Importer:
    """While entered, it serves the days package in `folder` under the name `package`.

    The modules under `root` are the user's own: `fresh` forgets them, and only them.
    """

    def __init__(self, package: str, folder: str, root: str) -> None:
        self.package, self.folder, self.root = package, folder, root
        self.files: set[str] = set()
        """The user's files that have been imported."""
        self._names: set[str] = set()
        self._code: dict[str, CodeType] = {}
        self._displaced: dict[str, ModuleType] = {}
        self._path: list[str] = []
        # A virtual environment or this tool's checkout may lie inside the workspace.
        inside = (sys.prefix, sys.base_prefix, _OUR_FOLDER)
        self._foreign = tuple(
            os.path.join(folder, "")
            for folder in inside
            if folder != root and folder.startswith(os.path.join(root, ""))
        )

    def __enter__(self) -> Self:
        self._displaced = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if self._in_package(name) or (name[:2] != "__" and self.owns(_file_of(module)))
        }
        self._path = sys.path.copy()
        if self.root != self.folder:
            sys.path.append(self.root)  # last, so that a random.py there hides nothing
        sys.meta_path.insert(0, self)
        os.environ[_INHERITED] = "\n".join([self.package, self.folder, self.root])
        return self

    def __exit__(self, *_: object) -> None:
        self._forget()
        os.environ.pop(_INHERITED, None)
        sys.meta_path.remove(self)
        sys.path[:] = self._path
        sys.modules.update(self._displaced)

    def fresh(self, name: str) -> ModuleType:
        self._forget()
        return import_module(name)

    def owns(self, file: str) -> bool:
        if not file.startswith(os.path.join(self.root, "")):
            return False
        return not file.startswith(self._foreign) and "site-packages" not in file[len(self.root) :]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == self.package:
            spec: ModuleSpec | None = self._package_spec()
        elif name.partition(".")[0] in sys.stdlib_module_names:
            return None
        else:
            spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        if spec.origin and spec.origin.endswith(".py") and self.owns(spec.origin):
            spec.loader = _SourceOnlyLoader(name, spec.origin, self._code)
            self.files.add(spec.origin)
        elif spec.origin or not any(
            self.owns(os.path.join(folder, "")) for folder in spec.submodule_search_locations or []
        ):
            return None
        self._names.add(name)
        return spec

    def _package_spec(self) -> ModuleSpec:
        spec = ModuleSpec(self.package, None, is_package=True)
        spec.submodule_search_locations = [self.folder]
        if os.path.isfile(init := os.path.join(self.folder, "__init__.py")):
            spec.origin, spec.has_location = init, True
        return spec

    def _in_package(self, name: str) -> bool:
        return f"{name}.".startswith(f"{self.package}.")

    def _forget(self) -> None:
        while self._names:
            sys.modules.pop(self._names.pop(), None)


def inherit_importer() -> None:
    """In a process that multiprocessing spawned, import as its parent does."""
    if described := os.environ.get(_INHERITED):
        Importer(*described.split("\n")).__enter__()


class _SourceOnlyLoader(SourceFileLoader):
    """Ignores .pyc files, which Python trusts after a quick edit of the same length."""

    def __init__(self, name: str, path: str, compiled: dict[str, CodeType]) -> None:
        super().__init__(name, path)
        self._compiled = compiled

    def get_code(self, fullname: str) -> CodeType:
        if self.path not in self._compiled:
            source = self.get_data(self.path)
            if source[:2] in (b"\xff\xfe", b"\xfe\xff"):  # as PowerShell's `>` saves it
                source = source.decode("utf-16").encode()
            self._compiled[self.path] = compile(source, self.path, "exec", dont_inherit=True)
        return self._compiled[self.path]


def _file_of(module: object) -> str:
    # Through the dictionary: some modules run code on any attribute that they lack.
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else ""
