"""Questions about a solution's syntax tree: what it defines, and how it takes its input."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from aoc.compat.parsing import syntax_tree

Function = ast.FunctionDef | ast.Lambda
PART_PARAMETERS = ("part", "part2")
"""The names of parameters that tell one function which part to solve."""
_OPENERS = ("open", "loadtxt", "genfromtxt", "fromfile", "memmap", "read_csv", "FileInput")
_FILE_READER = re.compile(r"(?:read|load|get)_?(?:file|input|lines|data)|(?:read|input)$", re.I)
_PATH_NAME = re.compile(r"path|file_?name|^f_?name$|^fn$|^(?:in|input_?|data_?)?file$", re.I)
_LINES_NAME = re.compile(r"lines|rows|list|^grid$", re.I)
_TEXT_NAME = re.compile(r"text|txt|raw|string|str$|^s$|content", re.I)
_MODE_BY_METHOD = {
    **dict.fromkeys(("read_text", "read_bytes", "open"), "path"),
    **dict.fromkeys(("read", "readline", "readlines"), "stream"),
    **dict.fromkeys(("split", "splitlines", "strip", "rstrip", "replace", "partition"), "text"),
}
_COMPUTING_PACKAGES = {"numpy", "scipy", "sympy", "networkx", "z3", "tqdm", "more_itertools"}
_MAX_CALLS_FOLLOWED = 3
_Test = Callable[[ast.AST], bool]


class Source:
    """A parsed Python file, with what it defines and imports. None of it is run."""

    def __init__(self, path: Path, tree: ast.Module, python: str = sys.executable) -> None:
        self.path, self.tree, self._python = path, tree, python
        self.nodes = list(ast.walk(tree))
        self.functions = functions_in(tree.body)
        self.classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self.methods = functions_in([node for each in self.classes.values() for node in each.body])
        self.calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        self.imported: dict[str, str] = {}
        """The full dotted name of each name that is imported."""
        for node in self.nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.imported[alias.asname or alias.name.partition(".")[0]] = alias.name
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                for alias in node.names:
                    name = f"*{module}" if alias.name == "*" else alias.asname or alias.name
                    self.imported[name] = f"{module}.{alias.name}"

    @property
    def packages(self) -> set[str]:
        """The top-level packages that the file imports. A relative import gives an empty name."""
        return {name.partition(".")[0] for name in self.imported.values()}

    def called(self, call: ast.Call) -> Function | None:
        """Return the function, method or constructor of this file that `call` calls."""
        name = last_name(call.func)
        if isinstance(call.func, ast.Attribute):
            return self.methods.get(name)
        if name in self.classes:
            return functions_in(self.classes[name].body).get("__init__")
        return self.functions.get(name)

    def methods_of(self, class_name: str) -> dict[str, Function]:
        """Return the methods of a class that is in this file, or imported from one beside it."""
        owner = self.classes.get(class_name)
        if owner is None and class_name in self.imported:
            module = self.imported[class_name].split(".")[-2:][0]
            beside = read_source(self.path.with_name(f"{module}.py"), self._python)
            owner = beside.classes.get(class_name) if beside else None
        return functions_in(owner.body) if owner else {}

    def reached_from(self, roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
        """Yield the nodes of `roots` and of all that they mention in this file, except tests."""
        waiting, seen = list(roots), set()
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.Assert):
                continue
            yield node
            waiting += ast.iter_child_nodes(node)
            if isinstance(node, ast.Name) and node.id not in seen and not is_test_name(node.id):
                seen.add(node.id)
                if target := self.functions.get(node.id) or self.classes.get(node.id):
                    waiting.append(target)


def read_source(path: Path, python: str) -> Source | None:
    """Parse a file as the solution's `python` does. Return None if that cannot be done."""
    tree = syntax_tree(path, python)
    return Source(path, tree, python) if tree else None


def script_input_mode(source: Source) -> str:
    """Return the input mode of a script, as a value of the setting `input_as`."""
    if _mode_by_use(source, source.nodes, _is_first_argument) == "path" or _declares_file(source):
        return "argument"
    names = {last_name(node) for node in source.nodes}
    if "stdin" in names or any(map(_opens_stdin, source.calls)):
        return "stdin"
    if names & {*_OPENERS, "read_text", "read_bytes", "fileinput", "subprocess", "popen"}:
        return "file"
    is_builtin = "input" not in source.functions and "input" not in source.imported
    if is_builtin and any(_is_named("input")(call.func) for call in source.calls):
        return "stdin"
    if source.packages - set(sys.stdlib_module_names) - _COMPUTING_PACKAGES or "argv" in names:
        return "file"  # a helper may open it
    return "inline"


def function_input_mode(source: Source, function: Function, default: str = "text") -> str:
    """Return the input mode of the first function to be called, or `default` if nothing shows it.

    The mode is empty if the function wants data that was parsed elsewhere, such as a `list[int]`.
    """
    taken = [each for each in parameters(function) if each.arg not in PART_PARAMETERS]
    if not taken:
        return script_input_mode(source).replace("argument", "file")
    name = taken[0].arg
    annotation = ast.unparse(taken[0].annotation) if taken[0].annotation else ""
    if re.match(r"(?:\w+\.)?(?:list|sequence|iterable|iterator|tuple)\b", annotation, re.I):
        holds_lines = re.fullmatch(r"[\w.]+(?:\[str(?:, \.\.\.)?\])?", annotation)
        return "lines" if holds_lines else ""
    if re.match(r"(?:\w+\.)?(?:dict|set|int|ndarray)\b", annotation, re.I):
        return ""
    nodes = list(ast.walk(function))
    if mode := _mode_by_use(source, nodes, _is_named(name)):
        return mode
    if "IO" in annotation:
        return "stream"
    if "Path" in annotation or _PATH_NAME.search(name):
        return "path"
    if annotation == "str" or _TEXT_NAME.search(name):
        return "text"
    return "lines" if _LINES_NAME.search(name) or _is_used_as_lines(nodes, name) else default


