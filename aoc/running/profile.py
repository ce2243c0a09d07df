"""`aoc run --profile`: where the user's code spends its time, by function and by line.

Each instrument has a run of its own, because it would distort the others and the times in the
report. The lines are sampled before the plain run, so that they are known when Ctrl-C comes.
"""

import ast
import mmap
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.formatting import display_path, format_ns
from aoc.engine.check import DayReport
from aoc.engine.observer import Observer
from aoc.engine.program import Program
from aoc.engine.report import MEMORY, TIME, JobReport
from aoc.engine.results import JobResult, Task
from aoc.engine.runner import Runner
from aoc.engine.source import place_name, source_text
from aoc.terminal.results import QuietView, duration
from aoc.terminal.screen import Line, Screen, Span, bar, bold, cells, clipped, dim
from aoc.worker.profiling import IDLE, IMPORTING, LINES_IN_A_FILE, MARK, PARSING, SOLVING, STAGE
from aoc.worker.wire import NO_KEYBOARD

if TYPE_CHECKING:
    from aoc.worker.messages import ActionOptions

_ENOUGH_SAMPLES = 200
_FEWEST_SAMPLES = 20
_NOTABLE_IMPORT = 0.1
_INTERVAL = 0.0005
_LONGEST_SOURCE = 200
_SMALLEST_KEPT_SHARE = 0.001
Samples = defaultdict[int, Counter[int]]
"""The number of times that each mark was seen, by stage."""
_MAX_HOTSPOTS = 8
_MAX_LINES = 6
_SMALLEST_SHARE = 0.01
_BAR = 6


class HotLine(NamedTuple):
    """A line of the user's code, with its share of the time."""

    place: str
    source: str
    share: float
    """The share of its phase, with the libraries that it calls but not the user's functions."""


class Hotspot(NamedTuple):
    """A function of the user's, with its times under cProfile."""

    function: str
    place: str
    calls: int
    own_ns: int
    """The time in the function itself, and in the built-ins and libraries that it calls."""
    total_ns: int


class Profile(NamedTuple):
    """The hot lines and functions of one phase on one case."""

    case: str
    phase: str
    """The phase: `import`, `parse`, `part1`, `part2` or `both`."""
    is_script: bool
    is_stopped: bool
    """Whether it was cut short, by a limit or by Ctrl-C."""
    ns: int
    """The time that the phase ran, measured or estimated."""
    lines: list[HotLine]
    hotspots: list[Hotspot]
    """The functions, with the costliest first."""


class _Trial(QuietView):
    """One part on one case. It is also the view of its extra runs."""

    def __init__(self, screen: Screen, task: Task, program: Program) -> None:
        super().__init__(screen)
        self.task, self.program, self.phase = task, program, program.phase_of(task.part or 1)
        self.samples: Samples = defaultdict(Counter)
        self.sampled: JobReport | None = None
        """The job that the samples are of."""
        self.seconds = 0.0
        self.plain: JobResult | None = None

    @property
    def is_stopped(self) -> bool:
        return self.plain is None or self.plain.job.stopped_by in (TIME, MEMORY)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        """Show nothing, since the plain run prints the same."""

    def ended(self, task: Task, job: JobReport) -> None:
        if self.plain is None:
            self.sampled, self.seconds = job, job.last.seconds


