"""Inferring from a file's source how to run it, and how far to trust what it prints."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.compat.syntax import (
    PART_PARAMETERS,
    Function,
    Source,
    called_name,
    function_input_mode,
    functions_in,
    is_test_name,
    last_name,
    parameters,
    results_of,
    script_input_mode,
)
from aoc.worker.compat.script import SAMPLE_NAME
from aoc.workspace.settings import FUNCTIONS, SCRIPT, RunConfig

UNPARSED = Source(Path(), ast.Module([], []))
"""The stand-in for a file that does not parse. It defines, imports and calls nothing."""
_WRITERS = ("print", "pprint", "write", "echo", "info", "cprint")
_SET_UP = ("setrecursionlimit", "basicConfig", "append", "insert", "set_int_max_str_digits")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# These are matched against names in lower case, without their underscores.
_VERB = r"(?:solve|solution|answer|run|do|get|compute|calc|calculate|day\d+)"
_NOUN = r"(?:part|pt|p|star|puzzle|task|problem)"
_PARTS = {
    part: re.compile(
        rf"(?:{_VERB}?{_NOUN}|{_VERB})(?:{marks})(?:solution|answer)?"
        rf"|{_VERB}?(?:{ordinal}(?:{_NOUN}|half)|{metal})|{_VERB}{ordinal}"
    )
    for part, marks, ordinal, metal in (
        (1, "0?1|one|a", "first", "silver"),
        (2, "0?2|two|b", "second", "gold"),
    )
}
_BOTH = re.compile(
    rf"{_VERB}?(?:{_NOUN}s?(?:1|one)(?:and|n)?{_NOUN}?(?:2|two)|both(?:parts)?|parts)"
)
_WHOLE = ("solve", "solution", "solver", "answer", "answers", "run", "compute", "main")
_PARSER = re.compile(
    r"(?:parse|prepare|preprocess|read|load)r?"
    r"|(?:parse|prepare|prep|preprocess|process|read|load|get|ingest|format)"
    r"(?:puzzle)?(?:input|data|file|text|raw|lines|puzzle)(?:file|data)?"
)
_Functions = Mapping[str, Function]
_Parts = tuple[int, ...]
_CHECK = re.compile(r"assert|check|expect|verify", re.I)
_READER = re.compile(r"open|read|load|input|get_data", re.I)


class SourceHints(NamedTuple):
    """The facts in a file's source that bear on its printed answers. No setting overrides them."""

    checks_itself: bool = False
    """Whether the file asserts something, and so may read a sample and print nothing about it."""
    prints_part2_first: bool = False
    replaced_at: int | None = None
    """The line on which a sample takes the place of the input, which was read but not used."""


def infer_run_config(source: Source | None, parts: _Parts, stated: RunConfig) -> RunConfig:
    """Return the run config of the file for `parts`, inferring what `stated` leaves open."""
    if source is None:  # It does not parse, and running it will show why.
        source = UNPARSED
        stated = RunConfig(kind=SCRIPT, input_as="file").overridden_by(stated)
    calls = _calls_in(source, parts, stated)
    if (stated.kind or _kind(source, calls, stated)) == FUNCTIONS:
        return calls._replace(kind=FUNCTIONS)
    names_input = any("{input}" in each for each in stated.arguments or ())
    mode = stated.input_as or ("argument" if names_input else script_input_mode(source))
    arguments = ("{input}",) if mode == "argument" else ()
    return RunConfig(kind=SCRIPT, input_as=mode, arguments=arguments).overridden_by(stated)


def calls_if_silent(source: Source | None, parts: _Parts, stated: RunConfig) -> RunConfig | None:
    """Return how to call a file that is run as a script only because a helper may print for it."""
    if source is None or stated.kind or stated.arguments:
        return None
    calls = _calls_in(source, parts, stated)
    prints = any(_gives_an_answer(source, node) for node in _reached_when_run(source))
    has_parts = calls.part1 or calls.part2 or calls.both
    return calls._replace(kind=FUNCTIONS) if has_parts and not prints else None


