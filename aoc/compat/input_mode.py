"""How a solution takes its input, judged by what its source does with it."""

import ast
import re
import sys
from collections.abc import Callable, Iterator

from aoc.compat.syntax import Function, Source, last_name, parameters

PART_PARAMETERS = ("part", "part2")
"""Those by which one function is told which part to solve."""
_OPENERS = ("open", "loadtxt", "genfromtxt", "fromfile", "memmap", "read_csv", "FileInput")
_FILE_READER = re.compile(r"(?:read|load|get)_?(?:file|input|lines|data)|(?:read|input)$", re.I)
_PATH_NAME = re.compile(r"path|file_?name|^f_?name$|^fn$|^(?:in|input_?|data_?)?file$", re.I)
_LINES_NAME = re.compile(r"lines|rows|list|^grid$", re.I)
_TEXT_NAME = re.compile(r"text|txt|raw|string|str$|^s$|content", re.I)
_WAY_BY_METHOD = {
    **dict.fromkeys(("read_text", "read_bytes", "open"), "path"),
    **dict.fromkeys(("read", "readline", "readlines"), "stream"),
    **dict.fromkeys(("split", "splitlines", "strip", "rstrip", "replace", "partition"), "text"),
}
_COMPUTING_PACKAGES = {"numpy", "scipy", "sympy", "networkx", "z3", "tqdm", "more_itertools"}
_MAX_CALLS_FOLLOWED = 3
_Test = Callable[[ast.AST], bool]


def script_input_mode(source: Source) -> tuple[str, tuple[str, ...]]:
    """A script's `input_as` and `arguments`."""
    if _way_by_use(source, source.nodes, _is_first_argument) == "path" or _declares_file(source):
        return "argument", ("{input}",)
    calls = [node for node in source.nodes if isinstance(node, ast.Call)]
    if any(last_name(node) == "stdin" for node in source.nodes) or any(map(_opens_stdin, calls)):
        return "stdin", ()
    names = {last_name(node) for node in source.nodes}
    if names & {*_OPENERS, "read_text", "read_bytes", "fileinput", "subprocess", "popen"}:
        return "file", ()
    is_builtin = "input" not in source.functions and "input" not in source.imported
    if is_builtin and any(isinstance(c.func, ast.Name) and c.func.id == "input" for c in calls):
        return "stdin", ()
    if source.packages - set(sys.stdlib_module_names) - _COMPUTING_PACKAGES or "argv" in names:
        return "file", ()  # a helper may open it
    return "inline", ()


def function_input_mode(source: Source, function: Function, default: str = "text") -> str:
    """The `input_as` of the first function to be called, or `default` if nothing shows it.

    It is empty if the function wants data that was parsed somewhere else, such as a `list[int]`.
    """
    taken = [each for each in parameters(function) if each.arg not in PART_PARAMETERS]
    if not taken:
        return script_input_mode(source)[0].replace("argument", "file")
    name = taken[0].arg
    annotation = ast.unparse(taken[0].annotation) if taken[0].annotation else ""
    if re.match(r"(?:\w+\.)?(?:list|sequence|iterable|iterator|tuple)\b", annotation, re.I):
        holds_lines = re.fullmatch(r"[\w.]+(?:\[str(?:, \.\.\.)?\])?", annotation)
        return "lines" if holds_lines else ""
    if re.match(r"(?:\w+\.)?(?:dict|set|int|ndarray)\b", annotation, re.I):
        return ""
    nodes = list(ast.walk(function))
    if way := _way_by_use(source, nodes, _is_named(name)):
        return way
    if "IO" in annotation:
        return "stream"
    if "Path" in annotation or _PATH_NAME.search(name):
        return "path"
    if annotation == "str" or _TEXT_NAME.search(name):
        return "text"
    return "lines" if _LINES_NAME.search(name) or _is_used_as_lines(nodes, name) else default


def _way_by_use(source: Source, nodes: list[ast.AST], test: _Test, depth: int = 0) -> str | None:
    """Whether the value that passes `test` is used as a `path`, a `stream` or `text`."""
    holds = _with_aliases(nodes, test)
    ways = {
        way
        for node in nodes
        if isinstance(node, ast.Call)
        for way in _ways_in_call(source, node, holds, depth)
    }
    return next((way for way in ("path", "stream", "text", "lines") if way in ways), None)


