"""Wrapping Python's file functions, so that the tracker sees each path and may swap it.

An audit hook would need no wrappers. But it cannot swap a path, and Python calls it for every
`id()`, which makes `copy.deepcopy` nearly twice as slow and the timings false.
"""

from __future__ import annotations

import builtins
import errno
import io
import os
import sys
from _thread import get_ident
from collections.abc import Callable, Iterable, Iterator
from functools import partial, update_wrapper
from types import BuiltinFunctionType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from .overlay import APPEND, ENTER, LIST, LOOK, MOVE, READ, WRITE
from .tracking import FileTracker, unobserved, unobserved_threads

_Function = Callable[..., Any]
_ACCESS_BY_FUNCTION = {
    **dict.fromkeys(("access", "readlink", "statvfs", "getxattr", "listxattr"), LOOK),
    **dict.fromkeys(("mkdir", "mkfifo", "mknod", "setxattr", "removexattr", "utime"), APPEND),
    **dict.fromkeys(("chmod", "lchmod", "chown", "lchown", "chflags", "lchflags"), APPEND),
    **dict.fromkeys(("rmdir", "remove", "unlink", "truncate"), WRITE),
    "chdir": ENTER,
}
_STARTERS = ("execv", "execve", "spawnv", "spawnve", "posix_spawn", "posix_spawnp", "startfile")
# The endings of the files that a database may have beside the one that names it.
_DATABASE_ENDINGS = ("-wal", "-journal", ".db", ".dir", ".pag", ".dat", ".bak")
_SQLITE_OK, _SQLITE_DENY, _SQLITE_ATTACH = 0, 1, 24
_NO_ATTACHING = "In a copy, SQL may not name a file outside it. Use a relative path in quotes."
_SOURCES = ("_io", "posix", "nt", "genericpath", "_sqlite3")
"""The modules that the wrapped functions come from."""
_IMPORTERS = ("importlib", "_frozen_importlib_external")
_REAL_STAT = os.stat

_tracker: FileTracker | None = None
_originals: list[tuple[object, str, object]] = []
_open_paths: dict[int, str] = {}
"""The path of each descriptor that `os.open` gave, since other paths can be relative to one."""


def install() -> None:
    """Wrap the functions. Call it before libraries are imported, since some keep their own copy."""
    if _originals:
        return
    _wrap(io, "open", _open)
    replace(builtins, "open", io.open)
    replace(io, "FileIO", _FileIO)
    _wrap(io, "open_code", partial(_with_path, READ))
    handles: dict[str, _Function] = {
        **{name: partial(_with_path, access) for name, access in _ACCESS_BY_FUNCTION.items()},
        **dict.fromkeys(("rename", "replace"), _rename),
        **dict.fromkeys(("listdir", "scandir"), _list),
        **dict.fromkeys(("system", *_STARTERS), _start),
        "open": _open_descriptor,
        # A link must lead to the copy, or else a write would go through it to the real file.
        "link": partial(_with_paths, APPEND),
        "symlink": _symlink,
    }
    for name, handle in handles.items():
        _wrap(os, name, handle)
    for name in ("stat", "lstat"):
        _wrap_look(os, name)
    for name in ("exists", "isfile", "isdir"):
        _wrap_look(os.path, name)
    for name in ("lexists", "islink"):  # which go straight to Windows from Python 3.12 on
        if isinstance(getattr(os.path, name), BuiltinFunctionType):
            _wrap_look(os.path, name)
    # A script whose answer is the input's size has used the input.
    _wrap(os.path, "getsize", lambda getsize, filename: _with_path(READ, getsize, filename))
    if sys.platform == "win32":
        _wrap(__import__("_winapi"), "CopyFile2", partial(_with_paths, READ))
    # Up to Python 3.10, pathlib keeps the functions that it found when it was imported.
    if accessor := getattr(sys.modules.get("pathlib"), "_NormalAccessor", None):
        _wrap_kept_by(accessor, _wrappers_by_id())


