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
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, update_wrapper
from types import BuiltinFunctionType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

LOOK, LIST, READ, APPEND, WRITE, ENTER, MOVE = 1, 2, 4, 8, 16, 32, 64
"""The kinds of access: flags for what a call does with a path.

LOOK asks about it, LIST reads a folder, and ENTER makes it the current one. APPEND adds to what is
there, WRITE may lose some of it, and MOVE takes it elsewhere with all that it holds.
"""
_OS_FUNCTIONS = {
    **dict.fromkeys(("access", "readlink", "statvfs", "getxattr", "listxattr"), (("path", LOOK),)),
    "chdir": (("path", ENTER),),
    **dict.fromkeys(("mkdir", "mkfifo", "mknod", "setxattr", "removexattr"), (("path", APPEND),)),
    **dict.fromkeys(("utime", "chmod", "lchmod", "chown", "lchown"), (("path", APPEND),)),
    **dict.fromkeys(("chflags", "lchflags"), (("path", APPEND),)),
    **dict.fromkeys(("rmdir", "remove", "unlink", "truncate"), (("path", WRITE),)),
    **dict.fromkeys(("rename", "replace"), (("src", WRITE | MOVE), ("dst", WRITE))),
    # A link must lead to the copy, or else a write would go through it to the real file.
    **dict.fromkeys(("link", "symlink"), (("src", APPEND), ("dst", WRITE))),
}
_STARTERS = ("execv", "execve", "spawnv", "spawnve", "posix_spawn", "posix_spawnp", "startfile")
# The endings of the files that a database may have beside the one that names it.
_DATABASE_ENDINGS = ("-wal", "-journal", ".db", ".dir", ".pag", ".dat", ".bak")
_SOURCES = (
    "_io",
    "posix",
    "nt",
    "genericpath",
    "_sqlite3",
    "importlib",
    "_frozen_importlib_external",
)
"""The modules that the wrapped functions come from, or that Python's imports rest on."""
_REAL_OPEN, _REAL_STAT = io.open, os.stat

_handler: Handler | None = None
_unobserved_threads: set[int] = set()
_originals: list[tuple[object, str, object]] = []
_open_paths: dict[int, str] = {}
"""The path of each descriptor that `os.open` gave, since other paths can be relative to one."""


class Handler:
    """The receiver of the paths and commands that a solution uses."""

    looks: dict[str, None] | None = None
    """The dict in which a LOOK may just leave its path, with no call of `path`. That is quicker."""
    swapped_names: tuple[str, ...] = ()
    """The endings of the paths that need that call all the same."""
    known_reads: Container[object] = ()
    """The paths whose reading is of no more interest."""

    def path(self, path: str, access: int) -> str:
        """Return the path that a call with this access is to use."""
        raise NotImplementedError

    def entries(self, path: str) -> list[os.DirEntry[str]] | None:
        """Return what a folder holds, or None if a plain listing of it is right."""
        raise NotImplementedError

    def command(self, words: list[str], folder: str) -> list[str]:
        """Return the words to start a program with, in `folder`. A shell's line is one word."""
        raise NotImplementedError

    def variables(self) -> dict[str, str]:
        """Return the variables that every program is to get, whichever it is started with."""
        raise NotImplementedError

    def compiled_code(self) -> None:
        """Note that compiled code is loaded, whose use of files cannot be seen."""
        raise NotImplementedError


def install() -> None:
    """Wrap the functions. Call it before libraries are imported, since some keep their own copy."""
    if _originals:
        return
    replace(io, "open", _Open(io, "open"))
    replace(builtins, "open", io.open)
    replace(io, "FileIO", _FileIO)
    replace(io, "open_code", _Wrapper(io, "open_code", ("path", READ)))
    wrappers: dict[str, type[_Wrapper]] = {
        **dict.fromkeys(_OS_FUNCTIONS, _Wrapper),
        **dict.fromkeys(("listdir", "scandir"), _List),
        **dict.fromkeys(("system", *_STARTERS), _Start),
        "open": _OpenDescriptor,
        "symlink": _Symlink,
    }
    for name, wrapper in wrappers.items():
        if hasattr(os, name):
            replace(os, name, wrapper(os, name, *_OS_FUNCTIONS.get(name, ())))
    for name in ("stat", "lstat"):
        replace(os, name, _quick_look(os, name))
    for name in ("exists", "isfile", "isdir"):
        replace(os.path, name, _quick_look(os.path, name))
    # A script whose answer is the input's size has used the input.
    replace(os.path, "getsize", _Wrapper(os.path, "getsize", ("filename", READ)))
    if sys.platform == "win32":
        _wrap_windows_shortcuts()
    # Up to Python 3.10, pathlib keeps the functions that it found when it was imported.
    if accessor := getattr(sys.modules.get("pathlib"), "_NormalAccessor", None):
        for _, name, original in list(_originals):
            if vars(accessor).get(name) is original:
                replace(accessor, name, io.open if original is _REAL_OPEN else getattr(os, name))


