"""Running a program that may open its input by itself, until it is seen to have read the text."""

from collections.abc import Collection

from aoc.running import routes
from aoc.running.delivery import Delivery, RunJob, job_fields, read_leftovers
from aoc.running.job import Job
from aoc.running.origins import Origin
from aoc.running.programs import Program
from aoc.running.results import Doubt, DoubtCause, Task
from aoc.running.routes import Route
from aoc.running.staging import Stage, Stager
from aoc.storage.text import shown
from aoc.worker.tracking import UNSEEN

_MAX_ATTEMPTS = 4
_BLIND = Doubt(
    DoubtCause.UNCLEAR_INPUT,
    "this disk does not show whether the program that it started read the text",
    "Add an example.",
)


class Attempts:
    """The runs of one program on one case. Nearly always the first is the only one.

    A copy of the workspace gets none of the `omitted` files. `origins` are those of earlier runs.
    """

    def __init__(
        self,
        task: Task,
        program: Program,
        run: RunJob,
        stager: Stager,
        omitted: Collection[str],
        origins: dict[str, Origin],
    ) -> None:
        assert task.case is not None
        self._task, self._case, self._program, self._run = task, task.case, program, run
        self._stager, self._omitted, self._origins = stager, omitted, origins
        self._needs_text = bool(task.case.text) and not program.holds_input

    def deliver(self) -> Delivery:
        """Run the program, and again by another route for as long as one may help."""
        program, route = self._program, self._stager.route_for(self._program)
        first = last = self._attempt(route)
        for _ in range(_MAX_ATTEMPTS - 1 if self._needs_text else 0):
            better = routes.next_route(route, program, last.job)
            if better is None:
                break
            route, last = better, self._attempt(better)
            if routes.is_refuted(route, program, last.job):
                return first
        if last.job.has_read_input:
            is_unseen = last.job.read_paths == {UNSEEN} and _BLIND not in last.doubts
            self._stager.remember(program, route._replace(reads_unseen=is_unseen))
        return last

    def _attempt(self, route: Route, needs_copy: bool = False) -> Delivery:
        program = self._program
        stage = self._stager.stage(self._task, program, route, self._omitted, needs_copy)
        job = self._run(job_fields(self._case, program, stage.files, route.folder))
        # A cache that was filled from this text stands for the text.
        leftovers = read_leftovers(job, self._origins)
        job.read_paths.update(path for path, each in leftovers.items() if each.is_of(self._case))
        doubts = []
        if stage.is_copy:
            doubts = self._look_for_unseen_read(job, stage)
        elif self._needs_text and routes.may_have_read_unseen(program, job):
            doubts = self._look_in_a_copy(job, route)
            if job.has_read_input and stage.mirror:  # it read past the substitute
                return self._attempt(route, needs_copy=True)
        doubts += [
            Doubt(
                DoubtCause.UNCLEAR_INPUT,
                f"nothing says that {shown(path)}, which was given the text, is the input",
                "Name the input's file as `inputs` in [tool.aoc].",
            )
            for path in routes.unnamed_paths(route, program)
            if path in job.read_paths
        ]
        notes = routes.route_notes(route, program, job) if job.has_read_input else []
        return Delivery(job, tuple(notes), tuple(doubts))

    def _look_for_unseen_read(self, job: Job, stage: Stage) -> list[Doubt]:
        """Note a reading of the text in a copy that did not go through Python's file functions."""
        assert stage.mirror is not None
        is_blind = job.has_started_program and not stage.mirror.shows_reading
        if job.has_read_input or not (is_blind or stage.mirror.has_been_read()):
            return []
        job.read_paths.add(UNSEEN)
        return [_BLIND] if is_blind else []

    def _look_in_a_copy(self, job: Job, route: Route) -> list[Doubt]:
        """Note whether a job that ran in place read its text unseen, by starting it in a copy.

        Only there may the file's access time be set back, so that a reading shows.
        """
        if route.reads_unseen:
            job.read_paths.add(UNSEEN)
            return []
        stage = self._stager.stage(self._task, self._program, route, self._omitted, needs_copy=True)
        assert stage.mirror is not None
        fields = job_fields(self._case, self._program, stage.files, route.folder)
        trial = self._run(fields, until=stage.mirror.has_been_read)
        doubts = self._look_for_unseen_read(trial, stage)
        if trial.has_read_input:
            job.read_paths.add(UNSEEN)
        return doubts