def wrap_kept_functions(modules: Iterable[object]) -> list[object]:
    """Wrap the functions that modules took before `install`, and return those modules."""
    exempt = (*_SOURCES, *_IMPORTERS, __name__.partition(".")[0])
    wrappers, keepers = _wrappers_by_id(), []
    for module in modules:
        package = getattr(module, "__dict__", {}).get("__name__", "").partition(".")[0]
        if package not in exempt and _wrap_kept_by(module, wrappers):
            keepers.append(module)
    return keepers


def _wrappers_by_id() -> dict[int, object]:
    """Return each wrapper by the id of the function that it has replaced."""
    return {id(original): getattr(owner, name) for owner, name, original in _originals}


def _wrap_kept_by(keeper: object, wrappers: dict[int, object]) -> bool:
    """Wrap the original functions that a module or class holds, and return whether it held any."""
    names = getattr(keeper, "__dict__", {})
    kept = {name: wrappers[id(each)] for name, each in list(names.items()) if id(each) in wrappers}
    for name, wrapper in kept.items():
        replace(keeper, name, wrapper)
    return bool(kept)


def is_installed() -> bool:
    return bool(_originals)


def replace(owner: object, name: str, wrapper: object) -> None:
    """Set an attribute until `uninstall`."""
    _originals.append((owner, name, getattr(owner, name)))
    setattr(owner, name, wrapper)


def uninstall() -> None:
    """Put back all that was wrapped, in a process that goes on to other work."""
    set_tracker(None)
    while _originals:
        setattr(*_originals.pop())


def set_tracker(tracker: FileTracker | None) -> None:
    """Have `tracker` see every call from now on. With None, the wrappers only pass calls on."""
    global _tracker
    _tracker = tracker


def _wrap(module: ModuleType, name: str, handle: _Function) -> None:
    """Wrap a function, if this system has it."""
    if hasattr(module, name):
        replace(module, name, _Wrapper(module, name, handle))


class _Wrapper:
    """A stand-in for one of Python's file functions.

    While a tracker observes, a call becomes `handle(function, *args, **options)`.
    It is an object and not a function, so that a class which keeps it does not bind it.
    """

    def __init__(self, module: ModuleType, name: str, handle: _Function) -> None:
        function = getattr(module, name)
        update_wrapper(self, function)
        self._function, self._handle = function, handle
        self._import_name = f"{module.__name__}:{name}"

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        if _tracker is None or get_ident() in unobserved_threads:
            return self._function(*args, **options)
        return self._handle(self._function, *args, **options)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        from pkgutil import resolve_name

        return resolve_name, (self._import_name,)


def _with_path(access: int, function: _Function, path: Any, *args: Any, **options: Any) -> Any:
    return function(_handled_path(path, access, options.get("dir_fd")), *args, **options)


def _with_paths(
    access: int, function: _Function, src: Any, dst: Any, *args: Any, **options: Any
) -> Any:
    src = _handled_path(src, access, options.get("src_dir_fd"))
    return function(src, _handled_path(dst, WRITE, options.get("dst_dir_fd")), *args, **options)


def _rename(function: _Function, src: Any, dst: Any, **options: Any) -> None:
    try:
        _with_paths(WRITE | MOVE, function, src, dst, **options)
    except OSError as error:
        # A swapped path may be on another disk, where a file cannot be renamed to.
        places = error.filename, error.filename2
        if error.errno != errno.EXDEV or places == (os.fspath(src), os.fspath(dst)):
            raise

        import shutil

        with unobserved():
            shutil.move(*places)


def _symlink(function: _Function, src: Any, dst: Any, *args: Any, **options: Any) -> Any:
    folder, target = options.get("dir_fd"), src
    if os.path.isabs(src):
        target = _handled_path(src, APPEND)
    else:  # A relative link leads from its own folder, and so stays inside a copy as it is.
        _handled_path(os.path.join(os.path.dirname(dst), src), APPEND, folder)
    return function(target, _handled_path(dst, WRITE, folder), *args, **options)


