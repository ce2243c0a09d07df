"""`aoc bench`: its flags, the days that it benchmarks, and what it saves."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, NamedTuple

import typer

from aoc.bench import view as bench_view
from aoc.bench.baselines import PUBLISHED, Baseline, Kept
from aoc.bench.readme import Readme
from aoc.bench.records import Measurement, Mode, Total, total_of
from aoc.bench.runner import Entrant, Race, Racer, Rules
from aoc.core import files
from aoc.core.case import Case
from aoc.core.formatting import display_path, format_ns
from aoc.core.puzzle import Puzzle
from aoc.engine.cases import CaseLoader, Cases
from aoc.engine.check import DayReport, Schedule, run_cases
from aoc.engine.context import Context
from aoc.engine.runner import Runner
from aoc.engine.selection import Selection, select_solutions
from aoc.errors import AocError, SetupError, explain, worst
from aoc.registry.solution import Solution
from aoc.terminal import flags, options
from aoc.terminal.options import begin

_NANOSECONDS_IN = {
    "ns": 1,
    "us": 1e3,
    "µs": 1e3,
    "ms": 1e6,
    "s": 1e9,
    "": 1e9,
    "m": 6e10,
    "min": 6e10,
}


def rules_for(
    context: Context, budget: float, compare: str | None, threshold: float, is_warm: bool
) -> Rules:
    before = None if compare is None else Baseline(context.require_workspace("--compare"), compare)
    mode = Mode.WARM if is_warm else Mode.CLEAN
    return Rules(budget, before and before.require_saved(), threshold, mode)


def race_days(
    context: Context, runner: Runner, racer: Racer, selection: Selection, loader: CaseLoader
) -> Iterator[Race]:
    limits = runner.options.limits._replace(measures_memory=True)
    checker = runner.derive(*runner.observers, options=runner.options._replace(limits=limits))
    fields: dict[Puzzle | None, list[Solution]] = {}
    for solution in sorted(selection.solutions, key=lambda each: each.variant is not None):
        fields.setdefault(solution.puzzle, []).append(solution)
    for puzzle in dict.fromkeys(solution.puzzle for solution in selection.solutions):
        cases = loader.load(fields[puzzle][0])
        cases.examples = [case for case in cases.examples if case.expected]
        cases.inputs = [_marked_if_own(context, puzzle, case) for case in cases.inputs]
        reports = [
            run_cases(checker, DayReport(solution), cases, Schedule(selection.part))
            for solution in fields[puzzle]
        ]
        is_partial = selection.part is not None
        race = racer.race([Entrant(each.solution, each.results, is_partial) for each in reports])
        race.notes[:0] = [
            note for report in reports for note in (*report.remarks, *report.delivery_notes)
        ]
        race.notes[:0] = context.notes.take()
        race.notes.extend(_why_unmeasured(context, race, cases))
        race.problems.extend(cases.problems)
        yield race


class Summary(NamedTuple):
    total: Total
    notes: list[str]
    problems: list[AocError]


def summarise(races: Sequence[Race], rules: Rules, limit_ns: float | None) -> Summary:
    """What can be said only of all the days together."""
    total = total_of(each for race in races for each in race.measurements)
    summary = Summary(total, [], [])
    entrants = [entrant for race in races for entrant in race.entrants]
    counted = {day.puzzle for day in total.days}
    puzzles = [race.entrants[0].solution.puzzle for race in races]
    if total.days and (left_out := [puzzle for puzzle in puzzles if puzzle not in counted]):
        summary.notes.append(f"Not in the total, with no time on an input: {_listed(left_out)}.")
    if not any(entrant.results for entrant in entrants) and not any(r.problems for r in races):
        summary.problems.append(AocError("Nothing was measured, for want of an input or example."))
    if rules.baseline and not any(entrant.changes for entrant in entrants):
        name = rules.baseline.name
        remedy = f"Time what it holds in the same way, or save it again with `--save {name}`."
        summary.problems.append(AocError(f"Nothing was compared with `{name}`.", remedy))
    if limit_ns is not None:
        summary.problems.extend(_against_limit(races, total, limit_ns))
    return summary


class Keeping:
    """Saves and publishes timings. Making one checks its files, so that no long run is wasted."""

    def __init__(self, context: Context, save: str | None, readme: bool) -> None:
        self._context = context
        self._saved = None if save is None else Baseline(context.require_workspace("--save"), save)
        self._page = Readme(context.require_workspace("--readme")) if readme else None
        self._published = (
            Baseline(context.require_workspace("--readme"), PUBLISHED) if readme else None
        )
        for file in (self._saved, self._page, self._published):
            if file:
                _require_writable(file.path)

    def keep(self, measurements: list[Measurement]) -> Kept:
        kept = Kept(None, [], [])
        if not measurements:
            if self._saved or self._page:
                kept.notes.append("Nothing was measured, so nothing was written.")
            return kept
        if self._saved and _update(self._saved, measurements, kept.notes):
            kept = kept._replace(baseline=self._saved)
        if self._page and self._published:
            with files.locked(self._published.path):
                self._publish(self._page, self._published, measurements, kept)
        return kept

    def _publish(
        self, page: Readme, published: Baseline, measurements: list[Measurement], kept: Kept
    ) -> None:
        if _update(published, measurements, kept.notes):
            # Days that were published before stay in the table while their solutions exist.
            rows = [
                (solution, each)
                for each in published.measurements
                if each.puzzle and (each.is_own_input or not each.is_on_input)
                if (solution := self._context.registry.find(each.puzzle, each.variant))
            ]
            page.publish(rows)
            kept.published.extend([page.path, page.chart_path])


def _update(baseline: Baseline, measurements: list[Measurement], notes: list[str]) -> bool:
    """Returns whether it took any."""
    taken = baseline.update(measurements)
    if refused := [each.puzzle for each in measurements if each not in taken]:
        holder = "The README" if baseline.name == PUBLISHED else f"`{baseline.name}`"
        notes.append(
            f"{holder} keeps its time on the real input for {_listed(refused)}: an example's "
            "time does not replace that."
        )
    return bool(taken)


def _require_writable(path: Path) -> None:
    """By trying it, in the nearest folder that exists: permissions do not tell the whole story."""
    folder = next(each for each in path.resolve().parents if each.exists())
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise explain(error, "write", display_path(path)) from None


def _marked_if_own(context: Context, puzzle: Puzzle | None, case: Case) -> Case:
    """--input may name the day's own input, or a copy of it."""
    with suppress(AocError):
        if puzzle and context.store and context.store.holds(puzzle, case.text):
            return case._replace(is_own=True, name="")
    return case


