"""`aoc run --profile`: where the user's code spends its time, by function and by line.

Each instrument has a run of its own, because it would distort the others and the times in the
report. The lines are sampled before the plain run, so that they are known when Ctrl-C comes.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from aoc.actions.checking import DayReport
from aoc.bench.lines import HotLine, Samples, hot_lines, sampling_marks
from aoc.running.job import MEMORY, TIME, Job
from aoc.running.programs import Program
from aoc.running.results import Done, Task
from aoc.running.runner import Observer, Runner
from aoc.storage.text import shown
from aoc.worker.debugger import NO_KEYBOARD
from aoc.worker.lines import IMPORTING, PARSING, SOLVING

_ENOUGH_SAMPLES = 200
_FEWEST_SAMPLES = 20
_NOTABLE_IMPORT = 0.1


class Hotspot(NamedTuple):
    function: str
    place: str
    calls: int
    own_ns: int
    """In the function itself, with the built-ins and libraries that it calls."""
    total_ns: int


class Profile(NamedTuple):
    case: str
    phase: str
    """`import`, `parse`, `part1`, `part2` or `both`."""
    is_script: bool
    is_stopped: bool
    """Whether it was cut short, by a limit or by Ctrl-C."""
    ns: int
    """About how long the phase ran."""
    lines: list[HotLine]
    hotspots: list[Hotspot]
    """The costliest first."""


class _Trial(Observer):
    """One part on one case. As the observer of its extra runs, it hides what they print."""

    def __init__(self, task: Task, program: Program, phase: str, view: Observer) -> None:
        self.task, self.program, self.phase, self._view = task, program, phase, view
        self.samples: Samples = defaultdict(Counter)
        self.sampled: Job | None = None
        """The job that the samples are of."""
        self.seconds = 0.0
        self.plain: Done | None = None

    @property
    def is_stopped(self) -> bool:
        return self.plain is None or self.plain.job.stopped_by in (TIME, MEMORY)

    def running(self, task: Task, job: Job | None) -> None:
        self._view.running(task, job)

    def interrupted(self, task: Task, job: Job) -> None:
        self._view.interrupted(task, job)

    def ended(self, task: Task, job: Job) -> None:
        if self.plain is None:
            self.sampled, self.seconds = job, job.seconds


class Profiler(Runner):
    """A runner that samples the lines of each part that it solves."""

    def __init__(self, runner: Runner) -> None:
        vars(self).update(vars(runner))
        self._trials: list[_Trial] = []
        self._completed: dict[str, Profile] = {}

    def do(self, action: str, task: Task, program: Program, **fields: object) -> Done:
        if action != "solve":
            return super().do(action, task, program, **fields)
        trial = _Trial(task, program, str(fields["phase"]), self.observer)
        self._trials.append(trial)
        with sampling_marks(trial.samples) as shared:
            self._again(trial, "show_lines", trial.phase, shared=shared)
        trial.plain = super().do(action, task, program, **fields)
        return trial.plain

    def complete(self, report: DayReport) -> None:
        """Add the functions, and the lines of those phases that were too quick to be sampled."""
        answered = [result.task for result in report.results if result.answer is not None]
        self._trials = [each for each in self._trials if each.is_stopped or each.task in answered]
        for phase, trial in self._chosen().items():
            profile = _sampled(trial, phase)
            if phase == "import" or trial.is_stopped:
                continue
            if _marks(trial, phase).total() < _ENOUGH_SAMPLES:
                done = self._again(trial, "time_lines", phase)
                marks = dict(done.reply.get("marks", []))
                profile = profile._replace(lines=hot_lines(marks, done.job))
            self._completed[phase] = profile
            hotspots = _hotspots(self._again(trial, "profile", phase))
            self._completed[phase] = profile._replace(hotspots=hotspots)

    def profiles(self) -> list[Profile]:
        """What is known so far. It runs nothing, and so can be called after Ctrl-C."""
        return [
            self._completed.get(phase) or _sampled(trial, phase)
            for phase, trial in self._chosen().items()
            if phase in self._completed
            or _marks(trial, phase).total() >= _FEWEST_SAMPLES
            or (trial.is_stopped and phase == trial.phase and _marks(trial, phase))
        ]

    def _chosen(self) -> dict[str, _Trial]:
        """By phase, the last case that it ran on."""
        chosen: dict[str, _Trial] = {}
        for trial in self._trials:
            everything = sum(marks.total() for marks in trial.samples.values())
            if trial.samples[IMPORTING].total() > everything * _NOTABLE_IMPORT:
                chosen["import"] = trial
            if trial.samples[PARSING] or (trial.plain and "parse_ns" in trial.plain.reply):
                # A part that was stopped is not run again, so another's parse is better.
                other = chosen.get("parse")
                if not (trial.is_stopped and other and other.task.case is trial.task.case):
                    chosen["parse"] = trial
            chosen[trial.phase] = trial
        order = ["import", "parse", "part1", "part2", "both"]
        return {phase: chosen[phase] for phase in order if phase in chosen}

    def _again(self, trial: _Trial, action: str, phase: str, **fields: object) -> Done:
        runner = self.but(trial, self.options._replace(keyboard=NO_KEYBOARD, pdb=False))
        return runner.do(action, trial.task, trial.program, phase=phase, **fields)


def _marks(trial: _Trial, phase: str) -> Counter[int]:
    return trial.samples[{"import": IMPORTING, "parse": PARSING}.get(phase, SOLVING)]


def _sampled(trial: _Trial, phase: str) -> Profile:
    assert trial.task.case is not None
    marks, reply = _marks(trial, phase), trial.plain.reply if trial.plain else {}
    everything = sum(each.total() for each in trial.samples.values())
    estimate = round(trial.seconds * 1e9 * marks.total() / (everything or 1))
    ns = reply.get({"import": "load_ns", "parse": "parse_ns"}.get(phase, "part_ns"), estimate)
    last_stage = max((stage for stage, seen in trial.samples.items() if seen), default=SOLVING)
    is_stopped = trial.is_stopped and marks is trial.samples[last_stage]
    lines = hot_lines(marks, trial.sampled) if trial.sampled else []
    return Profile(trial.task.case.label, phase, trial.program.is_script, is_stopped, ns, lines, [])


def _hotspots(done: Done) -> list[Hotspot]:
    hotspots = [
        Hotspot(
            row["name"].replace(".<locals>", ""),
            f"{shown(row['file'])}:{row['line']}",
            row["calls"],
            row["own_ns"],
            row["total_ns"],
        )
        for row in done.reply.get("functions", [])
    ]
    return sorted(hotspots, key=lambda each: -each.own_ns)
