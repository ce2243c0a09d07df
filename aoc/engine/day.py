"""The main kind of solution: a module under `days/` that fits `aoc.protocol`."""

from aoc.core.files import content_of, loose_text_of
from aoc.engine.program import Program, Surroundings
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH


class DayProgram(Program):
    """A day module, whose functions are handed the text and return the answers."""

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        super().__init__(solution, part, surroundings)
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
            root = self.spec["root"] = str(layout.root)
            self.spec["in_workspace"] = True
            self.spec["last_on_path"] = [root]  # last, so that a random.py there hides nothing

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