def wrap_kept_functions(modules: Iterable[object]) -> list[object]:
    """Wrap the functions that modules took before `install`, and return those modules."""
    wrappers = {id(original): getattr(owner, name) for owner, name, original in _originals}
    keepers = []
    for module in modules:
        names = getattr(module, "__dict__", {})
        is_source = names.get("__name__", "").partition(".")[0] in (
            *_SOURCES,
            __name__.split(".")[0],
        )
        kept = [name for name, value in list(names.items()) if id(value) in wrappers]
        for name in () if is_source else kept:
            replace(module, name, wrappers[id(names[name])])
        keepers += [module] if kept and not is_source else []
    return keepers


def is_installed() -> bool:
    return bool(_originals)


def replace(owner: object, name: str, wrapper: object) -> None:
    """Set an attribute until `uninstall`."""
    _originals.append((owner, name, getattr(owner, name)))
    setattr(owner, name, wrapper)


def uninstall() -> None:
    """Put back all that was wrapped, in a process that goes on to other work."""
    set_handler(None)
    while _originals:
        setattr(*_originals.pop())


def set_handler(handler: Handler | None) -> None:
    """Have `handler` see every call from now on. With None, the wrappers only pass calls on."""
    global _handler
    _handler = handler


def _wrap_subprocess(module: ModuleType) -> None:
    start = module.Popen.__init__

    def start_handled(self: object, args: Any, *more: Any, **options: Any) -> None:
        is_line = isinstance(args, (str, bytes, os.PathLike))
        if options.get("cwd"):
            options["cwd"] = _handled_path(options["cwd"], ENTER)
        if _handler and options.get("env") is not None:
            options["env"] = {**options["env"], **_handler.variables()}
        words = _handled_command([args] if is_line else list(args), options.get("cwd"))
        with unobserved():
            start(self, words[0] if is_line else words, *more, **options)

    replace(module.Popen, "__init__", start_handled)


def _wrap_database(module: ModuleType) -> None:
    name = "connect" if hasattr(module, "connect") else "open"
    replace(module, name, _Database(module, name))
    if hasattr(module, "Connection"):
        replace(module, "Connection", _wrapped_connection(module.Connection))


def _wrapped_connection(usual: type) -> type:
    class Connection(usual, metaclass=_LikeItsBase):  # type: ignore[misc]
        _is_wrapper = True

        def __init__(self, database: Any, *args: Any, **options: Any) -> None:
            super().__init__(_handled_database(database), *args, **options)

    return Connection


def _wrap_ctypes(module: ModuleType) -> None:
    load = module.CDLL.__init__

    def load_handled(self: object, name: Any, *more: Any, **options: Any) -> None:
        is_path = isinstance(name, (str, os.PathLike)) and os.path.dirname(name)
        if _handler:
            with unobserved():
                _handler.compiled_code()
        load(self, _handled_path(name, READ) if is_path else name, *more, **options)

    replace(module.CDLL, "__init__", load_handled)


