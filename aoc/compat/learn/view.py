"""What `aoc learn` shows and asks: each line with the rule made from it, and a summary."""

import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from aoc.compat.init.draft import Table, setting_line, without_removed
from aoc.compat.learn.learner import NOT_PRINTED, Finding, Lesson, Status
from aoc.compat.learn.places import Value
from aoc.compat.stdout.reader import RULE_SETTINGS
from aoc.core.formatting import display_path, pluralize, truncate
from aoc.engine.observer import Observer
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Task
from aoc.registry.solution import Solution
from aoc.terminal.keyboard import drop_typed_keys
from aoc.terminal.questions import can_ask
from aoc.terminal.results import explain_interruption
from aoc.terminal.screen import Line, Screen, Span, bold, clipped, dim, show_progress
from aoc.workspace.settings import LEARN_RUN

_SUMMARY_WORDS = {
    Status.RIGHT: Span("right already", "green"),
    Status.LEARNT: Span("learnt", "green"),
    Status.NOT_PRINTED: Span("not printed"),
    Status.NOT_FOUND: Span("found nowhere", "red"),
    Status.UNCLEAR: Span("unclear", "yellow"),
    Status.UNCHECKED: Span("with no accepted answer"),
    Status.NO_INPUT: Span("with no input"),
}
_MAX_LINE_WIDTH = 120
_QUIET_SECONDS = 10


