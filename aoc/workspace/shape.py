"""How a file expects to be run, read from its source: as a script, or by calling its functions."""

import ast
import re
from pathlib import Path

from aoc.workspace.habits import FUNCTIONS, SCRIPT, Habits
from aoc.workspace.input_ways import script_way
from aoc.workspace.solvers import calls_in
from aoc.workspace.source import Source, functions_in, is_test_name, last_name, read_source

_WRITERS = ("print", "pprint", "write", "echo", "info", "cprint")
_SET_UP = ("setrecursionlimit", "basicConfig", "append", "insert", "set_int_max_str_digits")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def habits_of(path: Path, parts: tuple[int, ...], stated: Habits) -> Habits:
    """`stated`, with what it leaves open read from the file, which serves these `parts`."""
    source = read_source(path)
    if source is None:  # running it will show what is wrong with it
        source = Source(path, ast.Module([], []))
        stated = Habits(kind=SCRIPT, input_as="file").overridden_by(stated)
    calls = calls_in(source, parts, stated)
    if (stated.kind or _kind(source, calls, stated)) == FUNCTIONS:
        return calls._replace(kind=FUNCTIONS)
    way, arguments = script_way(source)
    if stated.input_as:
        arguments = ("{input}",) if stated.input_as == "argument" else ()
    elif stated.arguments and any("{input}" in each for each in stated.arguments):
        way = "argument"
    return Habits(kind=SCRIPT, input_as=way, arguments=arguments).overridden_by(stated)


def is_solution(source: Source) -> bool:
    """Whether the file gives answers when it is run, or has functions to call for them."""
    calls = calls_in(source, (1, 2), Habits())
    if calls.part1 or calls.part2 or calls.both:
        return True
    reached = _reached_when_run(source)
    has_guard = any(last_name(node) == "__name__" for node in reached)
    return has_guard or any(_gives_an_answer(source, n) or _hands_over(source, n) for n in reached)


def _reached_when_run(source: Source) -> list[ast.AST]:
    statements = [node for node in source.tree.body if not isinstance(node, _DEFINITIONS)]
    return list(source.reached_from(node for node in statements if not functions_in([node])))


def _kind(source: Source, calls: Habits, stated: Habits) -> str:
    if stated.part1 or stated.part2 or stated.both or stated.class_name:
        return FUNCTIONS
    if stated.arguments:
        return SCRIPT
    reached = _reached_when_run(source)
    if any(_gives_an_answer(source, node) for node in reached):
        return SCRIPT
    if not (calls.part1 or calls.part2 or calls.both):
        has_calls = any(isinstance(node, ast.Call) for node in reached)
        return SCRIPT if has_calls else FUNCTIONS
    return SCRIPT if any(_hands_over(source, node) for node in reached) else FUNCTIONS


def _gives_an_answer(source: Source, node: ast.AST) -> bool:
    """Whether it prints something that was computed, or gives it to aocd."""
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        return node.attr in ("answer_a", "answer_b")
    if not isinstance(node, ast.Call):
        return False
    name = last_name(node.func)
    if name == "submit":
        return "aocd" in source.packages
    return name in _WRITERS and not all(isinstance(each, ast.Constant) for each in node.args)


def _hands_over(source: Source, node: ast.AST) -> bool:
    """Whether it is a statement that leaves the printing to a helper of the owner's."""
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        return False
    callee: ast.expr = node.value.func
    name = last_name(callee)
    is_own = name in source.functions or name in source.methods
    if is_own or is_test_name(name) or name in _SET_UP or "submit" in name:
        return False
    while isinstance(callee, ast.Attribute | ast.Call):
        callee = callee.value if isinstance(callee, ast.Attribute) else callee.func
    origin = source.imported.get(last_name(callee), "").partition(".")[0]
    if origin in ("sys", "os", "unittest", "pytest", "doctest", "logging"):
        return False
    if last_name(callee) in (*source.imported, *source.classes):
        return True
    return name != "print" and bool(re.search("run|solve|main|print|answer|report|show", name))