def is_call_guessed(source: Source | None, calls: RunConfig, stated: RunConfig) -> bool:
    """Return whether anything about the calls is neither stated nor plainly the tool's protocol."""
    if source is None or (calls.class_name and not stated.class_name):
        return True
    names = {phase: getattr(calls, phase) for phase in ("parse", "part1", "part2", "both")}
    if any(name not in ("", None, phase, getattr(stated, phase)) for phase, name in names.items()):
        return True
    functions = source.methods_of(calls.class_name) if calls.class_name else source.functions
    takers = [names.pop("parse")] if calls.parse else list(filter(None, names.values()))
    modes = {function_input_mode(source, functions[n], "") for n in takers if n in functions}
    return not stated.input_as and not (calls.input_as == "text" and "text" in modes)


def is_solution(source: Source) -> bool:
    """Return whether the file gives answers when it is run, or has functions to call for them."""
    calls = _calls_in(source, (1, 2), RunConfig())
    if calls.part1 or calls.part2 or calls.both:
        return True
    reached = _reached_when_run(source)
    has_guard = any(last_name(node) == "__name__" for node in reached)
    return has_guard or any(_gives_an_answer(source, n) or _delegates(source, n) for n in reached)


def scan_hints(source: Source | None) -> SourceHints:
    """Return the file's source hints. A file that does not parse has none."""
    if source is None:
        return SourceHints()
    checks = any(isinstance(n, ast.Assert) or _CHECK.match(called_name(n)) for n in source.nodes)
    return SourceHints(checks, _prints_part2_first(source), _line_replacing_input(source))


def _reached_when_run(source: Source) -> list[ast.AST]:
    statements = [node for node in source.tree.body if not isinstance(node, _DEFINITIONS)]
    return list(source.reached_from(node for node in statements if not functions_in([node])))


def _kind(source: Source, calls: RunConfig, stated: RunConfig) -> str:
    if stated.part1 or stated.part2 or stated.both or stated.class_name:
        return FUNCTIONS
    if stated.arguments:
        return SCRIPT
    reached = _reached_when_run(source)
    if any(_gives_an_answer(source, node) for node in reached):
        return SCRIPT
    if not (calls.part1 or calls.part2 or calls.both):
        return SCRIPT if any(isinstance(node, ast.Call) for node in reached) else FUNCTIONS
    return SCRIPT if _may_print_elsewhere(source, reached) else FUNCTIONS


def _gives_an_answer(source: Source, node: ast.AST) -> bool:
    """Return whether the node prints something that was computed, or gives it to aocd."""
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        return node.attr in ("answer_a", "answer_b")
    if not isinstance(node, ast.Call):
        return False
    name = last_name(node.func)
    if name == "submit":
        return "aocd" in source.packages
    return name in _WRITERS and not all(isinstance(each, ast.Constant) for each in node.args)


def _delegates(source: Source, node: ast.AST) -> bool:
    """Return whether the node is a statement that plainly leaves the printing to a helper."""
    call = node.value if isinstance(node, ast.Expr) else None
    if not (isinstance(call, ast.Call) and _calls_a_helper(source, call)):
        return False
    is_named_for_it = re.search("run|solve|main|print|answer|report|show", called_name(call))
    return bool(is_named_for_it) or _root_name(call) in (*source.imported, *source.classes)


def _may_print_elsewhere(source: Source, reached: list[ast.AST]) -> bool:
    """Return whether running the file calls code of its owner's that is not in the file."""
    if any(_delegates(source, node) for node in reached):
        return True
    if any("submit" in called_name(node) for node in reached):
        return False
    decorators = [each for node in source.tree.body for each in getattr(node, "decorator_list", [])]
    calls = [node for node in reached if isinstance(node, ast.Call)]
    calls += [ast.Call(each, [], []) for each in decorators]
    starred = [name for name in source.imported.values() if name.endswith(".*")]
    for call in (each for each in calls if _calls_a_helper(source, each)):
        name = _root_name(call)
        origins = [source.imported[name]] if name in source.imported else starred
        if any(origin.partition(".")[0] not in sys.stdlib_module_names for origin in origins):
            return True
    return False


def _calls_a_helper(source: Source, call: ast.Call) -> bool:
    """Return whether the call is of code elsewhere that does more than test, set up or submit."""
    name = called_name(call)
    is_own = name in source.functions or name in source.methods
    if is_own or is_test_name(name) or name in (*_SET_UP, "print") or "submit" in name:
        return False
    origin = source.imported.get(_root_name(call), "")
    if origin == "aoc.show" or (origin, name) == ("aoc", "show"):
        return False
    return origin.partition(".")[0] not in ("sys", "os", "unittest", "pytest", "doctest", "logging")


