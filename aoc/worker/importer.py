"""Importing the user's modules, always from their source, and preloading their libraries."""

from __future__ import annotations

import os
import sys
from _ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .aoc_stub import AocStub
from .files import file_of, is_compiled, is_library
from .interception import replace
from .overlay import READ
from .tracking import FileTracker, unobserved

if TYPE_CHECKING:
    import ast

    from .messages import ProgramSpec


_NO_CODE = compile("", "<package>", "exec")
_LOADED_AT_START = frozenset(
    ["abc", "codecs", "encodings", "io", "os", "posixpath", "site", "stat"]
)
"""The modules that Python has before it runs a script, and that no file can therefore hide."""
_compiled_preloads: list[str] = []


class Importer:
    """The first finder on `sys.meta_path`, which serves the user's modules and sees all imports."""

    def __init__(self, program: ProgramSpec, tracker: FileTracker) -> None:
        self.tracker = tracker
        self._package, self._package_folder = program["package"] or ["", ""]
        self._first, self._last = program["first_on_path"], program["last_on_path"]
        self._own_names: set[str] = set()
        self._code: dict[str, CodeType] = {}
        self.sources: dict[str, list[bytes | ast.Module]] = {}
        """What was compiled, by its code's file name: a file's source, or a notebook's cells."""
        self._hooks: dict[str, list[Callable[[ModuleType], None]]] = {}
        self.stubs: dict[str, Callable[[], ModuleType]] = {}
        """The functions that make stub modules, by the name of the module that each replaces."""
        self.aoc = AocStub()

    def install(self) -> None:
        """Put the program's folders on the import path, and this finder before the others."""
        sys.path[:] = [*self._first, *sys.path, *self._last]
        sys.meta_path.insert(0, self)
        self._hooks.clear()
        # A file beside a script hides a library of the same name, even one that we have imported.
        names = (name for folder in self._first for name in self._modules_in(folder))
        hidden = {name.removesuffix(".py") for name in names}
        if hidden := (hidden & sys.modules.keys()) - _LOADED_AT_START - {"__main__"}:
            for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
                del sys.modules[name]
        if _compiled_preloads:
            self.tracker.compiled_code()

    def owns(self, file: str) -> bool:
        """Return whether the file is the user's, or belongs to the plugin that is being run."""
        in_package = self._package and file.startswith(self._package_folder + os.sep)
        return bool(in_package) or not is_library(file)

    def after_import(self, name: str, hook: Callable[[ModuleType], None]) -> None:
        """Call `hook` with the module: now if it is imported, and otherwise when it is."""
        if name in sys.modules:
            hook(sys.modules[name])
        else:
            self._hooks.setdefault(name, []).append(hook)

    def forget(self) -> None:
        """Unload the user's modules, so that they are imported afresh."""
        while self._own_names:
            sys.modules.pop(self._own_names.pop(), None)

    def forget_sources(self) -> None:
        """Have the user's files read again, since they may have been edited."""
        self.forget()
        for path in self.sources:
            self.tracker.overlay.refresh(path)
        self._code.clear()
        self.sources.clear()

    def compiled(self, path: str) -> CodeType:
        """Return a file's code, compiled from its source.

        A .pyc file is never used, since Python trusts it after a quick edit of the same length.
        """
        if path not in self._code:
            source = self.tracker.source_of(path)
            self._code[path] = self.compile(source, path)
        return self._code[path]

    def compile(self, source: bytes | ast.Module, path: str) -> CodeType:
        """Compile code of the user's that comes from that file."""
        # An editor's debugger has its breakpoints in the real file, and not in a copy.
        name = self.tracker.overlay.real(path) if "pydevd" in sys.modules else path
        if isinstance(source, bytes):
            self.sources[name] = [source]
        else:
            self.sources.setdefault(name, []).append(source)
        flags = PyCF_ALLOW_TOP_LEVEL_AWAIT if path.endswith(".ipynb") else 0
        code: CodeType = compile(source, name, "exec", flags, dont_inherit=True)
        return code

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        with unobserved():  # The files that this search looks at are not the solution's.
            return self._spec_for(name, path)

    def _spec_for(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == self._package:
            self.tracker.overlay.bring_module(*os.path.split(self._package_folder))
        elif not self.tracker.overlay.is_in_place:
            for folder in _search_folders(path):
                self.tracker.overlay.bring_module(folder, name.rpartition(".")[2])
        if name in self.stubs and not self._in_own_folders(name):
            return ModuleSpec(name, _StubLoader(self.stubs[name]))  # type: ignore[arg-type]
        # A helper of the user's named `aoc` goes before this tool, wherever that is installed.
        spec = (name == "aoc" and self._in_own_folders(name)) or self._usual_spec(name, path)
        if name == "aoc" and not self._is_another_aoc(spec):
            return self._stub_of_aoc(spec)
        if spec and spec.submodule_search_locations and path is None and self._first:
            spec = self._with_namesakes(spec)
        if spec is None:
            self.tracker.note_missing_module(name.rpartition(".")[2], _search_folders(path))
            return None
        if is_compiled(spec.origin or ""):
            self.tracker.compiled_code()
        if spec.origin and spec.origin.endswith(".py") and self.owns(spec.origin):
            spec.loader = _SourceLoader(name, spec.origin, self.compiled)
            self._own_names.add(name)
        elif not spec.origin and any(map(self.owns, spec.submodule_search_locations or [])):
            self._own_names.add(name)
        elif spec.origin and spec.has_location and self.owns(spec.origin):
            self.tracker.path(spec.origin, READ)  # compiled code
        elif name in self._hooks and spec.origin and spec.origin.endswith(".py"):
            spec.loader = _HookedLoader(name, spec.origin, self._hooks[name])
        return spec

    def _usual_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == self._package:
            return _folder_spec(name, self._package_folder)
        is_in_package = self._package and name.startswith(f"{self._package}.")
        if is_in_package and path and (day := _day_spec(name, next(iter(path)))):
            return day
        for finder in sys.meta_path:
            find = getattr(finder, "find_spec", None)
            if find and not isinstance(finder, Importer) and (spec := find(name, path, None)):
                return spec  # type: ignore[no-any-return]
        return None

    def _is_another_aoc(self, spec: ModuleSpec | None) -> bool:
        """Return whether what was found for `aoc` is code, and is not this tool."""
        folders = _package_folders(spec) if spec else []
        if any(os.path.isfile(os.path.join(each, "worker", "aocd_stub.py")) for each in folders):
            return False
        return bool(spec and (spec.origin or any(map(self._modules_in, folders))))

    def _stub_of_aoc(self, installed: ModuleSpec | None) -> ModuleSpec:
        spec = ModuleSpec("aoc", _StubLoader(self.aoc.module))  # type: ignore[arg-type]
        spec.submodule_search_locations = _package_folders(installed) if installed else []
        return spec

    def _with_namesakes(self, spec: ModuleSpec) -> ModuleSpec:
        """Return the spec of a package, so that it hides no namesake in the user's other folders.

        The owner may run from any of those folders. So an empty package yields to the next of its
        name, and any other also has the modules of the rest.
        """
        found = (PathFinder.find_spec(spec.name, [each]) for each in (*self._first, *self._last))
        own = [each for each in found if each]
        if len(own) < 2 or spec.origin not in [each.origin for each in own if each.origin]:
            return spec
        filled = [each for each in own if not self._is_empty_package(each)] or own
        chosen = next((each for each in filled if each.origin), filled[0])
        if chosen.submodule_search_locations is not None:
            folders = (f for each in (chosen, *own) for f in _package_folders(each))
            chosen.submodule_search_locations = list(dict.fromkeys(folders))
        return chosen

    def _in_own_folders(self, name: str) -> ModuleSpec | None:
        """Find a top-level module or package in the user's folders alone."""
        spec = None if "." in name else PathFinder.find_spec(name, [*self._first, *self._last])
        folders = (spec and spec.submodule_search_locations) or []
        if spec and not spec.origin:  # a plain folder, which may hold only data
            spec.submodule_search_locations = folders = [f for f in folders if self._modules_in(f)]
        return spec if spec and (spec.origin or folders) else None

    def _is_empty_package(self, spec: ModuleSpec) -> bool:
        """Return whether it is a package with no module, and with nothing in its `__init__.py`."""
        folders = _package_folders(spec)
        if not folders or any(
            set(self._modules_in(folder)) - {"__init__.py"} for folder in folders
        ):
            return False
        if not spec.origin:
            return True
        with open(spec.origin, "rb") as stream:
            return not stream.read().strip()

    def _modules_in(self, folder: str) -> list[str]:
        real = self.tracker.overlay.real(folder)  # A copy has only the modules that were imported.
        try:
            names = os.listdir(real)
        except OSError:
            return []
        return [
            name
            for name in names
            if name.endswith(".py")
            or ("." not in name and os.path.isfile(os.path.join(real, name, "__init__.py")))
        ]


def compile_all_from_source(importer: Importer) -> None:
    """Have the importer also compile the user's files that are loaded by path, and not by name."""
    get_code = SourceFileLoader.get_code

    def get_own_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_library(os.path.abspath(loader.path)):
            return get_code(loader, name)
        return importer.compiled(os.path.abspath(loader.path))

    replace(SourceFileLoader, "get_code", get_own_code)


class _SourceLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, compiled: Callable[[str], CodeType]) -> None:
        super().__init__(name, path)
        self._compiled = compiled

    def get_code(self, fullname: str) -> CodeType:
        return self._compiled(self.path)

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as stream:  # The usual way is not among the wrapped functions.
            return stream.read()


