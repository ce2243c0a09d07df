"""Wrapping Python's file functions, so that a handler sees each path and may swap it.

An audit hook would need no wrappers. But it cannot swap a path, and Python calls it for every
`id()`, which makes `copy.deepcopy` nearly twice as slow and the timings false.
"""

from __future__ import annotations

import _thread
import builtins
import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import update_wrapper
from types import BuiltinFunctionType, ModuleType
from typing import Any

LOOK, LIST, READ, APPEND, WRITE, ENTER = 1, 2, 4, 8, 16, 32
"""The kinds of access: flags for what a call does with a path.

LOOK asks whether it exists, LIST reads a folder, and ENTER makes it the current one. APPEND adds to
what is there, and WRITE may lose some of it.
"""
_OS_FUNCTIONS = {
    **dict.fromkeys(("stat", "lstat", "access"), (("path", LOOK),)),
    "chdir": (("path", ENTER),),
    "mkdir": (("path", APPEND),),
    **dict.fromkeys(("listdir", "scandir"), (("path", LIST),)),
    **dict.fromkeys(("rmdir", "remove", "unlink"), (("path", WRITE),)),
    **dict.fromkeys(("truncate", "utime", "chmod"), (("path", WRITE),)),
    **dict.fromkeys(("rename", "replace", "link"), (("src", WRITE), ("dst", WRITE))),
    "symlink": (("src", LOOK), ("dst", WRITE)),
}
# With these a path is relative to an open folder, which the handler saw when it was opened.
_FOLDER_OPTIONS = ("dir_fd", "src_dir_fd", "dst_dir_fd")
_REAL_OPEN, _REAL_FILE_IO = io.open, io.FileIO

_handler: Handler | None = None
_unobserved_threads: set[int] = set()
_originals: list[tuple[object, str, object]] = []


class Handler:
    """The receiver of the paths and commands that a solution uses. This one changes none."""

    def path(self, path: str, access: int) -> str:
        """Return the path that a call with this access is to use."""
        return path

    def command(self, words: list[str], folder: str) -> list[str]:
        """Return the words to start a program with, in `folder`. A shell's line is one word."""
        return words


def install() -> None:
    """Wrap the functions. Call it before libraries are imported, since some keep their own copy."""
    if _originals:
        return
    _replace(io, "open", _Open(io, "open"))
    _replace(builtins, "open", io.open)
    _replace(io, "FileIO", _FileIO)
    _replace(io, "open_code", _Wrapper(io, "open_code", ("path", READ)))
    _replace(os, "open", _OpenDescriptor(os, "open"))
    _replace(os, "system", _System(os, "system"))
    for name, parameters in _OS_FUNCTIONS.items():
        if hasattr(os, name):
            _replace(os, name, _Wrapper(os, name, *parameters))
    # A script whose answer is the input's size has used the input.
    _replace(os.path, "getsize", _Wrapper(os.path, "getsize", ("filename", READ)))
    if sys.platform == "win32":
        _wrap_windows_shortcuts()
    # Up to Python 3.10, pathlib keeps the functions that it found when it was imported.
    if accessor := getattr(sys.modules.get("pathlib"), "_NormalAccessor", None):
        for _, name, original in list(_originals):
            if vars(accessor).get(name) is original:
                _replace(accessor, name, io.open if original is _REAL_OPEN else getattr(os, name))


def uninstall() -> None:
    """Put back all that was wrapped, in a process that goes on to other work."""
    set_handler(None)
    while _originals:
        setattr(*_originals.pop())


def set_handler(handler: Handler | None) -> None:
    """Have `handler` see every call from now on. With None, the wrappers only pass calls on."""
    global _handler
    _handler = handler


def wrap_subprocess(module: ModuleType) -> None:
    """Have the handler see the commands that the `subprocess` module starts."""
    start = module.Popen.__init__

    def start_handled(self: object, args: Any, *more: Any, **options: Any) -> None:
        is_line = isinstance(args, (str, bytes, os.PathLike))
        if options.get("cwd"):
            options["cwd"] = _handled_path(options["cwd"], ENTER)
        words = _handled_command([args] if is_line else list(args), options.get("cwd"))
        start(self, words[0] if is_line else words, *more, **options)

    _replace(module.Popen, "__init__", start_handled)


def wrap_sqlite(module: ModuleType) -> None:
    """Have the handler see the databases that the `sqlite3` module opens in compiled code."""
    _replace(module, "connect", _Wrapper(module, "connect", ("database", READ | WRITE)))


def wrap_ctypes(module: ModuleType) -> None:
    """Have the handler see the libraries that the `ctypes` module loads by their paths."""
    load = module.CDLL.__init__

    def load_handled(self: object, name: Any, *more: Any, **options: Any) -> None:
        is_path = isinstance(name, (str, os.PathLike)) and os.path.dirname(name)
        load(self, _handled_path(name, READ) if is_path else name, *more, **options)

    _replace(module.CDLL, "__init__", load_handled)


