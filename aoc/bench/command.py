"""`aoc bench`: its flags, its checks on all the days together, and the files that it writes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

from aoc.bench.baselines import PUBLISHED, Baseline, baseline_names
from aoc.bench.readme import Readme
from aoc.bench.records import Measurement, Mode, Total, total_of
from aoc.bench.revision import Revision
from aoc.bench.runner import BenchmarkRunner, BenchOptions, DayBenchmark
from aoc.bench.view import BenchView, bench_json
from aoc.core import files
from aoc.core.formatting import display_path, format_ns
from aoc.core.puzzle import Puzzle
from aoc.engine.cases import CaseLoader
from aoc.engine.context import Context
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solutions
from aoc.errors import FAILED, OK, AocError, SetupError, contradiction, explain, suggest
from aoc.registry.solution import Solution
from aoc.terminal import flags, options
from aoc.terminal.options import begin
from aoc.terminal.screen import Screen

_UNIT_NS = {"ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9, "": 1e9, "m": 6e10, "min": 6e10}


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    part: options.Part = None,
    input_file: options.Input = None,
    params: options.Params = None,
    against: Annotated[
        str | None, typer.Option(metavar="REV", help="Race the day as it was at a git revision.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the timings as a baseline.")
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show the change from a baseline.")
    ] = None,
    threshold: Annotated[
        float, typer.Option(metavar="PERCENT", help="The slowdown that --compare lets pass.")
    ] = 10,
    readme: Annotated[
        bool, typer.Option("--readme", help="Put a table and a chart in the README.")
    ] = False,
    warm: Annotated[
        bool, typer.Option("--warm", help="Let rounds share one import, to keep a JIT's work.")
    ] = False,
    limit: Annotated[
        str | None, typer.Option(metavar="TIME", help="Fail if the total is over this, as in 1s.")
    ] = None,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time to spend on parse and on each part.")
    ] = 1,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The limit for each round; 0 is none. Default: 60."),
    ] = None,
    python: options.Python = None,
    max_memory: options.MaxMemory = None,
    as_json: options.Json = False,
) -> int:
    """Time days over many rounds, and race their variants.

    \b
    Examples:
      aoc bench 14 --against HEAD --part 2
      aoc bench 4 --save before
      aoc bench 4 --compare before
      aoc bench --all --readme
      aoc bench 2023 --limit 1s
    """
    screen, context = begin(call, days, python=python, as_json=as_json, empty_json={"results": []})
    inputs = [] if input_file is None else [input_file]
    selection = select_solutions(
        context, days, year, every=every, all_variants=True, any_file=bool(inputs)
    ).without_manual(context.notes)
    if not selection.is_single:
        flags.require_one_day({"--input": inputs, "--param": params})
    if readme and inputs:
        raise SetupError("--readme publishes times on your own inputs.", "Leave out --input.")
    for flag, value in {"--save": save, "--compare": compare, "--readme": readme}.items():
        if value and (params or against):
            raise contradiction("--param" if params else "--against", flag)
    revision = None
    if against is not None:
        revision = Revision(context, against, context.copies.private_folder())
    writer = _Writer(context, screen, save, readme)
    bench_options = BenchOptions(
        budget=flags.require_number("--budget", budget, 2),
        threshold=flags.require_number("--threshold", threshold, 10) / 100,
        baseline=None if compare is None else _saved_baseline(context, compare),
        mode=Mode.WARM if warm else Mode.CLEAN,
        part=part or selection.part,
        revision=revision,
    )
    limit_ns = None if limit is None else _nanoseconds(limit)
    wanted = flags.with_params(flags.case_filter(screen, inputs), params)
    loader = CaseLoader(context, wanted._replace(shrunk=False))
    if any(len(loader.given_cases(each.puzzle)) > 1 for each in selection.solutions[:1]):
        raise SetupError(f"{input_file} holds several inputs.", "Give one file with --input.")

    groups = _group_by_day(selection.solutions)
    view = BenchView(screen, len(groups), "standard input" if input_file == "-" else input_file)
    run_options = flags.run_options(timeout, flags.SEASON_TIMEOUT, max_memory, has_keyboard=False)
    runner = Runner(context, view, options=run_options._replace(watches_loops=False))
    for solution in selection.solutions[:1]:
        flags.require_functions(runner, solution, wanted)
    bench = BenchmarkRunner(runner, loader, bench_options)
    has_python = any(solution.kind.is_python for solution in selection.solutions)
    view.begin(bench.machine, runner.python() if has_python else None, bench_options.mode)
    benchmarks = []
    for solutions in groups:
        benchmarks.append(bench.run_day(solutions))
        view.show(context, benchmarks[-1])

    measurements = [each for day in benchmarks for each in day.measurements]
    total = total_of(measurements)
    counted = {each.puzzle for each in total.days}
    if counted and (left_out := [day.puzzle for day in benchmarks if day.puzzle not in counted]):
        context.notes.add(f"Not in the total, with no time on an input: {_listed(left_out)}.")
    problems = [*selection.problems, *_problems(benchmarks, bench_options.baseline)]
    if limit_ns is not None:
        problems += _limit_problems(benchmarks, total, limit_ns)
    exit_code = FAILED if any(day.failed for day in benchmarks) else OK
    view.show_total(total, None if problems or exit_code else limit_ns)
    writer.write(measurements)
    notes = context.notes.take()
    record = bench_json(bench.machine, benchmarks, total, notes)
    return screen.conclude(notes, problems, record, exit_code)


def _saved_baseline(context: Context, name: str) -> Baseline:
    workspace = context.require_workspace("--compare")
    baseline = Baseline(workspace, name)
    if not baseline.path.exists():
        names = baseline_names(workspace)
        remedy = suggest(name, names) if names else f"Save it with `--save {name}`."
        raise SetupError(f"There is no baseline `{name}`.", remedy)
    return baseline


def _nanoseconds(text: str) -> float:
    time = re.fullmatch(r"([0-9]{0,12}\.?[0-9]{1,12}) ?(\w*)", text.strip().lower())
    if time is None or time[2] not in _UNIT_NS or not float(time[1]):
        raise SetupError(f"--limit cannot be `{text}`.", "Give a time such as 1s or 250ms.")
    return float(time[1]) * _UNIT_NS[time[2]]


def _group_by_day(solutions: Iterable[Solution]) -> list[list[Solution]]:
    """Return each day's solutions, with the main one first."""
    days: dict[Puzzle | None, list[Solution]] = {}
    for solution in solutions:
        days.setdefault(solution.puzzle, []).append(solution)
    return [sorted(day, key=lambda each: each.variant is not None) for day in days.values()]