MODULE_WRAPPERS = {
    "subprocess": _wrap_subprocess,
    "ctypes": _wrap_ctypes,
    **dict.fromkeys(
        ("sqlite3", "sqlite3.dbapi2", "dbm.gnu", "dbm.ndbm", "dbm.dumb"), _wrap_database
    ),
}
"""The modules that reach files by compiled code or very late, each with its wrapping function."""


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
        if _handler is None or _thread.get_ident() in _unobserved_threads:
            return self._function(*args, **options)
        arguments = list(args)
        for position, (name, access) in enumerate(self._paths(args, options)):
            folder = options.get(f"{name}_dir_fd", options.get("dir_fd")) if options else None
            if position < len(arguments):
                arguments[position] = _handled_path(arguments[position], access, folder)
            elif name in options:
                options[name] = _handled_path(options[name], access, folder)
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
    def __call__(self, /, *args: Any, **options: Any) -> Any:
        if _handler and args and _handler.known_reads and isinstance(args[0], (str, os.PathLike)):
            mode = args[1] if args[1:] else options.get("mode", "r")
            if mode in ("r", "rb") and os.fspath(args[0]) in _handler.known_reads:
                return self._function(*args, **options)
        return super().__call__(*args, **options)

    def _paths(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[tuple[str, int], ...]:
        return (("file", _access_by_mode(args[1] if args[1:] else options.get("mode", "r"))),)


class _Symlink(_Wrapper):
    def __call__(self, /, src: Any, dst: Any, *args: Any, **options: Any) -> Any:
        if _handler is None or os.path.isabs(src):
            return super().__call__(src, dst, *args, **options)
        # A relative link leads from its own folder, and so stays inside a copy.
        folder = options.get("dir_fd")
        _handled_path(os.path.join(os.path.dirname(dst), src), APPEND, folder)
        return self._function(src, _handled_path(dst, WRITE, folder), *args, **options)


class _OpenDescriptor(_Wrapper):
    def __call__(self, /, path: Any, flags: int, *args: Any, **options: Any) -> Any:
        descriptor = super().__call__(path, flags, *args, **options)
        if _handler is not None:
            folder = _open_paths.get(options.get("dir_fd", -1), "")
            _open_paths[descriptor] = os.path.abspath(os.path.join(folder, os.fsdecode(path)))
        return descriptor

    def _paths(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[tuple[str, int], ...]:
        flags = args[1]
        access = 0 if flags & (os.O_WRONLY | os.O_TRUNC) else READ
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            only_appends = flags & os.O_APPEND and not flags & (os.O_TRUNC | os.O_RDWR)
            access |= APPEND if only_appends else WRITE
        return (("path", access),)


def _quick_look(module: ModuleType, name: str) -> Callable[..., Any]:
    """Wrap a function such as `os.stat`, which is so quick that even a method's call would show."""
    function = getattr(module, name)
    if isinstance(function, FunctionType):  # It must not go through the wrapper of `os.stat` too.
        names = {**function.__globals__, "os": SimpleNamespace(stat=_REAL_STAT)}
        replace(module, name, function := FunctionType(function.__code__, names))
    slowly = _Wrapper(module, name, ("path", LOOK))

    def look(path: Any, **options: Any) -> Any:
        handler = _handler
        if handler is None or (_unobserved_threads and _thread.get_ident() in _unobserved_threads):
            return function(path, **options)
        if handler.looks is None:
            return slowly(path, **options)
        text = path if path.__class__ is str or path.__class__ is int else os.fspath(path)
        if text.__class__ is not str or "dir_fd" in options or text.endswith(handler.swapped_names):
            return slowly(path, **options)
        handler.looks[text] = None
        return function(text, **options) if options else function(text)

    # Up to Python 3.10, pathlib keeps it in a class, which would bind a plain function.
    wrapper = update_wrapper(look if sys.version_info >= (3, 11) else partial(look), function)
    wrapper.__module__ = module.__name__  # where pickle finds it
    return wrapper


class _List(_Wrapper):
    """`os.listdir` or `os.scandir`."""

    def __call__(self, /, path: Any = None) -> Any:
        if _handler is None or _thread.get_ident() in _unobserved_threads:
            return self._function(path)
        given = os.curdir if path is None else path if isinstance(path, int) else os.fspath(path)
        folder = _open_paths.get(given) if isinstance(given, int) else given
        place = _handled_path(folder, LIST)
        with unobserved():
            entries = _handler.entries(folder) if folder and isinstance(folder, str) else None
        if entries is None:
            return self._function(path if place == folder else place)
        if self._function.__name__ == "listdir":
            return [entry.name for entry in entries]
        prefix = given if isinstance(given, str) else ""
        return _Scan(_Entry(entry, os.path.join(prefix, entry.name)) for entry in entries)


class _Entry:
    """An entry of a folder, under the path by which the solution knows it."""

    def __init__(self, entry: os.DirEntry[str], path: str) -> None:
        self._entry, self.path = entry, path

    def __getattr__(self, name: str) -> Any:
        return getattr(self._entry, name)

    def __fspath__(self) -> str:
        return self.path


class _Scan:
    """Entries in the form in which `os.scandir` gives them."""

    def __init__(self, entries: Iterator[_Entry]) -> None:
        self._entries = entries

    def __iter__(self) -> _Scan:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def close(self, *_: object) -> None:
        self._entries = iter(())

    __enter__, __exit__ = __iter__, close


class _Start(_Wrapper):
    """A function of `os` that starts a program, from a shell's line or a path and its words."""

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        if len(args) == 1:
            return self._function(*_handled_command(list(args)), **options)
        handled = (_handled_command(list(a)) if isinstance(a, (list, tuple)) else a for a in args)
        return self._function(*handled, **options)


class _Database(_Wrapper):
    """A function that opens a database in compiled code, by its path or by sqlite's URI."""

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        given, *rest = args or [options.pop("database" if "database" in options else "file")]
        return self._function(_handled_database(given), *rest, **options)


def _handled_database(given: Any) -> str:
    name = os.fsdecode(given)
    if not name.startswith("file:"):
        return _handled_database_path(name)

    from urllib.parse import quote, unquote, urlsplit

    uri = urlsplit(name)
    path = unquote(uri.path)
    path = path[1:] if sys.platform == "win32" and path[2:3] == ":" else path
    if "mode=memory" not in uri.query and (place := _handled_database_path(path)) != path:
        return f"file:{quote(place.replace(os.sep, '/'), '/:')}?{uri.query}"
    return name


def _handled_database_path(path: str) -> str:
    if path in ("", ":memory:"):
        return path
    for ending in _DATABASE_ENDINGS:
        _handled_path(path + ending, READ | WRITE)
    return str(_handled_path(path, READ | WRITE))


class _LikeItsBase(type):
    """The metaclass of a wrapping class. It keeps `isinstance(raw, io.FileIO)` true of any."""

    def __instancecheck__(cls, instance: object) -> bool:
        if "_is_wrapper" in vars(cls):
            return isinstance(instance, cls.__mro__[1])
        return super().__instancecheck__(instance)


class _FileIO(io.FileIO, metaclass=_LikeItsBase):  # type: ignore[metaclass]
    _is_wrapper = True

    def __init__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> None:
        super().__init__(_handled_path(file, _access_by_mode(mode)), mode, *args, **options)


def _access_by_mode(mode: object) -> int:
    letters = str(mode)
    if "w" in letters or "x" in letters:
        return WRITE
    if "a" in letters:
        return READ | WRITE if "+" in letters else APPEND
    return READ | WRITE if "+" in letters else READ


def _handled_path(path: Any, access: int, folder: int | None = None) -> Any:
    """Return the path that the handler wants for a call. It may be relative to an open folder."""
    thread = _thread.get_ident()
    if _handler is None or thread in _unobserved_threads:
        return path
    if not isinstance(path, (str, bytes, os.PathLike)):  # A descriptor stays as it is.
        return path
    text = os.fsdecode(path)
    if not text or "\0" in text:
        return path
    if folder is not None:
        if folder not in _open_paths:
            return path
        text = os.path.join(_open_paths[folder], text)
    _unobserved_threads.add(thread)
    try:
        other = _handler.path(text, access)
    finally:
        _unobserved_threads.discard(thread)
    if other == text and folder is None:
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
    for name in ("lexists", "islink"):
        if isinstance(getattr(os.path, name), BuiltinFunctionType):
            replace(os.path, name, _quick_look(os.path, name))
    system = __import__("_winapi")
    if hasattr(system, "CopyFile2"):
        paths = ("existing_file_name", READ), ("new_file_name", WRITE)
        replace(system, "CopyFile2", _Wrapper(system, "CopyFile2", *paths))
