"""The owner's own runner, as `aoc learn --run` names it."""

import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from aoc.compat.learn.inputs import opened_input
from aoc.compat.learn.trials import Setup, Trials
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.workspace.patterns import FIELD_NAMES, fill
from aoc.workspace.settings import COMMAND_FIELD, LEARN_RUN, SCRIPT

_SHELL_WORD = re.compile(r"&&$|\|\|?$|;$|\d?[<>]")
_FIELDS = ("{file}", "{input}", "{python}", *FIELD_NAMES)


class OwnRunner:
    """A command line that solves any day. The user gave it in the folder `here`."""

    def __init__(self, line: str, here: Path) -> None:
        try:
            words = shlex.split(line.replace("\\", "/") if sys.platform == "win32" else line)
        except ValueError:
            raise SetupError("--run has a quote that is not closed.", f"Try {LEARN_RUN}.") from None
        assignments = [word for word in words[:1] if re.match(r"\w+=", word)]
        if shell_words := [*assignments, *filter(_SHELL_WORD.match, words)]:
            raise SetupError(
                f"--run has `{shell_words[0]}`, but no shell reads it.",
                "Give one command, and run `aoc learn` in the folder that it needs. "
                "It gets the input on standard input too.",
            )
        if not re.search(r"\{(day|file)", line):
            raise SetupError("--run does not say where the day goes.", f"Try {LEARN_RUN}.")
        for field in re.findall(r"\{[^{}]*\}|[{}]", line):
            if field not in _FIELDS:
                cause = f"--run has the unknown field `{field}`."
                raise SetupError(cause, f"Use {', '.join(_FIELDS)}.")
        is_python = words[0] in ("python", "python3")
        self._words, self._here = ["{python}" if is_python else words[0], *words[1:]], here

    def setups(self, trials: Trials, solution: Solution) -> Iterator[Setup]:
        """Yield a set-up for each folder that the runner may be run from, the likeliest first."""
        root = solution.layout.root
        above = [each for each in reversed(solution.path.parents) if each.is_relative_to(root)]
        here = self._here if self._here.is_relative_to(root) else root
        folders = dict.fromkeys([here, *above])
        homes = [folder for folder in folders if self._script_in(folder, solution)]
        for folder in homes or folders:
            setup = trials.stated.changed({"run": self._words, "folder": trials.name_of(folder)})
            if solution.stated_run_config().input_as:
                setup = setup.changed({"input_as": None})
            yield setup._replace(opened=self._input_opened(trials, solution, folder))

    def _input_opened(self, trials: Trials, solution: Solution, folder: Path) -> Path | None:
        """Run a runner in Python as a script, since only then can its reading be seen."""
        if (found := self._script_in(folder, solution)) is None:
            return None
        script, words = found
        settings = {
            "kind": SCRIPT,
            "input_as": "file",
            "folder": trials.name_of(folder),
            "arguments": [word.replace("{file}", str(solution.path)) for word in words],
        }
        setup = trials.stated._replace(files=(script, script)).changed(settings)
        return opened_input(trials.runs(setup, [1]), setup.case)

    def _script_in(self, folder: Path, solution: Solution) -> tuple[Path, list[str]] | None:
        """Return the Python file that the command runs from that folder, and its arguments."""
        for place, word in enumerate(self._words):
            if COMMAND_FIELD.search(word):
                continue
            name = fill(word, solution.puzzle)
            if place and self._words[place - 1] == "-m":
                name = name.replace(".", "/")
            for path in (folder / f"{name.removesuffix('.py')}.py", folder / name / "__main__.py"):
                if path.is_file():
                    return path, self._words[place + 1 :]
        return None
