"""How a solution that was not written for this tool expects to be run."""

from typing import NamedTuple

from aoc.workspace.patterns import Pattern

SCRIPT, FUNCTIONS = "script", "functions"
KINDS = (SCRIPT, FUNCTIONS)
STDOUT, STDERR = "stdout", "stderr"
INPUT_WAYS = ("file", "stdin", "argument", "inline", "text", "lines", "path", "stream")


class Habits(NamedTuple):
    """Each field is a setting of the same name. None leaves it to be read from the file."""

    kind: str | None = None
    """`script`: the file is run, and prints. `functions`: it is imported, and they are called."""
    folder: Pattern | None = None
    """The folder to run in. Without one, it is the file's own."""
    import_path: tuple[Pattern, ...] | None = None
    """Folders to import from, besides the file's own and those above it."""
    input_as: str | None = None
    """How the input arrives.

    A solution may open its `file` by itself, read `stdin`, take its path as an `argument`, or hold
    it `inline`. The first function to be called may take its `text`, its `lines`, its `path` or an
    open `stream`.
    """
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
    """What to put between the numbers or words that those expressions capture."""
    stream1: str | None = None
    stream2: str | None = None
    """The output that each expression reads: `stdout` by default, or `stderr`."""

    def overridden_by(self, other: "Habits") -> "Habits":
        return self._replace(**{k: v for k, v in other._asdict().items() if v is not None})


class Clues(NamedTuple):
    """What a file's source says about its printed answers. These are no settings."""

    checks_itself: bool = False
    """Whether it asserts something, so that it may read a sample and print nothing about it."""
    prints_part2_first: bool = False
    replaced_at: int | None = None
    """The line on which a sample takes the place of the input, which was read but not used."""
