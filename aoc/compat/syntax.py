"""A solution's source as a syntax tree, and the questions that are asked of it."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

Function = ast.FunctionDef | ast.Lambda


class Source:
    """What a file defines and imports. Nothing of it is run."""

    def __init__(self, path: Path, tree: ast.Module) -> None:
        self.path, self.tree = path, tree
        self.nodes = list(ast.walk(tree))
        self.functions = functions_in(tree.body)
        self.classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self.methods = {
            name: method
            for owner in self.classes.values()
            for name, method in functions_in(owner.body).items()
        }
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
        """The top-level names that it imports from. A relative import gives an empty one."""
        return {name.partition(".")[0] for name in self.imported.values()}

    def called(self, call: ast.Call) -> Function | None:
        """The function, method or constructor of this file that is called."""
        name = last_name(call.func)
        if isinstance(call.func, ast.Attribute):
            return self.methods.get(name)
        if name in self.classes:
            return functions_in(self.classes[name].body).get("__init__")
        return self.functions.get(name)

    def methods_of(self, class_name: str) -> dict[str, Function]:
        """Those of a class of this file, or of one that it imports from a file beside it."""
        owner = self.classes.get(class_name)
        if owner is None and class_name in self.imported:
            module = self.imported[class_name].split(".")[-2:][0]
            beside = read_source(self.path.with_name(f"{module}.py"))
            owner = beside.classes.get(class_name) if beside else None
        return functions_in(owner.body) if owner else {}

    def reached_from(self, roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
        """The nodes of `roots` and of all that they mention in this file, apart from tests."""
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


def read_source(path: Path) -> Source | None:
    """None if the file cannot be read, or is not Python as this interpreter knows it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as those about `"\d"`
            return Source(path, ast.parse(path.read_bytes()))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def functions_in(body: list[ast.stmt]) -> dict[str, Function]:
    functions: dict[str, Function] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = node
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            functions[last_name(node.targets[0])] = node.value
    return functions


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c` or `c`, and empty for any other expression."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def parameters(function: Function) -> list[ast.arg]:
    """Those that are passed by position, without `self`."""
    listed = [*function.args.posonlyargs, *function.args.args]
    return listed[1:] if listed and listed[0].arg in ("self", "cls") else listed


def results_of(function: Function) -> list[ast.expr]:
    """What it returns or yields, leaving out the functions inside it."""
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
    words = name.lower().split("_")
    return any(word in ("test", "tests", "testmod", "examples") for word in words)