def _root_name(node: ast.expr) -> str:
    """Return `a` for `a.b().c()`."""
    while isinstance(node, ast.Attribute | ast.Call):
        node = node.value if isinstance(node, ast.Attribute) else node.func
    return last_name(node)


def _calls_in(source: Source, parts: _Parts, stated: RunConfig) -> RunConfig:
    """Return `stated`, completed with the functions to call for `parts` and their input mode."""
    owners = {"": source.functions}
    owners |= {name: functions_in(node.body) for name, node in reversed(source.classes.items())}
    if stated.class_name is not None:
        owners = {stated.class_name: owners.get(stated.class_name, {})}
    if made := _made_by_parser(source, owners, parts, stated):
        return made
    chosen = (
        (owner, solvers)
        for by_name_only in (True, False)
        for owner, functions in owners.items()
        if (solvers := _solvers(source, functions, parts, stated, by_name_only))
    )
    owner, solvers = next(chosen, (next(iter(owners)), {}))
    functions = owners[owner]
    config = _with_solvers(owner, solvers).overridden_by(stated)
    called = [functions[n] for n in (config.part1, config.part2, config.both) if n in functions]
    if config.parse is None:
        config = config._replace(parse=_parser(source, functions, called))
    constructor = functions.get("__init__") if owner else None
    takers = [constructor] if constructor and parameters(constructor) else []
    if parser := functions.get(config.parse or ""):
        is_static = bool(getattr(parser, "decorator_list", None))
        takers = [parser] if is_static else [*takers, parser]
    if not config.parse:
        takers += called
    # Both parts take the same input, so one whose source shows no mode follows the other.
    modes = (function_input_mode(source, each) for each in called)
    default = "lines" if not config.parse and takers == called and "lines" in modes else "text"
    mode = function_input_mode(source, takers[0], default) if takers else "text"
    return config._replace(input_as=stated.input_as or mode)


def _part_named(name: str) -> int | None:
    """Return the part that a function or a variable is named for."""
    return next((part for part, named in _PARTS.items() if named.fullmatch(_plain(name))), None)


def _with_solvers(owner: str, solvers: Mapping[str, str]) -> RunConfig:
    part1, part2, both = (solvers.get(key, "") for key in ("part1", "part2", "both"))
    return RunConfig(class_name=owner, part1=part1, part2=part2, both=both)


def _made_by_parser(
    source: Source, owners: Mapping[str, _Functions], parts: _Parts, stated: RunConfig
) -> RunConfig | None:
    """Return the run config for a parser that makes an object whose methods solve the parts."""
    if _solvers(source, source.functions, parts, stated, by_name_only=False):
        return None
    for owner, functions in owners.items():
        for name, function in functions.items():
            if stated.parse not in (None, name) or len(parameters(function)) != 1:
                continue
            is_parser = stated.parse or _PARSER.fullmatch(_plain(name)) or name.startswith("from_")
            if not is_parser and len(functions) != 1:
                continue
            for made in map(called_name, results_of(function)):
                methods = source.methods_of(owner if made == "cls" else made)
                solvers = _solvers(source, methods, parts, stated, by_name_only=False)
                if solvers and (mode := function_input_mode(source, function)):
                    config = _with_solvers(owner, solvers)._replace(parse=name, input_as=mode)
                    return config.overridden_by(stated)
    return None


def _solvers(
    source: Source, functions: _Functions, parts: _Parts, stated: RunConfig, by_name_only: bool
) -> dict[str, str]:
    """Return the values of the settings `part1`, `part2` and `both` that are among `functions`."""
    is_top_level = functions is source.functions
    named = {"part1": stated.part1, "part2": stated.part2, "both": stated.both}
    found = {key: name for key, name in named.items() if name and name in functions}
    if stated.both:
        return found
    functions = {name: each for name, each in functions.items() if not name.startswith("_")}
    for part in parts:
        if fitting := [name for name in functions if _PARTS[part].fullmatch(_plain(name))]:
            found.setdefault(f"part{part}", min(fitting, key=lambda name: name != f"part{part}"))
    if found or by_name_only:
        return found
    returning = {name: each for name, each in functions.items() if results_of(each)}
    names = [name for name in returning if _BOTH.fullmatch(_plain(name))]
    names += [name for whole in _WHOLE for name in returning if _plain(name) == whole]
    if not names and len(parts) == 1 and is_top_level:
        names = _outermost(source, returning)
    if not names:
        return {}
    if any(each.arg in PART_PARAMETERS for each in parameters(functions[names[0]])):
        return {f"part{part}": names[0] for part in parts}
    is_pair = all(isinstance(each, ast.Tuple) for each in results_of(functions[names[0]]))
    return {"both" if is_pair or len(parts) == 2 else f"part{parts[0]}": names[0]}