def functions_in(body: list[ast.stmt]) -> dict[str, Function]:
    """Return the functions and named lambdas that these statements define, by name."""
    functions: dict[str, Function] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = node
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            functions[last_name(node.targets[0])] = node.value
    return functions


def last_name(node: ast.AST | None) -> str:
    """Return `c` for `a.b.c` or `c`, and an empty string for any other expression."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def called_name(node: ast.AST) -> str:
    """Return `c` for `a.b.c()` or `c()`, and an empty string for any other expression."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def parameters(function: Function) -> list[ast.arg]:
    """Return the function's positional parameters, without `self` or `cls`."""
    listed = [*function.args.posonlyargs, *function.args.args]
    return listed[1:] if listed and listed[0].arg in ("self", "cls") else listed


def results_of(function: Function) -> list[ast.expr]:
    """Return the expressions that the function returns or yields, ignoring nested functions."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    results: list[ast.expr] = []
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value:
            results.append(node.value)
        if not isinstance(node, Function):
            waiting += ast.iter_child_nodes(node)
    return results


def is_test_name(name: str) -> bool:
    return not {"test", "tests", "testmod", "examples"}.isdisjoint(name.lower().split("_"))


def _mode_by_use(source: Source, nodes: list[ast.AST], test: _Test, depth: int = 0) -> str | None:
    """Return the input mode shown by what `nodes` do with the value that passes `test`."""
    holds = _with_aliases(nodes, test)
    calls = (node for node in nodes if isinstance(node, ast.Call))
    modes = {mode for call in calls for mode in _modes_in(source, call, holds, depth)}
    return next((mode for mode in ("path", "stream", "text", "lines") if mode in modes), None)


def _modes_in(source: Source, call: ast.Call, holds: _Test, depth: int) -> Iterator[str | None]:
    name = last_name(call.func)
    if isinstance(call.func, ast.Attribute) and holds(call.func.value):
        yield _MODE_BY_METHOD.get(name)
    for place, argument in enumerate(call.args):
        if not holds(argument):
            continue
        function = source.called(call)
        if function and depth < _MAX_CALLS_FOLLOWED and place < len(parameters(function)):
            inner, nodes = parameters(function)[place].arg, list(ast.walk(function))
            mode = _mode_by_use(source, nodes, _is_named(inner), depth + 1)
            yield mode or ("lines" if _is_used_as_lines(nodes, inner) else None)
        elif name in ("findall", "finditer"):
            yield "text"
        elif name in _OPENERS or _FILE_READER.match(name):
            yield "path"


def _with_aliases(nodes: list[ast.AST], test: _Test) -> _Test:
    """Return a test that also passes the variables that the value is assigned to."""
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
    """Return whether the variable's items are split, indexed or looped over, as no character is."""
    items = set()
    loops = [node for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    for loop in loops:
        looped, item = loop.iter, loop.target
        if isinstance(looped, ast.Call) and called_name(looped) == "enumerate":
            looped = looped.args[0] if looped.args else looped
            item = item.elts[-1] if isinstance(item, ast.Tuple) else item
        if last_name(looped) == name:
            items.add(last_name(item))

    def is_item(node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
            return last_name(node.value) == name
        return isinstance(node, ast.Name) and node.id in items

    subjects = [node.value for node in nodes if isinstance(node, ast.Subscript)]
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    subjects += [each.value for each in attributes if each.attr in _MODE_BY_METHOD]
    subjects += [loop.iter for loop in loops]
    return bool(items & {"line", "row", "ln"}) or any(map(is_item, subjects))


def _is_named(name: str) -> _Test:
    return lambda node: isinstance(node, ast.Name) and node.id == name


def _is_first_argument(node: ast.AST) -> bool:
    is_argv = isinstance(node, ast.Subscript) and last_name(node.value) == "argv"
    return is_argv and ast.unparse(node).endswith(("[1]", "[-1]", "[1:]"))


def _opens_stdin(call: ast.Call) -> bool:
    if called_name(call) == "input" and ast.unparse(call.func) == "fileinput.input":
        return not call.args and not any(each.arg == "files" for each in call.keywords)
    first = call.args[0] if call.args and last_name(call.func) == "open" else None
    return isinstance(first, ast.Constant) and first.value in (0, "/dev/stdin")


def _declares_file(source: Source) -> bool:
    """Return whether the only positional argument that is declared to argparse is a file."""
    firsts = (c.args[0] for c in source.calls if called_name(c) == "add_argument" and c.args)
    declared = (each.value for each in firsts if isinstance(each, ast.Constant))
    positional = [name for name in declared if isinstance(name, str) and name[:1] != "-"]
    return len(positional) == 1 and bool(re.search("file|path|input", positional[0], re.I))