class LearnView(Observer):
    """The display of one `aoc learn`. A day that needs nothing shows only in the summary."""

    def __init__(self, screen: Screen, total: int) -> None:
        self._screen, self._total = screen, total
        self._keeps_asking = can_ask(screen)
        self.lessons: list[Lesson] = []
        self.counts: Counter[Status] = Counter()
        self.inputs: Mapping[str, Table] = {}
        """The settings that say where inputs are read, by their scope."""
        self._reported_at = time.monotonic()

    def begin(self, solution: Solution) -> None:
        """Show which day is next. Where no line can be redrawn, do so only now and then."""
        show_progress(self._screen, len(self.lessons), self._total, str(solution))
        if not self._screen.is_terminal and time.monotonic() - self._reported_at > _QUIET_SECONDS:
            self._screen.say(f"{len(self.lessons)}/{self._total}  {solution}", "dim", sys.stderr)
            self._reported_at = time.monotonic()

    def running(self, task: Task, job: Progress | None) -> None:
        seconds = f": {job.seconds:.0f} s" if job and job.seconds >= 1 else ""
        show_progress(self._screen, len(self.lessons), self._total, f"{task.solution}{seconds}")

    def interrupted(self, task: Task, job: JobReport) -> None:
        explain_interruption(self._screen, str(task.solution), job)

    def pick(self, solution: Solution, part: int, values: Sequence[Value]) -> str | None:
        """Ask which of the values is the part's answer. Return None if there is no reply."""
        if not self._keeps_asking:
            return None
        screen = self._screen
        screen.print([bold(f"{solution}, part {part}"), " has no accepted answer. It printed:"])
        screen.print(*self._listed(values, is_numbered=True))
        replies = {value.text: value.text for value in values} | {"n": NOT_PRINTED}
        replies |= {str(number): value.text for number, value in enumerate(values, 1)}
        while True:
            drop_typed_keys()
            question = f"Which is it? [1-{len(values)}, n: none, Enter: skip, q: skip all] "
            screen.write(question, screen.stream)
            line = sys.stdin.readline()
            self._keeps_asking = bool(line) and line.strip() != "q"
            if line.strip() in ("", "q", *replies):
                return replies.get(line.strip())

    def show(self, lesson: Lesson) -> None:
        """Show a day's lesson, if it changed a setting or left something to do."""
        self.lessons.append(lesson)
        self.counts.update(finding.status for finding in lesson.findings)
        worth_telling = [Status.LEARNT, Status.NOT_FOUND, Status.UNCLEAR]
        if lesson.settings:
            worth_telling.append(Status.NOT_PRINTED)
        findings = [each for each in lesson.findings if each.status in worth_telling]
        if not (findings or lesson.settings):
            return
        self._screen.print(bold(str(lesson.solution)))
        settings = without_removed(lesson.settings)
        for name in [name for name in settings if not name.startswith(RULE_SETTINGS)]:
            self._screen.print(Span(f"  {setting_line(name, settings.pop(name))}", "cyan"))
        for finding in findings:
            self._show_finding(finding)
            names = (name for name in settings if name.endswith(str(finding.part)))
            for name in (name for name in names if not name.startswith("shape")):
                self._screen.print(Span(f"    {setting_line(name, settings[name])}", "cyan"))

    def show_inputs(self, settings: Mapping[str, Table]) -> None:
        self.inputs = settings
        if settings:
            self._screen.print(bold("Where your code reads its input"))
        for scope, table in settings.items():
            lines = ", ".join(setting_line(*each) for each in table.items())
            self._screen.print([f"  {scope or 'all days'}: ", Span(lines, "cyan")])

    def show_summary(self, path: Path, is_written: bool, has_runner: bool) -> None:
        screen, counts = self._screen, self.counts
        if not self._total:
            screen.say("There is nothing to learn: days in days/ return their answers.")
            return
        tallies: list[Line] = []
        for status, words in _SUMMARY_WORDS.items():
            if counts[status]:
                tallies += [", ", Span(f"{counts[status]} {words.text}", words.style)]
        screen.print([bold(pluralize(counts.total(), "part")), ": ", tallies[1:], "."])
        if counts[Status.UNCHECKED] + counts[Status.UNCLEAR]:
            hint = "Accepted answers settle the rest. They come from the site, once you log in."
            screen.say(hint, "dim")
        if counts[Status.NOT_FOUND] and not has_runner:
            screen.say(f"If you have a runner of your own, try {LEARN_RUN}.", "dim")
        if is_written:
            screen.say(f"Updated {display_path(path)}. Next: `aoc run --all`.")
        elif self.inputs or any(lesson.settings for lesson in self.lessons):
            screen.say(f"Without --dry-run, that is added to {display_path(path)}.")
        else:
            screen.say(f"Nothing to add to {display_path(path)}.")

    def _show_finding(self, finding: Finding) -> None:
        screen, answer = self._screen, truncate(finding.answer or "")
        start = f"  part {finding.part}: "
        match finding.status:
            case Status.LEARNT:
                source = dim(f"  from  {self._fitted(finding.line)}") if finding.line else ""
                screen.print([start, answer, Span(" ✓", "green"), source])
            case Status.NOT_PRINTED:
                screen.print([start, "not printed, so it counts as unsolved"])
            case Status.NOT_FOUND if finding.line:
                cause = "is printed, but no rule can be trusted with it:"
                screen.say(f"{start}{answer} {cause}", "red")
                screen.print(dim(f"    {self._fitted(finding.line)}"))
            case Status.NOT_FOUND:
                screen.say(f"{start}{answer} was found nowhere. The solution may be broken.", "red")
            case _:
                screen.print([start, Span("no accepted answer, and it is not clear in:", "yellow")])
                screen.print(*self._listed(finding.values, is_numbered=False))
        if finding.note:
            screen.say(f"    {finding.note}", "yellow")

    def _listed(self, values: Sequence[Value], is_numbered: bool) -> list[Line]:
        rows: list[list[Line]] = [
            [
                bold(f"{number})") if is_numbered else "",
                truncate(value.text),
                dim(self._fitted(value.line)) if value.line != value.text else "",
            ]
            for number, value in enumerate(values, 1)
        ]
        return self._screen.columns(rows, "  >  <  <" if is_numbered else ">    <  <")

    def _fitted(self, line: str) -> str:
        cut = clipped(line, _MAX_LINE_WIDTH)
        return line if cut == line else f"{cut}…"


def json_of(view: LearnView, path: Path, is_written: bool) -> dict[str, Any]:
    """Return the JSON of `aoc learn`, whose keys are public."""
    days = [
        {
            **lesson.solution.require_puzzle()._asdict(),
            "settings": without_removed(lesson.settings),
            "parts": list(map(_part_json, lesson.findings)),
        }
        for lesson in view.lessons
    ]
    return {"path": str(path), "written": is_written, "days": days, "inputs": view.inputs}


def _part_json(finding: Finding) -> dict[str, Any]:
    return {
        "part": finding.part,
        "status": finding.status.value,
        "answer": finding.answer,
        "line": finding.line,
        "note": finding.note or None,
        "values": [value.text for value in finding.values],
    }
