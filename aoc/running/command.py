"""The flags of `aoc run`. The work is in `flow.py`."""

from typing import Annotated

import typer

from aoc.running.flow import RunRequest, run
from aoc.terminal import options


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    part: options.Part = None,
    inputs: options.Inputs = None,
    all_inputs: Annotated[
        bool, typer.Option("--all-inputs", help="The day's own input and all its named ones.")
    ] = False,
    params: options.Params = None,
    only_examples: options.OnlyExamples = False,
    example: options.Example = None,
    no_examples: options.NoExamples = False,
    variant: options.Variant = None,
    plugin: options.Plugin = None,
    python: options.Python = None,
    timeout: options.Timeout = None,
    max_memory: options.MaxMemory = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Run N days at once.")
    ] = 1,
    memory: Annotated[bool, typer.Option("--memory", help="Show each part's peak memory.")] = False,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show where your code spends its time.")
    ] = False,
    pdb: Annotated[bool, typer.Option("--pdb", help="Open a debugger where a part fails.")] = False,
    records: Annotated[
        bool, typer.Option("--record", help="Keep new answers as the expected ones.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="With --record: keep answers in doubt too.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail a part that no expected answer checks.")
    ] = False,
    as_json: options.Json = False,
) -> int:
    """Check a day's examples, run its input, and time both.

    \b
    Examples:
      aoc run 4
      aoc run 2022/7 --part 2 --input other.txt
      aoc run --all --jobs 2 --python pypy3
    """
    screen, context = options.begin(call, as_json=as_json, empty_json={"results": []})
    return run(screen, context, RunRequest(**call.params))
