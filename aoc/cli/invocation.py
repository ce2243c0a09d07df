"""What every command is handed."""

import os
from pathlib import Path
from typing import Any

import typer

from aoc.actions.context import Context
from aoc.cli.terminal.screen import Screen
from aoc.errors import explain
from aoc.puzzles.clock import Clock
from aoc.running.process import Worker


class Invocation:
    def __init__(self, clock: Clock, worker: Worker) -> None:
        self.clock, self.worker = clock, worker
        self.screen = Screen(os.environ)
        self.json_on_error: dict[str, Any] = {}
        """The keys that the command's JSON has even when it could not start."""

    def context(self, plugin: str | None = None) -> Context:
        try:
            folder = Path.cwd()
        except OSError as error:
            raise explain(error, "use", "the current folder") from None
        return Context(folder, os.environ, self.clock, plugin)


def begin(call: typer.Context, as_json: bool = False, **json_on_error: object) -> Invocation:
    invocation: Invocation = call.obj
    invocation.screen.as_json = as_json
    invocation.json_on_error = json_on_error
    return invocation