def _why_unmeasured(context: Context, race: Race, cases: Cases) -> Iterator[str]:
    unmeasured = [each for each in race.entrants if not (each.measurement or each.failed)]
    for entrant in unmeasured:
        puzzle = entrant.solution.puzzle
        if entrant.results:
            yield f"{entrant.file_name} has no solved part to measure."
        elif not cases.problems:
            remedy = "give one with `--input FILE`"
            if context.workspace and puzzle:
                remedy = f"paste it into {display_path(context.workspace.input_path(puzzle))}"
            yield (
                f"{puzzle} has no input, and no example with an answer, to be timed on. "
                f"Run `aoc login` to have the input fetched, or {remedy}."
            )


def _against_limit(races: Sequence[Race], total: Total, limit_ns: float) -> Iterator[AocError]:
    lacking = [
        race.entrants[0].solution.puzzle
        for race in races
        if not any(result.task.on_input for each in race.entrants for result in each.results)
        and not any(each.failed for each in race.entrants)
    ]
    if total.ns > limit_ns:
        total_text, limit_text = format_ns(total.ns), format_ns(limit_ns)
        yield AocError(f"The total, {total_text}, is over the limit of {limit_text}.")
    elif lacking:
        yield AocError(
            f"The limit cannot be judged without an input for {_listed(lacking)}.",
            "Bring it with `aoc fetch`, or leave that day out.",
        )
    elif not total.days:
        yield AocError("The limit cannot be judged, since no day was measured.")


def _listed(puzzles: Sequence[Puzzle | None]) -> str:
    return ", ".join(dict.fromkeys(puzzle.selector if puzzle else "the file" for puzzle in puzzles))


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    input_file: options.Input = None,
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
      aoc bench 4 --save before
      aoc bench 4 --compare before
      aoc bench --all --readme
      aoc bench 2023 --limit 1s
    """
    screen, context = begin(call, days, python=python, as_json=as_json, empty_json={"results": []})
    inputs = [] if input_file is None else [input_file]
    selection = select_solutions(
        context, days, year, every=every, all_variants=True, any_file=bool(inputs)
    )
    if inputs and not selection.is_single:
        raise SetupError("--input is for one day.", "Give a single day with it.")
    if readme and inputs:
        raise SetupError("--readme publishes times on your own inputs.", "Leave out --input.")
    keeping = Keeping(context, save, readme)
    budget = flags.require_number("--budget", budget, 2)
    share = flags.require_number("--threshold", threshold, 10) / 100
    rules = rules_for(context, budget, compare, share, warm)
    limit_ns = None if limit is None else _nanoseconds(limit)
    loader = CaseLoader(context, flags.case_filter(screen, inputs)._replace(shrunk=False))
    if inputs and len(loader.given_cases(selection.solutions[0].puzzle)) > 1:
        raise SetupError(f"{input_file} holds several inputs.", "Give one file with --input.")

    count = len({solution.puzzle for solution in selection.solutions})
    view = bench_view.RaceView(screen, count, "standard input" if input_file == "-" else input_file)
    how = flags.run_options(timeout, flags.SEASON_TIMEOUT, max_memory, has_keyboard=False)
    runner = Runner(context, view, options=how)
    racer = Racer(runner, context.clock, rules)
    view.begin(racer.machine, runner.python(), rules.mode)
    races = []
    for race in race_days(context, runner, racer, selection, loader):
        races.append(race)
        view.show(race)
    summary = summarise(races, rules, limit_ns)
    problems = [
        *selection.problems,
        *(p for race in races for p in race.problems),
        *summary.problems,
    ]
    is_sound = not problems and not any(race.exit_code for race in races)
    view.show_total(summary.total, limit_ns if is_sound else None)
    kept = keeping.keep([each for race in races for each in race.measurements])
    view.show_kept(kept)
    notes = [*context.notes.take(), *summary.notes, *kept.notes]
    record = bench_view.bench_json(racer.machine, races, summary.total, notes)
    return screen.conclude(notes, problems, record, worst(race.exit_code for race in races))


def _nanoseconds(text: str) -> float:
    time = re.fullmatch(r"([0-9]{0,12}\.?[0-9]{1,12}) ?(\w*)", text.strip().lower())
    if time is None or time[2] not in _NANOSECONDS_IN or not float(time[1]):
        raise SetupError(f"--limit cannot be `{text}`.", "Give a time such as 1s or 250ms.")
    return float(time[1]) * _NANOSECONDS_IN[time[2]]