def _outermost(source: Source, functions: _Functions) -> list[str]:
    """Return the name of the one-parameter function that no other uses, if there is just one."""
    defined = source.methods | source.functions
    used = _names_used_by({name: each for name, each in defined.items() if not is_test_name(name)})
    names = [
        name
        for name, function in functions.items()
        if name not in used and len(parameters(function)) == 1
        if name.startswith("process") or not _PARSER.fullmatch(_plain(name))
        if not is_test_name(name) and not _part_named(name)
    ]
    return names if len(names) == 1 else []


def _parser(source: Source, functions: _Functions, solvers: list[Function]) -> str:
    """Return the name of the function whose result the parts take, and which they do not call."""
    is_method = functions is not source.functions
    if not is_method and not any(parameters(each) for each in solvers):
        return ""
    roots = [*solvers, *([functions["__init__"]] if "__init__" in functions else [])]
    used = {last_name(node) for node in source.reached_from(roots)}
    others = [name for name, function in functions.items() if function not in solvers]
    names = [name for name in others if _PARSER.fullmatch(_plain(name))]
    if not is_method and source.imported.get("parse", "parse").partition(".")[0] != "parse":
        names.append("parse")
    unused = [name for name in names if name not in used]
    # Of `read_file` and `parse`, the parts take the result of the one that the other does not call.
    inner = _names_used_by({name: functions[name] for name in unused if name in functions})
    if any(name.startswith("parse") for name in used.intersection(names)) and "parse" not in unused:
        return ""
    outer = [name for name in unused if name not in inner]
    return min(outer, key=lambda name: (name != "parse", "parse" not in name), default="")


def _names_used_by(functions: _Functions) -> set[str]:
    """Return the names that the functions mention, apart from each one's own."""
    uses = ((name, last_name(node)) for name, each in functions.items() for node in ast.walk(each))
    return {used for user, used in uses if used != user}


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _prints_part2_first(source: Source) -> bool:
    for node in source.nodes:
        if isinstance(node, ast.Module | ast.FunctionDef | ast.If | ast.With):
            parts = [part for statement in node.body for part in _parts_printed(statement)]
            if parts == [2, 1]:
                return True
    return False


def _parts_printed(statement: ast.stmt) -> Iterator[int]:
    """Yield the parts that a statement prints, as in `print(part2(data))` or `print(answer2)`."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and last_name(call.func) == "print":
        for value in call.args:
            if part := _part_named(called_name(value) or last_name(value)):
                yield part


def _line_replacing_input(source: Source) -> int | None:
    """Return the line that assigns a sample to a variable whose input is still unused."""
    unused: set[str] = set()  # the variables that hold what was read
    line = None
    for statement in _in_order(source.tree.body):
        nodes = list(ast.walk(statement))
        names = (each for each in source.reached_from([statement]) if isinstance(each, ast.Name))
        unused -= {each.id for each in names if isinstance(each.ctx, ast.Load)}
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            target = statement.targets[0].id
            if any(map(_is_sample, nodes)):
                line = statement.lineno if target in unused else line
            elif any(_READER.match(called_name(node)) for node in nodes):
                unused.add(target)
                line = None
    return line


def _in_order(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements that run whenever the file does, apart from definitions."""
    for statement in body:
        if isinstance(statement, ast.With) or (
            isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)
        ):
            yield from _in_order(statement.body)
        elif not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement


def _is_sample(node: ast.AST) -> bool:
    """Return whether the node is a text of several lines, or the name of a sample's file."""
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return False
    name = node.value.replace("\\", "/").rpartition("/")[2]
    return "\n" in node.value.strip() or ("." in name and bool(SAMPLE_NAME.search(name)))
