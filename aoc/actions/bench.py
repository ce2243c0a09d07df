"""`aoc bench`: racing each day's solutions, judging the whole, and keeping the timings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from aoc.actions.cases import CaseLoader, Cases
from aoc.actions.checking import DayReport, Plan, run_cases
from aoc.actions.choosing import Choice
from aoc.actions.context import Context
from aoc.bench.baselines import PUBLISHED, Baseline
from aoc.bench.entrant import Entrant
from aoc.bench.race import Race, Racer, Rules
from aoc.bench.readme import Readme
from aoc.bench.timings import Measurement, Mode
from aoc.bench.total import Total, total_of
from aoc.errors import AocError, explain
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.puzzles.units import format_ns
from aoc.running.runner import Runner
from aoc.storage import files
from aoc.storage.text import shown
from aoc.workspace.solution import NO_PUZZLE, Solution


def rules_for(
    context: Context, budget: float, compare: str | None, threshold: float, is_warm: bool
) -> Rules:
    before = None if compare is None else Baseline(context.require_workspace("--compare"), compare)
    mode = Mode.WARM if is_warm else Mode.CLEAN
    return Rules(budget, before and before.require_saved(), threshold, mode)


def race_days(
    context: Context, runner: Runner, racer: Racer, choice: Choice, loader: CaseLoader
) -> Iterator[Race]:
    limits = runner.options.limits._replace(measures_memory=True)
    checker = runner.but(runner.observer, runner.options._replace(limits=limits))
    fields: dict[Puzzle, list[Solution]] = {}
    for solution in sorted(choice.solutions, key=lambda each: each.variant is not None):
        fields.setdefault(solution.puzzle, []).append(solution)
    for puzzle in dict.fromkeys(solution.puzzle for solution in choice.solutions):
        cases = loader.load(fields[puzzle][0])
        cases.examples = [case for case in cases.examples if case.expected]
        cases.inputs = [_marked_if_own(context, puzzle, case) for case in cases.inputs]
        reports = [
            run_cases(context, checker, DayReport(solution), cases, Plan(choice.part))
            for solution in fields[puzzle]
        ]
        is_partial = choice.part is not None
        race = racer.race([Entrant(each.solution, each.results, is_partial) for each in reports])
        race.notes[:0] = [
            note for report in reports for note in (*report.notes, *report.delivery_notes)
        ]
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


class Kept(NamedTuple):
    baseline: Baseline | None
    """The one that --save named, if anything went into it."""
    published: list[Path]
    notes: list[str]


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
                if each.is_own_input or not each.is_on_input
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
        raise explain(error, "write", shown(path)) from None


def _marked_if_own(context: Context, puzzle: Puzzle, case: Case) -> Case:
    """--input may name the day's own input, or a copy of it."""
    with suppress(AocError):
        if puzzle != NO_PUZZLE and context.store and context.store.holds(puzzle, case.text):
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
            if context.workspace:
                remedy = f"paste it into {shown(context.workspace.input_path(puzzle))}"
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


def _listed(puzzles: Sequence[Puzzle]) -> str:
    return ", ".join(dict.fromkeys(puzzle.selector for puzzle in puzzles))
