"""Which of a file's functions or methods solve the parts, and which one parses for them."""

import ast
import re
from collections.abc import Mapping

from aoc.workspace.habits import Habits
from aoc.workspace.input_ways import PART_PARAMETERS, function_way
from aoc.workspace.source import (
    Function,
    Source,
    functions_in,
    is_test_name,
    last_name,
    parameters,
    results_of,
)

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


def calls_in(source: Source, parts: tuple[int, ...], stated: Habits) -> Habits:
    """`stated`, with the functions to call for these parts and the form of their input."""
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
    habits = _with_solvers(owner, solvers).overridden_by(stated)
    called = [functions[n] for n in (habits.part1, habits.part2, habits.both) if n in functions]
    if habits.parse is None:
        habits = habits._replace(parse=_parser(source, functions, called))
    constructor = functions.get("__init__") if owner else None
    takers = [constructor] if constructor and parameters(constructor) else []
    if parser := functions.get(habits.parse or ""):
        is_static = bool(getattr(parser, "decorator_list", None))
        takers = [parser] if is_static else [*takers, parser]
    takers += [] if habits.parse else called
    # The parts take the same, so one that shows nothing goes by the other.
    takes_lines = not habits.parse and "lines" in [function_way(source, each) for each in called]
    default = "lines" if takes_lines and takers == called else "text"
    way = function_way(source, takers[0], default) if takers else "text"
    return habits._replace(input_as=stated.input_as or way)


def part_named(name: str) -> int | None:
    """The part that a function or a variable is named for."""
    return next((part for part, named in _PARTS.items() if named.fullmatch(_plain(name))), None)


def _with_solvers(owner: str, solvers: Mapping[str, str]) -> Habits:
    part1, part2, both = (solvers.get(key, "") for key in ("part1", "part2", "both"))
    return Habits(class_name=owner, part1=part1, part2=part2, both=both)


def _made_by_parser(
    source: Source, owners: Mapping[str, _Functions], parts: tuple[int, ...], stated: Habits
) -> Habits | None:
    """The calls, if one function makes an object of the input, and the parts are its methods."""
    if _solvers(source, source.functions, parts, stated, by_name_only=False):
        return None
    for owner, functions in owners.items():
        for name, function in functions.items():
            if stated.parse not in (None, name) or len(parameters(function)) != 1:
                continue
            is_parser = stated.parse or _PARSER.fullmatch(_plain(name)) or name.startswith("from_")
            for made in (
                _classes_returned(function, owner) if is_parser or len(functions) == 1 else ()
            ):
                methods = source.methods_of(made)
                solvers = _solvers(source, methods, parts, stated, by_name_only=False)
                if solvers and (way := function_way(source, function)):
                    habits = _with_solvers(owner, solvers)._replace(parse=name, input_as=way)
                    return habits.overridden_by(stated)
    return None


def _classes_returned(function: Function, owner: str) -> list[str]:
    names = [last_name(each.func) for each in results_of(function) if isinstance(each, ast.Call)]
    return [owner if name == "cls" else name for name in names]


def _solvers(
    source: Source,
    functions: _Functions,
    parts: tuple[int, ...],
    stated: Habits,
    by_name_only: bool,
) -> dict[str, str]:
    """The settings `part1`, `part2` and `both`, for those that are among `functions`."""
    are_the_files = functions is source.functions
    said = {"part1": stated.part1, "part2": stated.part2, "both": stated.both}
    found = {key: name for key, name in said.items() if name and name in functions}
    if stated.both:
        return found
    functions = {name: each for name, each in functions.items() if not name.startswith("_")}
    for part in parts:
        fitting = [name for name in functions if _PARTS[part].fullmatch(_plain(name))]
        if fitting:
            found.setdefault(f"part{part}", min(fitting, key=lambda name: name != f"part{part}"))
    if found or by_name_only:
        return found
    returning = {name: each for name, each in functions.items() if results_of(each)}
    names = [name for name in returning if _BOTH.fullmatch(_plain(name))]
    names += [name for whole in _WHOLE for name in returning if _plain(name) == whole]
    if not names and len(parts) == 1 and are_the_files:
        names = _outermost(source, returning)
    if not names:
        return {}
    if any(each.arg in PART_PARAMETERS for each in parameters(functions[names[0]])):
        return {f"part{part}": names[0] for part in parts}
    is_pair = all(isinstance(each, ast.Tuple) for each in results_of(functions[names[0]]))
    return {"both" if is_pair or len(parts) == 2 else f"part{parts[0]}": names[0]}


def _outermost(source: Source, functions: _Functions) -> list[str]:
    """The one function of one parameter that no other uses, if there is just one."""
    used = {
        last_name(node)
        for name, function in {**source.methods, **source.functions}.items()
        if not is_test_name(name)
        for node in ast.walk(function)
        if last_name(node) != name
    }
    names = [
        name
        for name, function in functions.items()
        if name not in used and len(parameters(function)) == 1
        if name.startswith("process") or not _PARSER.fullmatch(_plain(name))
        if not is_test_name(name)
        if not any(pattern.fullmatch(_plain(name)) for pattern in _PARTS.values())
    ]
    return names if len(names) == 1 else []


def _parser(source: Source, functions: _Functions, solvers: list[Function]) -> str:
    """The function whose result the parts take. One that they call themselves is not it."""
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
    # Of `read_file` and `parse`, the parts take what comes last: that which is not called.
    inner = {
        last_name(node)
        for name in unused
        if name in functions
        for node in ast.walk(functions[name])
        if last_name(node) != name
    }
    if any(name.startswith("parse") for name in used.intersection(names)) and "parse" not in unused:
        return ""
    outer = [name for name in unused if name not in inner]
    return min(outer, key=lambda name: (name != "parse", "parse" not in name), default="")


def _plain(name: str) -> str:
    return name.lower().replace("_", "")
