"""What every command is handed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aoc.cli.terminal.screen import Screen
from aoc.errors import explain
from aoc.puzzles.clock import Clock
from aoc.running.process import Workers

if TYPE_CHECKING:
    import typer

    from aoc.actions.context import Context
    from aoc.running.runner import Observer, Runner, RunOptions


class Invocation:
    """It imports what it hands out only when asked, so that `aoc --help` needs none of it."""

    def __init__(self, clock: Clock, workers: Workers) -> None:
        self.clock, self.workers = clock, workers
        self.screen = Screen(os.environ)
        self.json_on_error: dict[str, Any] = {}
        """The keys that the command's JSON has even when it could not start."""

    def context(
        self,
        days: Sequence[str] | None = None,
        plugin: str | None = None,
        python: str | None = None,
    ) -> "Context":
        """A solution's file among `days` brings its own workspace."""
        from aoc.actions.choosing import context_for
        from aoc.actions.context import Context

        try:
            folder = Path.cwd()
        except OSError as error:
            raise explain(error, "use", "the current folder") from None
        return context_for(Context(folder, os.environ, self.clock, plugin, python), days or ())

    def runner(
        self,
        context: "Context",
        observer: "Observer | None" = None,
        options: "RunOptions | None" = None,
    ) -> "Runner":
        return context.runner(self.workers, observer, options)


def begin(call: "typer.Context", as_json: bool = False, **json_on_error: object) -> Invocation:
    invocation: Invocation = call.obj
    invocation.screen.as_json = as_json
    invocation.json_on_error = json_on_error
    return invocation