class _HookedLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, hooks: list[Callable[[ModuleType], None]]) -> None:
        super().__init__(name, path)
        self._hooks = hooks

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for hook in self._hooks:
            hook(module)


class _StubLoader:
    def __init__(self, make: Callable[[], ModuleType]) -> None:
        self._make = make

    def create_module(self, _spec: Any) -> ModuleType:
        return self._make()

    def exec_module(self, _module: ModuleType) -> None:
        """Do nothing, since a stub is complete when it is made."""


def _package_folders(spec: ModuleSpec) -> list[str]:
    return list(spec.submodule_search_locations or [])


def _search_folders(path: Sequence[str] | None) -> list[str]:
    """Return the absolute paths of the folders that an import with this `path` searches."""
    folders = sys.path if path is None else path
    return [os.path.abspath(each) for each in folders if isinstance(each, str)]


def _day_spec(name: str, folder: str) -> ModuleSpec | None:
    """Return the spec of a year's folder or a day's file, or None for any other module.

    Python's own search would prefer an old compiled day04.so, and takes a tenth of a quick job.
    """
    stem = name.rpartition(".")[2]
    path = os.path.join(folder, stem)
    if os.path.isdir(path):
        return _folder_spec(name, path) if stem[1:].isdigit() else None
    if stem.startswith("day") and os.path.isfile(f"{path}.py"):
        spec = ModuleSpec(name, None, origin=f"{path}.py")
        spec.has_location = True
        return spec
    return None


