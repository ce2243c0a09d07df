"""The main kind of solution: a module under `days/` that fits `aoc.protocol`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aoc.core.files import content_of, loose_text_of
from aoc.core.formatting import display_path
from aoc.engine.context import Context
from aoc.engine.origins import Origins
from aoc.engine.pool import WorkerPool
from aoc.engine.program import Delivery, Program
from aoc.engine.results import Task
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH

if TYPE_CHECKING:
    from aoc.engine.program import RunJob
    from aoc.worker.messages import FileRules


class DayProgram(Program):
    """A day module, whose functions are handed the text and return the answers."""

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        file, layout = solution.path, solution.layout
        assert layout.package is not None
        self._package = layout.package
        self.spec["driver"] = "day"
        self.spec["module"] = f"{self._package.name}.{file.parent.name}.{file.stem}"
        self.spec["package"] = [self._package.name, str(self._package.folder)]
        # This only saves a job: `learn_phases` corrects it by what the module turns out to have.
        source = content_of(file)
        seems_to_solve_both = b"\ndef solve(" in b"\n" + source and b"def part1" not in source
        self.spec["phases"] = [BOTH] if seems_to_solve_both else ["part1", "part2"]
        self.spec["calls"] = {BOTH: "solve"}
        if not solution.plugin:  # whose neighbours are not its own
            self.root, self.in_workspace = str(layout.root), True
            self.spec["last_on_path"] = [self.root]  # last, so that a random.py there hides nothing

    def deliver(self, task: Task, run: RunJob, pool: WorkerPool, origins: Origins) -> Delivery:
        """Run in place. On another text, run again in a copy if a user's file was to be changed."""
        case = task.case
        assert case is not None
        if case.is_own:
            return Delivery(run(self.job_spec(case, {}), None))
        logs = origins.unchanged_under(self.root)
        disposable = [path for path, origin in logs.items() if not origin.has_own_work]
        guard: FileRules = {"root": self.root, "disposable": disposable, "logs": list(logs)}
        job = run(self.job_spec(case, guard), None)
        if job.refused is None:
            return Delivery(job)
        origins.record(job, case, self.path)
        copy = pool.sandbox().copy(task, self, origins.omitted_from_copy(self.path))
        note = (
            f"{display_path(job.refused)} was left as it is: only a run on your input may change "
            f"it. So {case.label} ran in a throwaway copy of the workspace."
        )
        return Delivery(run(self.job_spec(case, copy), None), (note,))

    def learn_phases(self, phases: list[str]) -> None:
        self.spec["phases"] = [BOTH] if BOTH in phases else ["part1", "part2"]

    def may_define_part2(self) -> bool:
        return "part2" in loose_text_of(self.path)

    def missing_module_advice(self, module: str, has_package: bool) -> str | None:
        name, folder = self._package
        if has_package or module == name.partition(".")[0]:
            return (
                "Check the name. A helper days/grid.py is imported as `from days.grid import ...`."
            )
        for helper in folder.glob(f"**/{module}.py"):
            dotted = ".".join(helper.relative_to(folder).with_suffix("").parts)
            return f"Import your helper as `from {name}.{dotted} import ...`."
        return None