def _ways_in_call(source: Source, call: ast.Call, holds: _Test, depth: int) -> Iterator[str | None]:
    name = last_name(call.func)
    if isinstance(call.func, ast.Attribute) and holds(call.func.value):
        yield _WAY_BY_METHOD.get(name)
    for place, argument in enumerate(call.args):
        if not holds(argument):
            continue
        function = source.called(call)
        if function and depth < _MAX_CALLS_FOLLOWED and place < len(parameters(function)):
            inner, nodes = parameters(function)[place].arg, list(ast.walk(function))
            way = _way_by_use(source, nodes, _is_named(inner), depth + 1)
            yield way or ("lines" if _is_used_as_lines(nodes, inner) else None)
        elif name in ("findall", "finditer"):
            yield "text"
        elif name in _OPENERS or _FILE_READER.match(name):
            yield "path"


def _with_aliases(nodes: list[ast.AST], test: _Test) -> _Test:
    """A test that also passes the variables that the value is put in."""
    aliases: set[str] = set()

    def holds(node: ast.AST) -> bool:
        if isinstance(node, ast.IfExp):
            return holds(node.body) or holds(node.orelse)
        if isinstance(node, ast.BoolOp):
            return any(map(holds, node.values))
        if isinstance(node, ast.Call) and last_name(node.func) in ("Path", "str", "abspath"):
            return len(node.args) == 1 and holds(node.args[0])
        return test(node) or last_name(node) in aliases

    for node in nodes:
        if isinstance(node, ast.Assign) and holds(node.value):
            aliases.add(last_name(node.targets[0]))
        if isinstance(node, ast.AnnAssign) and node.value and holds(node.value):
            aliases.add(last_name(node.target))
        if isinstance(node, ast.For) and _is_first_argument(node.iter) and test(node.iter):
            aliases.add(last_name(node.target))
        aliases.discard("")
    return holds


def _is_used_as_lines(nodes: list[ast.AST], name: str) -> bool:
    """Whether its items are treated as longer than a character: split, indexed or looped over."""
    items = set()
    for node in nodes:
        if isinstance(node, ast.For | ast.comprehension):
            looped, item = node.iter, node.target
            if isinstance(looped, ast.Call) and last_name(looped.func) == "enumerate":
                looped = looped.args[0] if looped.args else looped
                item = item.elts[-1] if isinstance(item, ast.Tuple) else item
            if last_name(looped) == name:
                items.add(last_name(item))

    def is_item(node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
            return last_name(node.value) == name
        return isinstance(node, ast.Name) and node.id in items

    return bool(items & {"line", "row", "ln"}) or any(
        (isinstance(node, ast.Subscript) and is_item(node.value))
        or (isinstance(node, ast.Attribute) and node.attr in _WAY_BY_METHOD and is_item(node.value))
        or (isinstance(node, ast.For | ast.comprehension) and is_item(node.iter))
        for node in nodes
    )


def _is_named(name: str) -> _Test:
    return lambda node: isinstance(node, ast.Name) and node.id == name


def _is_first_argument(node: ast.AST) -> bool:
    is_argv = isinstance(node, ast.Subscript) and last_name(node.value) == "argv"
    return is_argv and ast.unparse(node).endswith(("[1]", "[-1]", "[1:]"))


def _opens_stdin(call: ast.Call) -> bool:
    if last_name(call.func) == "input" and ast.unparse(call.func) == "fileinput.input":
        return not call.args and not any(each.arg == "files" for each in call.keywords)
    first = call.args[0] if call.args and last_name(call.func) == "open" else None
    return isinstance(first, ast.Constant) and first.value in (0, "/dev/stdin")


def _declares_file(source: Source) -> bool:
    """Whether its only positional argument for argparse is a file."""
    declared = [
        node.args[0].value
        for node in source.nodes
        if isinstance(node, ast.Call) and last_name(node.func) == "add_argument"
        if node.args and isinstance(node.args[0], ast.Constant)
    ]
    positional = [name for name in declared if isinstance(name, str) and name[:1] != "-"]
    return len(positional) == 1 and bool(re.search("file|path|input", positional[0], re.I))