def _folder_spec(name: str, folder: str) -> ModuleSpec:
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [folder]
    if os.path.isfile(init := os.path.join(folder, "__init__.py")):
        spec.origin, spec.has_location = init, True
    else:  # Without a loader, importlib.resources fails on it, and so do 3.15's tracebacks.
        spec.loader = _SourceLoader(name, init, lambda _: _NO_CODE)
    return spec


# Preloading: importing libraries once, ahead of the jobs that are forked afterwards.


def import_ahead(imports: Sequence[Sequence[str]]) -> bool:
    """Preload libraries, and return whether that went cleanly and imported no file of the user's.

    Each import is a module, followed by the names to take from it. A failure is left for the job
    to meet, where it has the user's traceback.
    """
    before = set(sys.modules)
    is_clean = True
    for module, *names in imports:
        try:
            spec = find_spec(module.partition(".")[0])
            if spec and (not spec.has_location or is_library(spec.origin or "")):
                __import__(module, fromlist=names)
        except ModuleNotFoundError:
            continue
        except BaseException:
            is_clean = False  # It may be half imported.
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    added = [file_of(sys.modules.get(name)) for name in set(sys.modules) - before]
    _compiled_preloads.extend(filter(is_compiled, added))
    if _compiled_preloads:
        from . import walking  # noqa: F401  # with which each job then fills its copy
    return is_clean and all(is_library(file) for file in added if os.path.isabs(file))


def reseed() -> None:
    """Give a fork its own random numbers. Python's `random` sees to that by itself."""
    for name in ("numpy.random", "sympy.core.random"):
        if name in sys.modules:
            with suppress(AttributeError, TypeError):
                sys.modules[name].seed()


def thread_count() -> int:
    """Return the number of this process's threads, native ones too, or 1 if it is unknown."""
    with suppress(OSError):
        return len(os.listdir("/proc/self/task"))
    return 1