class Profiler(Observer, AbstractContextManager["Profiler"]):
    """An observer that samples each part's lines before it is solved."""

    def __init__(self, screen: Screen, runner: Runner) -> None:
        self._screen, self._runner = screen, runner
        self._trials: list[_Trial] = []
        self._completed: dict[str, Profile] = {}

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        """Show what it has found, even after Ctrl-C."""
        if error_type in (None, KeyboardInterrupt):
            _show_profiles(self._screen, self.profiles())

    def solving(self, task: Task, program: Program) -> None:
        trial = _Trial(self._screen, task, program)
        self._trials.append(trial)
        with _sampling_marks(trial.samples) as shared:
            self._again(trial, "sample_lines", {"phase": trial.phase, "shared": shared})

    def solved(self, result: JobResult) -> None:
        self._trials[-1].plain = result

    def as_json(self) -> dict[str, object]:
        """Return the keys that `--profile` adds to the JSON."""
        found = self.profiles()
        hotspots = [(profile, each) for profile in found for each in profile.hotspots]
        lines = [(profile, line) for profile in found for line in profile.lines]
        lines.sort(key=lambda pair: -pair[0].ns * pair[1].share)
        return {
            key: [{"case": each.case, "phase": each.phase, **row._asdict()} for each, row in rows]
            for key, rows in (("profile", hotspots), ("lines", lines))
        }

    def complete(self, report: DayReport) -> None:
        """Add the functions, and the lines of those phases that were too quick to be sampled."""
        answered = [result.task for result in report.results if result.answer is not None]
        self._trials = [each for each in self._trials if each.is_stopped or each.task in answered]
        for phase, trial in self._chosen().items():
            profile = _sampled(trial, phase)
            if phase == "import" or trial.is_stopped:
                continue
            if _marks(trial, phase).total() < _ENOUGH_SAMPLES:
                result = self._again(trial, "time_lines", {"phase": phase})
                marks = dict(result.reply.get("marks", []))
                profile = profile._replace(lines=_hot_lines(marks, result.job))
            self._completed[phase] = profile
            hotspots = _hotspots(self._again(trial, "profile", {"phase": phase}))
            self._completed[phase] = profile._replace(hotspots=hotspots)

    def profiles(self) -> list[Profile]:
        """Return the profiles so far. It runs nothing, and so can be called after Ctrl-C."""
        return [
            self._completed.get(phase) or _sampled(trial, phase)
            for phase, trial in self._chosen().items()
            if phase in self._completed
            or _marks(trial, phase).total() >= _FEWEST_SAMPLES
            or (trial.is_stopped and phase == trial.phase and _marks(trial, phase))
        ]

    def _chosen(self) -> dict[str, _Trial]:
        """Return, for each phase, the trial on the last case that it ran on."""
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

    def _again(self, trial: _Trial, action: str, options: "ActionOptions") -> JobResult:
        unattended = self._runner.options._replace(
            keyboard=NO_KEYBOARD, pdb=False, keeps_output=False
        )
        runner = self._runner.derive(trial, options=unattended)
        return runner.run_job(action, trial.task, trial.program, options)


def _marks(trial: _Trial, phase: str) -> Counter[int]:
    return trial.samples[{"import": IMPORTING, "parse": PARSING}.get(phase, SOLVING)]


def _sampled(trial: _Trial, phase: str) -> Profile:
    assert trial.task.case is not None
    marks, reply = _marks(trial, phase), trial.plain.reply if trial.plain else {}
    everything = sum(each.total() for each in trial.samples.values())
    estimate = round(trial.seconds * 1e9 * marks.total() / (everything or 1))
    times = {"import": reply.get("load_ns"), "parse": reply.get("parse_ns")}
    ns = times.get(phase, reply.get("part_ns")) or estimate
    last_stage = max((stage for stage, seen in trial.samples.items() if seen), default=SOLVING)
    is_stopped = trial.is_stopped and marks is trial.samples[last_stage]
    lines = _hot_lines(marks, trial.sampled) if trial.sampled else []
    return Profile(trial.task.case.label, phase, trial.program.is_script, is_stopped, ns, lines, [])


def _hotspots(result: JobResult) -> list[Hotspot]:
    hotspots = []
    for row in result.reply.get("functions", []):
        name = row["name"].replace(".<locals>", "")
        place = place_name(display_path(row["file"]), row["file"], row["line"])
        hotspots.append(Hotspot(name, place, row["calls"], row["own_ns"], row["total_ns"]))
    return sorted(hotspots, key=lambda each: -each.own_ns)


