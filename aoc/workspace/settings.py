"""The optional `[tool.aoc]` table of a workspace's pyproject.toml."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from aoc.core.files import loose_text_of
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle, is_year
from aoc.core.text import read_toml, require_known_keys
from aoc.errors import SetupError
from aoc.workspace.patterns import FIELD_NAMES, Pattern

T = TypeVar("T")
SCRIPT, FUNCTIONS = "script", "functions"
STDOUT, STDERR = "stdout", "stderr"
_INPUT_MODES = ("file", "stdin", "argument", "inline", "text", "lines", "path", "stream")
FILE_NAME = "pyproject.toml"
_GENERAL_KEYS = (
    *("year", "contact", "leaderboard", "event_days", "python", "ignore", "days", "languages"),
)
COMMAND_FIELD = re.compile(r"(\{(?:file|exe|input|python)\})")
"""The fields that `build` and `run` may have beside those of a pattern."""
RECIPES = "The manual has recipes, in docs/languages.md."
LEARN_RUN = '`aoc learn --run "python main.py {year} {day}"`'
_OUR_TABLE = r"""tool\W+aoc\b|[\n{]\s*["']?aoc["']?\s*(\.|=\s*\{)"""


class Settings(NamedTuple):
    """The checked settings of a workspace."""

    year: int | None = None
    contact: str | None = None
    leaderboard: str | None = None
    event_days: Mapping[int, int] = {}
    python: str | None = None
    ignore: tuple[Pattern, ...] = ()
    """The files that fit `solutions` but are not solutions."""
    scopes: tuple["Scope", ...] = ()
    """The settings of the repository, of years and of days, the widest first."""
    languages: Mapping[str, "RunConfig"] = {}
    """The settings for the files that have a suffix, such as `.c`."""

    @property
    def is_adopted(self) -> bool:
        """Whether the solutions are where the user had them, and not in `days/`."""
        return any(scope.solutions or scope.part_files for scope in self.scopes)

    def run_config(self, puzzle: Puzzle, suffix: str = "") -> "RunConfig":
        """Return the run config for the puzzle's file with that suffix.

        A day's settings override its year's, those the language's, and those the repository's.
        """
        stated = [scope.run_config for scope in self.scopes if scope.covers(puzzle)]
        stated.insert(1, self.language(suffix))
        return reduce(RunConfig.overridden_by, stated, RunConfig())

    def is_manual(self, puzzle: Puzzle) -> bool:
        """Return whether the narrowest scope that says so marks the puzzle as `manual`."""
        stated = [each.manual for each in self.scopes if each.covers(puzzle)]
        return next((manual for manual in reversed(stated) if manual is not None), False)

    def examples_only(self, puzzle: Puzzle) -> tuple[str, ...]:
        """Return the variants that get no real input, by the narrowest scope that says so."""
        stated = [each.examples_only for each in self.scopes if each.covers(puzzle)]
        return next((names for names in reversed(stated) if names is not None), ())

    def language(self, suffix: str) -> "RunConfig":
        """Return the settings for the files with this suffix, which are empty if there are none."""
        return self.languages.get(suffix.lower(), RunConfig())


class RunConfig(NamedTuple):
    """The settings that say how to run a solution, by name. A field that is None is inferred."""

    kind: str | None = None
    """The way to run the file: as a `script` that prints, or by calling its `functions`."""
    folder: Pattern | None = None
    """The folder to run in. Without one, it is the file's own."""
    import_path: tuple[Pattern, ...] | None = None
    """Folders to import from, besides the file's own and those above it."""
    input_as: str | None = None
    """The input mode, which says how the input arrives.

    A solution may open its `file` by itself, read `stdin`, take its path as an `argument`, or hold
    it `inline`. The first function to be called may take its `text`, its `lines`, its `path` or an
    open `stream`.
    """
    input_as1: str | None = None
    input_as2: str | None = None
    """The input mode of one part, where the two differ."""
    final_newline: bool | None = None
    """False if it fails on a final newline. It then gets each text without, whatever is stored."""
    arguments: tuple[str, ...] | None = None
    """A script's command line. Beside a pattern's fields, it may have `{input}`."""
    class_name: str | None = None
    """The class whose methods the next four are."""
    parse: str | None = None
    part1: str | None = None
    part2: str | None = None
    both: str | None = None
    """The function that returns both answers. Like the three above, it is "" if there is none."""
    answer1: str | None = None
    answer2: str | None = None
    """Regular expressions for the answers in the output. The last match counts."""
    join1: str | None = None
    join2: str | None = None
    """The text to put between the numbers or words that those expressions capture."""
    stream1: str | None = None
    stream2: str | None = None
    """The output that each expression reads: `stdout` by default, or `stderr`."""
    cell1: str | None = None
    cell2: str | None = None
    """The notebook's cell whose output has each answer, by its last line or by its number."""
    shape1: str | None = None
    shape2: str | None = None
    """The fingerprint of the output that `aoc learn` made each part's rule from."""
    build: tuple[str, ...] | None = None
    run: tuple[str, ...] | None = None
    """The commands that build and run the file. With `run`, it is not loaded as Python."""
    network: bool | None = None
    """Whether the solution may use the network. It never has the token."""

    def overridden_by(self, other: "RunConfig") -> "RunConfig":
        return self._replace(**{k: v for k, v in other._asdict().items() if v is not None})


_SCOPE_KEYS = (
    "solutions",
    "part1_file",
    "part2_file",
    "inputs",
    "manual",
    "examples_only",
    *RunConfig._fields,
)


class Scope(NamedTuple):
    """The settings of the whole repository, of one year or of one day."""

    year: int | None = None
    day: int | None = None
    solutions: tuple[Pattern, ...] = ()
    part_files: Mapping[int, Pattern] = {}
    """The file of each part, where the names do not say which part a file solves."""
    inputs: tuple[Pattern, ...] = ()
    run_config: RunConfig = RunConfig()
    manual: bool | None = None
    """Whether the days are solved by hand, so that nothing runs them unasked."""
    examples_only: tuple[str, ...] | None = None

    def covers(self, puzzle: Puzzle) -> bool:
        return self.year in (None, puzzle.year) and self.day in (None, puzzle.day)


def read_settings(folder: Path, *, is_workspace: bool = False) -> Settings:
    """Return the checked settings of the folder's pyproject.toml."""
    return settings_from(read_table(folder, is_workspace=is_workspace), folder / FILE_NAME)


def read_table(folder: Path, *, is_workspace: bool = False) -> Any:
    """Return the unchecked `[tool.aoc]` table of the folder's pyproject.toml, or an empty one.

    Outside a workspace the file may be another project's, so one that cannot be read is an error
    only if it seems to have the table.
    """
    path = folder / FILE_NAME
    try:
        tools = read_toml(path).get("tool") if is_workspace or os.path.isfile(path) else None
    except SetupError:
        if is_workspace or _mentions(path, _OUR_TABLE):
            raise
        return {}
    return tools.get("aoc", {}) if isinstance(tools, dict) else {}


def has_adopted_solutions(folder: Path) -> bool:
    """Return whether the settings name solutions. They are checked only if they seem to."""
    return _mentions(folder / FILE_NAME, "solutions|_file") and read_settings(folder).is_adopted


def _mentions(path: Path, expression: str) -> bool:
    return bool(re.search(expression, loose_text_of(path)))


def settings_from(content: object, path: Path) -> Settings:
    """Check `content`, the `[tool.aoc]` table of the file at `path`, and return its settings."""
    table = _Table(content, "tool.aoc", path, (*_GENERAL_KEYS, *_SCOPE_KEYS))
    year, board = table.values.get("year"), table.values.get("leaderboard")
    if year is not None and not is_year(year):
        raise table.wrong("year", "2023")
    if board is not None and type(board) not in (int, str):
        raise table.wrong("leaderboard", "123456")
    lengths = table.values.get("event_days", {})
    if not isinstance(lengths, dict) or not all(
        is_year(key) and type(days) is int and 1 <= days <= 25 for key, days in lengths.items()
    ):
        raise table.wrong("event_days", "{ 2027 = 25 }")
    year = None if year is None else int(year)
    scopes = [_scope(table, None, None, year), *_narrower_scopes(table, path, year)]
    return Settings(
        year=year,
        contact=table.text("contact", '"how to reach you"'),
        leaderboard=None if board is None else str(board),
        event_days={int(key): days for key, days in lengths.items()},
        python=table.text("python", '"3.12"'),
        ignore=table.patterns("ignore", '["*/*/test_*.py"]') or (),
        scopes=tuple(sorted(scopes, key=lambda scope: (bool(scope.day), bool(scope.year)))),
        languages=dict(_languages(table, path)),
    )


class _Table:
    """A table of settings, whose values are checked as they are taken."""

    def __init__(self, content: object, name: str, path: Path, keys: Collection[str]) -> None:
        self.where = f"[{name}] in {display_path(path)}"
        if not isinstance(content, dict):
            raise self.error("is not a table", f"Write `[{name}]` on a line of its own.")
        require_known_keys(content, keys, self.where)
        self.values: dict[str, Any] = content

    def error(self, fault: str, remedy: str) -> SetupError:
        return SetupError(f"{self.where} {fault}.", remedy)

    def wrong(self, key: str, example: str) -> SetupError:
        # The value is left out, because a leaderboard's link is a secret.
        return self.error(f"has a wrong `{key}`", f"Write it as `{key} = {example}`.")

    def typed(self, key: str, kind: type[T], example: str) -> T | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            raise self.wrong(key, example)
        return value

    def text(self, key: str, example: str) -> str | None:
        return self.typed(key, str, example)

    def texts(self, key: str, example: str) -> tuple[str, ...] | None:
        """Return a list of texts, which may be written as a single one."""
        value = self.values.get(key)
        if value is None:
            return None
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.wrong(key, example)
        return tuple(items)

    def choice(self, key: str, choices: tuple[str, ...]) -> str | None:
        value: str | None = self.values.get(key)
        if value is not None and value not in choices:
            raise self.error(f"has a wrong `{key}`", f"Choose from: {', '.join(choices)}.")
        return value

    def pattern(self, key: str, example: str) -> Pattern | None:
        text = self.text(key, example)
        return None if text is None else self.parsed(key, text)

    def patterns(self, key: str, example: str) -> tuple[Pattern, ...] | None:
        texts = self.texts(key, example)
        return None if texts is None else tuple(self.parsed(key, text) for text in texts)

    def parsed(self, key: str, text: str, more_fields: tuple[str, ...] = ()) -> Pattern:
        try:
            return Pattern(text)
        except ValueError as error:
            remedy = f"Choose from: {', '.join((*more_fields, *FIELD_NAMES))}."
            raise self.error(f"has the unknown field `{error}` in `{key}`", remedy) from None

    def command(self, key: str, example: str) -> tuple[str, ...] | None:
        """Return a command's words. No shell splits them, so they must be written as a list."""
        words = self.texts(key, example)
        is_line = isinstance(self.values.get(key), str)
        if is_line or (words is not None and key == "run" and not any(words[:1])):
            raise self.wrong(key, example)
        for word in words or ():
            self.parsed(
                key, COMMAND_FIELD.sub("", word), ("{file}", "{exe}", "{input}", "{python}")
            )
            if key == "build" and "{input}" in word:
                remedy = "Put it in `run`: one build serves the examples and every input."
                raise self.error("has `{input}` in `build`", remedy)
        return words

    def cell(self, key: str) -> str | None:
        number = self.values.get(key)
        return str(number) if type(number) is int else self.text(key, "7")

    def expression(self, key: str) -> str | None:
        example = r"'total: (\d+)'"
        text = self.text(key, example)
        try:
            re.compile(text or "")
        except re.error as error:
            fault = f"has a `{key}` that is no regular expression: {error}"
            raise self.error(fault, f"Write it as `{key} = {example}`.") from None
        return text


def _narrower_scopes(table: _Table, path: Path, default_year: int | None) -> Iterator[Scope]:
    days = table.typed("days", dict, '{ "2023/5" = { input_as = "stdin" } }') or {}
    for key, content in days.items():
        name = re.fullmatch(r"([0-9]{4})(?:/([0-9]{1,2}))?", key)
        if name is None:
            remedy = 'Write [tool.aoc.days.2023], or [tool.aoc.days."2023/5"].'
            raise table.error(f"has `{key}` under `days`, which is no year or day", remedy)
        narrower = _Table(content, f'tool.aoc.days."{key}"', path, _SCOPE_KEYS)
        yield _scope(narrower, int(name[1]), int(name[2] or 0) or None, default_year)


def _languages(table: _Table, path: Path) -> Iterator[tuple[str, RunConfig]]:
    languages = table.typed("languages", dict, '{ js = { run = ["node", "{file}"] } }') or {}
    for name, content in languages.items():
        language = _Table(content, f"tool.aoc.languages.{name}", path, RunConfig._fields)
        config = _run_config(language)
        if config.build and not config.run:
            raise language.error("has a `build` but no `run`", 'Add one, as in `run = ["{exe}"]`.')
        yield f".{name.lower().lstrip('.')}", config


def _scope(table: _Table, year: int | None, day: int | None, default_year: int | None) -> Scope:
    solutions = table.patterns("solutions", '"{year}/day{day:02}.py"') or ()
    files = {n: table.pattern(f"part{n}_file", '"{year}/{day:02}/first.py"') for n in (1, 2)}
    part_files = {part: pattern for part, pattern in files.items() if pattern}
    inputs = table.patterns("inputs", '"{year}/day{day:02}.txt"') or ()
    for pattern in (*solutions, *part_files.values(), *inputs):
        if not (pattern.has_day or day):
            remedy = "Put {day} or {day:02} where the day's number stands."
            raise table.error(f"has `{pattern.text}`, which does not say the day", remedy)
        if not (pattern.has_year or year or default_year or pattern in inputs):
            remedy = "Put {year} where the year stands, or add `year = 2023`."
            raise table.error(f"has `{pattern.text}`, which does not say the year", remedy)
    return Scope(
        year,
        day,
        solutions,
        part_files,
        inputs,
        _run_config(table),
        table.typed("manual", bool, "true"),
        table.texts("examples_only", '["brute"]'),
    )


def _run_config(table: _Table) -> RunConfig:
    arguments = table.texts("arguments", '["{input}"]')
    for argument in arguments or ():
        table.parsed("arguments", argument.replace("{input}", ""))
    return RunConfig(
        kind=table.choice("kind", (SCRIPT, FUNCTIONS)),
        folder=table.pattern("folder", '"{year}"'),
        import_path=table.patterns("import_path", '["lib"]'),
        input_as=table.choice("input_as", _INPUT_MODES),
        input_as1=table.choice("input_as1", _INPUT_MODES),
        input_as2=table.choice("input_as2", _INPUT_MODES),
        final_newline=table.typed("final_newline", bool, "true"),
        arguments=arguments,
        class_name=table.text("class_name", '"Solution"'),
        parse=table.text("parse", '"read_input"'),
        part1=table.text("part1", '"part_one"'),
        part2=table.text("part2", '"part_two"'),
        both=table.text("both", '"solve"'),
        answer1=table.expression("answer1"),
        answer2=table.expression("answer2"),
        join1=table.text("join1", '","'),
        join2=table.text("join2", '","'),
        stream1=table.choice("stream1", (STDOUT, STDERR)),
        stream2=table.choice("stream2", (STDOUT, STDERR)),
        cell1=table.cell("cell1"),
        cell2=table.cell("cell2"),
        shape1=table.text("shape1", '"0a1b2c3d"'),
        shape2=table.text("shape2", '"0a1b2c3d"'),
        build=table.command("build", '["cc", "{file}", "-o", "{exe}"]'),
        run=table.command("run", '["{exe}", "{input}"]'),
        network=table.typed("network", bool, "true"),
    )