def _problems(days: Sequence[DayBenchmark], baseline: Baseline | None) -> list[AocError]:
    """Return the days' own problems, and one if nothing was measured or nothing was compared."""
    candidates = [candidate for day in days for candidate in day.candidates]
    problems = [problem for candidate in candidates for problem in candidate.problems]
    if days and not problems and not any(candidate.results for candidate in candidates):
        problems.append(AocError("Nothing was measured, for want of an input or example."))
    if baseline and not any(candidate.changes for candidate in candidates):
        name = baseline.name
        remedy = f"Time what it holds in the same way, or save it again with `--save {name}`."
        problems.append(AocError(f"Nothing was compared with `{name}`.", remedy))
    return problems


def _limit_problems(
    days: Sequence[DayBenchmark], total: Total, limit_ns: float
) -> Iterator[AocError]:
    """Yield an error if the total is over the limit, or is too incomplete to be judged."""
    if total.ns > limit_ns:
        total_text, limit_text = format_ns(total.ns), format_ns(limit_ns)
        yield AocError(f"The total, {total_text}, is over the limit of {limit_text}.")
    elif lacking := [day.puzzle for day in days if day.puzzle and day.lacks_input]:
        yield AocError(
            f"The limit cannot be judged without an input for {_listed(lacking)}.",
            "Bring it with `aoc fetch`, or leave that day out.",
        )
    elif not total.days:
        yield AocError("The limit cannot be judged, since no day was measured.")


class _Writer:
    """The writer of the files that --save and --readme ask for.

    Making one checks those files, so that no long run is wasted.
    """

    def __init__(self, context: Context, screen: Screen, save: str | None, readme: bool) -> None:
        self._context, self._screen = context, screen
        self._saved = None if save is None else Baseline(context.require_workspace("--save"), save)
        self._readme = Readme(context) if readme else None
        if self._saved:
            _require_writable(self._saved.path)
        if self._readme:
            _require_writable(self._readme.section.path)
            _require_writable(self._readme.baseline.path)

    def write(self, measurements: list[Measurement]) -> None:
        """Save and publish the measurements, and say where they went."""
        saved, readme = self._saved, self._readme
        if (saved or readme) and not measurements:
            self._context.notes.add("Nothing was measured, so nothing was written.")
            return
        messages = []  # They wait, so that a closed pipe cannot leave a file unwritten.
        if saved and self._update(saved, measurements):
            messages.append(f"Saved as `{saved.name}` in {display_path(saved.path)}.")
        if readme:
            with files.locked(readme.baseline.path):
                if self._update(readme.baseline, measurements):
                    readme.publish()
                    page, chart = map(display_path, (readme.section.path, readme.chart.path))
                    messages.append(f"Updated {page} and {chart}.")
        for message in messages:
            self._screen.say(f"\n{message}")

    def _update(self, baseline: Baseline, measurements: list[Measurement]) -> bool:
        """Put the measurements in the baseline, and return whether it took any."""
        taken = baseline.update(measurements)
        if refused := [each.puzzle for each in measurements if each not in taken]:
            holder = "The README" if baseline.name == PUBLISHED else f"`{baseline.name}`"
            self._context.notes.add(
                f"{holder} keeps its time on the real input for {_listed(refused)}: an example's "
                "time does not replace that."
            )
        return bool(taken)


def _require_writable(path: Path) -> None:
    """Try a write in the nearest folder that exists, since permissions do not tell everything."""
    folder = next(each for each in path.resolve().parents if each.exists())
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise explain(error, "write", display_path(path)) from None


def _listed(puzzles: Sequence[Puzzle | None]) -> str:
    return ", ".join(dict.fromkeys(puzzle.selector if puzzle else "the file" for puzzle in puzzles))