@contextmanager
def _sampling_marks(samples: Samples) -> Iterator[str]:
    """Yield the file for a job to keep its mark in, and add to `samples` during the block."""
    has_ended = Event()

    def take_samples(slots: memoryview) -> None:
        while not has_ended.is_set():
            time.sleep(_INTERVAL)
            stage, mark = slots[STAGE], slots[MARK]
            if stage != IDLE and mark:
                samples[stage][mark] += 1

    with TemporaryDirectory(prefix="aoc-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "mark")
        path.write_bytes(bytes(mmap.PAGESIZE))
        with (
            path.open("r+b") as stream,
            mmap.mmap(stream.fileno(), 0) as memory,
            memoryview(memory).cast("I") as slots,
        ):
            sampler = Thread(target=take_samples, args=[slots], daemon=True)
            sampler.start()
            try:
                yield str(path)
            finally:
                has_ended.set()
                sampler.join()


def _hot_lines(weights: Mapping[int, int], job: JobReport) -> list[HotLine]:
    """Return the lines of the marks, hottest first. `weights` are samples or nanoseconds."""
    files = dict(enumerate(job.files.marked, start=1))
    numbered = ((*divmod(mark, LINES_IN_A_FILE), weight) for mark, weight in weights.items())
    places = {(files[n], line): weight for n, line, weight in numbered if n in files}
    sources = {file: _sources_in(file) for file in {file for file, _ in places}}
    whole = sum(places.values())
    return [
        HotLine(
            place_name(display_path(file), file, line), sources[file].get(line, ""), weight / whole
        )
        for (file, line), weight in Counter(places).most_common()
        if weight >= whole * _SMALLEST_KEPT_SHARE
    ]


def _sources_in(file: str) -> dict[int, str]:
    """Return each statement's text by its first line. A block gives only its first line."""
    text = source_text(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError):  # it may be for a newer Python than ours
        nodes = []
    lines = [line.strip() for line in text.split("\n")]
    sources = dict(enumerate(lines, start=1))
    for node in nodes:
        if isinstance(node, ast.stmt) and not (hasattr(node, "body") or hasattr(node, "cases")):
            sources[node.lineno] = " ".join(lines[node.lineno - 1 : node.end_lineno])
    return {line: source[:_LONGEST_SOURCE] for line, source in sources.items()}


def _show_profiles(screen: Screen, profiles: list[Profile]) -> None:
    for profile in profiles:
        is_whole = profile.is_script and profile.phase == "both"
        title = bold(f"{'the whole script' if is_whole else profile.phase} on {profile.case}")
        remark = ", slowed by the profiler" if profile.hotspots else ""
        screen.print("", [title, dim(", until it was stopped" if profile.is_stopped else remark)])
        if profile.hotspots:
            screen.print(*screen.columns(_functions(profile), "  > > <  >  >  <"))
        if profile.lines:
            screen.print(*screen.columns(_lines(screen, profile), "  > <  <  <"))
        else:
            why = "it runs none of yours, or it fails when they are marked"
            screen.say(f"  No lines: {why}.", "dim")


def _functions(profile: Profile) -> list[list[Line]]:
    whole = sum(hotspot.own_ns for hotspot in profile.hotspots) or 1
    rows: list[list[Line]] = [[dim(name) for name in ("own", "", "", "total", "calls", "function")]]
    for function, place, calls, own_ns, total_ns in profile.hotspots[:_MAX_HOTSPOTS]:
        times = [format_ns(own_ns), *_share_cells(own_ns / whole), duration(total_ns)]
        rows.append([*times, f"{calls:,}", [function, dim(f"  {place}")]])
    return rows


def _lines(screen: Screen, profile: Profile) -> list[list[Line]]:
    first, *rest = profile.lines[:_MAX_LINES]
    lines = [first, *(line for line in rest if line.share >= _SMALLEST_SHARE)]
    # Without its folder, a place leaves room for the source.
    places = [PurePath(line.place).name for line in lines]
    room = max(20, screen.width - max(map(cells, places)) - len("  share     ") - _BAR - 1)
    rows: list[list[Line]] = [[dim("share"), "", dim("line")]]
    for line, place in zip(lines, places, strict=True):
        source = line.source
        if screen.is_terminal and cells(source) > room:
            source = clipped(source, room - 1) + "…"
        rows.append([*_share_cells(line.share), dim(place), source])
    return rows


def _share_cells(share: float) -> list[Line]:
    return [f"{share:.0%}", Span(bar(share, _BAR), "cyan")]