@contextmanager
def unobserved() -> Iterator[None]:
    """Let this thread use files in the block without the handler seeing them."""
    thread = _thread.get_ident()
    was_unobserved = thread in _unobserved_threads
    _unobserved_threads.add(thread)
    try:
        yield
    finally:
        if not was_unobserved:
            _unobserved_threads.discard(thread)


class _Wrapper:
    """A file function whose first parameters are paths, each given with its name and access.

    It is an object and not a function, so that a class which keeps it does not bind it.
    """

    def __init__(self, module: ModuleType, name: str, *parameters: tuple[str, int]) -> None:
        self._function: Callable[..., Any] = getattr(module, name)
        self._import_name, self._parameters = f"{module.__name__}:{name}", parameters
        update_wrapper(self, self._function)

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        if _handler is None or any(options.get(name) is not None for name in _FOLDER_OPTIONS):
            return self._function(*args, **options)
        arguments = list(args)
        for position, (name, access) in enumerate(self._paths(args, options)):
            if position < len(arguments):
                arguments[position] = _handled_path(arguments[position], access)
            elif name in options:
                options[name] = _handled_path(options[name], access)
        try:
            return self._function(*arguments, **options)
        except OSError as error:
            # A swapped path may be on another disk, where a file cannot be renamed to.
            if error.errno != errno.EXDEV or tuple(arguments) == args:
                raise

        import shutil

        with unobserved():
            shutil.move(*arguments)
        return None

    def __reduce__(self) -> tuple[object, tuple[str]]:
        from pkgutil import resolve_name

        return resolve_name, (self._import_name,)

    def _paths(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[tuple[str, int], ...]:
        return self._parameters


class _Open(_Wrapper):
    def _paths(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[tuple[str, int], ...]:
        return (("file", _access_by_mode(args[1] if args[1:] else options.get("mode", "r"))),)


class _OpenDescriptor(_Wrapper):
    def _paths(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[tuple[str, int], ...]:
        flags = args[1] if args[1:] else options.get("flags", 0)
        access = 0 if flags & (os.O_WRONLY | os.O_TRUNC) else READ
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            only_appends = flags & os.O_APPEND and not flags & (os.O_TRUNC | os.O_RDWR)
            access |= APPEND if only_appends else WRITE
        return (("path", access),)


class _System(_Wrapper):
    def __call__(self, /, command: Any) -> Any:
        return self._function(*_handled_command([command]))


class _AnyFileIO(type):
    """The metaclass that keeps `isinstance(raw, io.FileIO)` true of what `open` makes."""

    def __instancecheck__(cls, instance: object) -> bool:
        if cls is _FileIO:
            return isinstance(instance, _REAL_FILE_IO)
        return super().__instancecheck__(instance)


class _FileIO(io.FileIO, metaclass=_AnyFileIO):  # type: ignore[metaclass]
    def __init__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> None:
        super().__init__(_handled_path(file, _access_by_mode(mode)), mode, *args, **options)


def _access_by_mode(mode: object) -> int:
    letters = str(mode)
    if "w" in letters or "x" in letters:
        return WRITE
    if "a" in letters:
        return READ | WRITE if "+" in letters else APPEND
    return READ | WRITE if "+" in letters else READ


def _handled_path(path: Any, access: int) -> Any:
    """Return the path that the handler wants a call to use. A descriptor stays as it is."""
    if _handler is None or not isinstance(path, (str, bytes, os.PathLike)):
        return path
    if _thread.get_ident() in _unobserved_threads:
        return path
    text = os.fsdecode(path)
    if text in ("", ":memory:") or "\0" in text:
        return path
    with unobserved():
        other = _handler.path(text, access)
    if other == text:
        return path
    return os.fsencode(other) if isinstance(path, bytes) else other


def _handled_command(words: list[Any], folder: Any = None) -> list[Any]:
    if _handler is None or not all(isinstance(each, (str, bytes, os.PathLike)) for each in words):
        return words
    if _thread.get_ident() in _unobserved_threads:
        return words
    texts = list(map(os.fsdecode, words))
    with unobserved():
        others = _handler.command(texts, os.fsdecode(folder or os.curdir))
    return words if others == texts else others


def _wrap_windows_shortcuts() -> None:
    """Wrap the functions that go straight to Windows from Python 3.12 on."""
    for name in ("exists", "lexists", "isfile", "isdir"):
        if isinstance(getattr(os.path, name), BuiltinFunctionType):
            _replace(os.path, name, _Wrapper(os.path, name, ("path", LOOK)))
    system = __import__("_winapi")
    if hasattr(system, "CopyFile2"):
        paths = ("existing_file_name", READ), ("new_file_name", WRITE)
        _replace(system, "CopyFile2", _Wrapper(system, "CopyFile2", *paths))


def _replace(owner: object, name: str, wrapper: object) -> None:
    _originals.append((owner, name, getattr(owner, name)))
    setattr(owner, name, wrapper)