def _open(function: _Function, file: Any, mode: Any = "r", *args: Any, **options: Any) -> Any:
    is_reading = mode in ("r", "rb") and isinstance(file, (str, os.PathLike))
    if not (is_reading and _tracker and os.fspath(file) in _tracker.known_reads):
        file = _handled_path(file, _access_by_mode(mode))
    return function(file, mode, *args, **options)


def _open_descriptor(function: _Function, path: Any, flags: int, *args: Any, **options: Any) -> Any:
    access = 0 if flags & (os.O_WRONLY | os.O_TRUNC) else READ
    if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
        only_appends = flags & os.O_APPEND and not flags & (os.O_TRUNC | os.O_RDWR)
        access |= APPEND if only_appends else WRITE
    descriptor = _with_path(access, function, path, flags, *args, **options)
    folder = _open_paths.get(options.get("dir_fd", -1), "")
    _open_paths[descriptor] = os.path.abspath(os.path.join(folder, os.fsdecode(path)))
    return descriptor


def _wrap_look(module: ModuleType, name: str) -> None:
    """Wrap a function such as `os.stat`, which is so quick that even a method's call would show."""
    function = getattr(module, name)
    if isinstance(function, FunctionType):  # It must not go through the wrapper of `os.stat` too.
        names = {**function.__globals__, "os": SimpleNamespace(stat=_REAL_STAT)}
        function = FunctionType(function.__code__, names)

    def look(path: Any, **options: Any) -> Any:
        tracker = _tracker
        if tracker is None or (unobserved_threads and get_ident() in unobserved_threads):
            return function(path, **options)
        if tracker.looks is None:
            return _with_path(LOOK, function, path, **options)
        text = path if path.__class__ is str or path.__class__ is int else os.fspath(path)
        if text.__class__ is not str or "dir_fd" in options or text.endswith(tracker.swapped_names):
            return _with_path(LOOK, function, path, **options)
        tracker.looks[text] = None
        return function(text, **options) if options else function(text)

    # Up to Python 3.10, pathlib keeps it in a class, which would bind a plain function.
    wrapper = update_wrapper(look if sys.version_info >= (3, 11) else partial(look), function)
    wrapper.__module__ = module.__name__  # where pickle finds it
    replace(module, name, wrapper)


def _list(function: _Function, path: Any = None) -> Any:
    """Call `os.listdir` or `os.scandir`."""
    given = os.curdir if path is None else path if isinstance(path, int) else os.fspath(path)
    folder = _open_paths.get(given) if isinstance(given, int) else given
    place = _handled_path(folder, LIST)
    with unobserved():
        is_named = folder and isinstance(folder, str)
        entries = _tracker.entries(str(folder)) if _tracker and is_named else None
    if entries is None:
        return function(path if place == folder else place)
    if function.__name__ == "listdir":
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


def _start(function: _Function, *args: Any, **options: Any) -> Any:
    """Call a function of `os` that starts a program, from a shell's line or a path and words."""
    if len(args) == 1:
        return function(*_handled_command(list(args)), **options)
    handled = (_handled_command(list(a)) if isinstance(a, (list, tuple)) else a for a in args)
    return function(*handled, **options)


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
    """Return the path that the tracker wants for a call. It may be relative to an open folder."""
    thread = get_ident()
    if _tracker is None or thread in unobserved_threads:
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
    unobserved_threads.add(thread)
    try:
        other = _tracker.path(text, access)
    finally:
        unobserved_threads.discard(thread)
    if other == text and folder is None:
        return path
    return os.fsencode(other) if isinstance(path, bytes) else other


def _handled_command(words: list[Any], folder: Any = None) -> list[Any]:
    if _tracker is None or not all(isinstance(each, (str, bytes, os.PathLike)) for each in words):
        return words
    if get_ident() in unobserved_threads:
        return words
    texts = list(map(os.fsdecode, words))
    with unobserved():
        others = _tracker.command(texts, os.fsdecode(folder or os.curdir))
    return words if others == texts else others


def _wrap_subprocess(module: ModuleType) -> None:
    start = module.Popen.__init__

    def start_handled(self: object, args: Any, *more: Any, **options: Any) -> None:
        is_line = isinstance(args, (str, bytes, os.PathLike))
        if options.get("cwd"):
            options["cwd"] = _handled_path(options["cwd"], ENTER)
        if _tracker and options.get("env") is not None:
            options["env"] = {**options["env"], **_tracker.variables}
        words = _handled_command([args] if is_line else list(args), options.get("cwd"))
        with unobserved():
            start(self, words[0] if is_line else words, *more, **options)

    replace(module.Popen, "__init__", start_handled)


def _wrap_ctypes(module: ModuleType) -> None:
    load = module.CDLL.__init__

    def load_handled(self: object, name: Any, *more: Any, **options: Any) -> None:
        is_path = isinstance(name, (str, os.PathLike)) and os.path.dirname(name)
        if _tracker:
            with unobserved():
                _tracker.compiled_code()
        load(self, _handled_path(name, READ) if is_path else name, *more, **options)

    replace(module.CDLL, "__init__", load_handled)


def _wrap_sqlite(module: Any) -> None:
    class Connection(module.Connection, metaclass=_LikeItsBase):  # type: ignore[misc]
        _is_wrapper = True

        def __init__(self, database: Any, *args: Any, **options: Any) -> None:
            super().__init__(_handled_sqlite_name(database), *args, **options)
            if _is_in_copy():
                self.set_authorizer(None)

        def set_authorizer(self, authorizer_callback: _Function | None) -> None:
            guard = partial(_authorize, authorizer_callback)
            super().set_authorizer(guard if _is_in_copy() else authorizer_callback)

    def connect(function: _Function, database: Any, *args: Any, **options: Any) -> Any:
        if _is_in_copy() and len(args) < 5:  # The fifth would be the factory.
            options.setdefault("factory", Connection)
        return function(_handled_sqlite_name(database), *args, **options)

    replace(module, "Connection", Connection)
    _wrap(module, "connect", connect)


def _is_in_copy() -> bool:
    return _tracker is not None and not _tracker.overlay.is_in_place


def _authorize(solutions_own: _Function | None, action: int, *details: Any) -> Any:
    """Refuse an ATTACH or VACUUM INTO that leads out of a copy: its path cannot be swapped."""
    if action == _SQLITE_ATTACH:
        name = details[0]  # which sqlite gives only if it is written out in the statement
        if name is not None and not isinstance(name, str):  # PyPy gives a pointer.
            name = sys.modules["_sqlite3"]._ffi.string(name).decode() if name else None
        if name is None or _handled_sqlite_name(name) != name:
            print(_NO_ATTACHING, file=sys.stderr)
            return _SQLITE_DENY
    return solutions_own(action, *details) if solutions_own else _SQLITE_OK


def _handled_sqlite_name(given: Any) -> str:
    name = os.fsdecode(given)
    if not name.startswith("file:"):
        return _handled_database(name)

    from urllib.parse import quote, unquote, urlsplit

    uri = urlsplit(name)
    path = unquote(uri.path)
    path = path[1:] if sys.platform == "win32" and path[2:3] == ":" else path
    if "mode=memory" not in uri.query and (place := _handled_database(path)) != path:
        return f"file:{quote(place.replace(os.sep, '/'), '/:')}?{uri.query}"
    return name


def _open_dbm(function: _Function, file: Any, *args: Any, **options: Any) -> Any:
    return function(_handled_database(os.fsdecode(file)), *args, **options)


def _handled_database(path: str) -> str:
    if path in ("", ":memory:"):
        return path
    for ending in _DATABASE_ENDINGS:
        _handled_path(path + ending, READ | WRITE)
    return str(_handled_path(path, READ | WRITE))


MODULE_WRAPPERS: dict[str, Callable[[ModuleType], None]] = {
    "subprocess": _wrap_subprocess,
    "ctypes": _wrap_ctypes,
    **dict.fromkeys(("sqlite3", "sqlite3.dbapi2"), _wrap_sqlite),
    **dict.fromkeys(("dbm.gnu", "dbm.ndbm", "dbm.dumb"), lambda dbm: _wrap(dbm, "open", _open_dbm)),
}
"""The modules that reach files by compiled code or very late, each with its wrapping function."""
