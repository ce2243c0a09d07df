"""How many parts of other people's repositories are right after `aoc init` and `aoc learn`.

It fetches nothing. Clone each repository of adoption.toml to CLONES/OWNER/NAME, and name a solver:
a command that takes a year, a day and a part, reads the input, and prints the right answer.

    python benchmarks/adoption.py CLONES --solver COMMAND --python ENV --save before.json
    python benchmarks/adoption.py CLONES --solver COMMAND --python ENV --compare before.json

With --served it measures the repositories that commit no inputs, after `aoc fetch` has brought them
another repository's from the tests' stand-in of the site. That needs the `test` extra too.

This runs strangers' code. Read it first, and cut it off from the network, as `unshare -n` does.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from scratch import REPOSITORY, Scratch, judge, scratch, script

from aoc.core.puzzle import Clock

INIT, LEARN, OTHER = "after init", "after learn", "on another's input"
TOLD = "after learn, with the owner's runner if need be"
STAGES = INIT, LEARN, OTHER, TOLD
RIGHT, WRONG, NONE, SLOW = "right", "another answer", "no answer", "too slow"
SECONDS = 3
Answers = dict[int, str]
Verdicts = dict[str, dict[str, str]]
"""The verdict on each part, by stage and then by a name such as `owner/name 4 1`."""


class Repository(NamedTuple):
    """A row of adoption.toml, with the folder of its clone."""

    name: str
    clone: Path
    commit: str
    year: int
    inputs: str = ""
    runner: str = ""

    def input_of(self, day: int) -> Path | None:
        if not self.inputs:
            return None
        paths = (path for path in self.clone.glob(self.inputs.format(day=day)) if path.is_file())
        return max(paths, key=lambda path: path.stat().st_size, default=None)


def repositories_in(clones: Path) -> Iterator[Repository]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for owner, rows in table.items():
        for name, row in rows.items():
            repository = Repository(f"{owner}/{name}", clones / owner / name, **row)
            git = ["git", "-C", str(repository.clone), "rev-parse", "HEAD"]
            head = subprocess.run(git, capture_output=True, text=True).stdout
            if not head.startswith(repository.commit):
                raise SystemExit(f"{repository.clone} is not a clone at {repository.commit}.")
            yield repository


@cache
def right_answers(solver: str, year: int, day: int, path: Path | None) -> Answers:
    """Return the solver's answers to an input, without the parts that it cannot solve."""
    answers = {}
    for part in () if path is None else (1,) if day == 25 else (1, 2):
        assert path is not None
        command = [*shlex.split(solver), str(year), str(day), str(part)]
        text = path.read_text(encoding="utf-8", errors="replace").rstrip("\n")
        with suppress(subprocess.SubprocessError):
            done = subprocess.run(
                command, input=text, capture_output=True, text=True, check=True, timeout=20
            )
            answers[part] = done.stdout.strip()
    return answers


class Adoption:
    """One repository, in a throwaway clone that the tool may change."""

    def __init__(self, repository: Repository, place: Scratch, options: argparse.Namespace) -> None:
        self._repository, self._options = repository, options
        self._root = place.root / repository.clone.name
        self._environment = place.environment | {"HOME": str(place.root / "home")}
        self._environment |= {"AOC_PYTHON": options.python, "MPLBACKEND": "agg"}
        subprocess.run(["git", "clone", "--quiet", repository.clone, self._root], check=True)

    def measure(self, others: list[Repository], verdicts: Verdicts) -> None:
        """Add the verdicts on each day that has a solution and an input, and is quick enough."""
        ours = self._repository
        self._aoc("init", "--year", str(ours.year))
        owners = dict.fromkeys(range(1, 26), ours) if ours.inputs else self._fetch_from(others)
        for day, owner in owners.items():
            answers = self._answers(owner, day)
            first = self._run(day, answers) if answers else {}
            if not first or SLOW in first.values():
                continue
            verdicts[INIT] |= first
            self._learn(day, answers)
            verdicts[LEARN] |= (learnt := self._run(day, answers))
            rivals = (each for each in others if self._answers(each, day) not in ({}, answers))
            if other := next(rivals, None):
                flags = "--input", str(other.input_of(day))
                verdicts[OTHER] |= self._run(day, self._answers(other, day), *flags)
            if ours.runner and set(learnt.values()) != {RIGHT}:
                self._learn(day, answers, "--run", ours.runner)
                learnt = self._run(day, answers)
            verdicts[TOLD] |= learnt

    def _fetch_from(self, others: list[Repository]) -> dict[int, Repository]:
        """Fetch each day's input from the stand-in, and return whose input that was."""
        sys.path.append(str(REPOSITORY / "tests"))
        standin, year = import_module("support.standin"), self._repository.year
        lenders = ((day, each) for day in range(1, 26) for each in reversed(others))
        owners = {day: each for day, each in lenders if self._answers(each, day)}
        certificate = self._root.parent / "authority.pem"
        standin.authority()[0].cert_pem.write_to_path(certificate)
        with closing(standin.StandIn(Clock())) as site:
            for day, owner in owners.items():
                path = owner.input_of(day)
                assert path is not None
                site.story(year, day).input = path.read_text(encoding="utf-8").rstrip("\n") + "\n"
            online = {"https_proxy": site.url, "SSL_CERT_FILE": str(certificate)}
            days = (f"{year}/{day}" for day in owners)
            self._aoc("fetch", *days, AOC_SESSION=standin.TOKEN, **online)
        return owners

    def _answers(self, repository: Repository, day: int) -> Answers:
        return right_answers(self._options.solver, repository.year, day, repository.input_of(day))

    def _learn(self, day: int, answers: Answers, *flags: str) -> None:
        """Learn from the accepted answers, and take them away, so that only settings can help."""
        path = self._root / f".aoc/answers/{self._repository.year}/day{day:02}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"part{n} = {json.dumps(text)}\n" for n, text in answers.items()))
        self._aoc("learn", f"{self._repository.year}/{day}", "--timeout", str(2 * SECONDS), *flags)
        path.unlink()

    def _run(self, day: int, answers: Answers, *flags: str) -> dict[str, str]:
        """Return the verdicts on a day's parts, or none if the tool found no solution."""
        selector = f"{self._repository.year}/{day}"
        output = self._aoc("run", selector, "--json", "--timeout", str(SECONDS), *flags)
        rows = json.loads(output)["results"]
        verdicts = dict.fromkeys(answers if rows else (), NONE)
        for row in rows:
            if row["status"] == "timeout":
                verdicts |= dict.fromkeys(answers, SLOW)
            elif row["answer"] is not None and verdicts.get(row["part"]) == NONE:
                verdicts[row["part"]] = RIGHT if row["answer"] == answers[row["part"]] else WRONG
        return {f"{self._repository.name} {day} {n}": each for n, each in verdicts.items()}

    def _aoc(self, *arguments: str, **variables: str) -> str:
        return subprocess.run(
            [self._options.aoc, *arguments],
            cwd=self._root,
            env=self._environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        ).stdout


def summary(verdicts: Mapping[str, str]) -> str:
    counts = Counter(each for each in verdicts.values() if each != SLOW)
    return f"{counts[RIGHT]} of {counts.total()} right, {counts[WRONG]} with another answer"


def nothing_is_lost(before: Verdicts, after: Verdicts) -> bool:
    """Print what changed, and judge the parts that both measurements were quick enough for."""
    lost = 0
    for stage in STAGES:
        for part in sorted(before.get(stage, {}).keys() & after[stage].keys()):
            old, new = before[stage][part], after[stage][part]
            if old != new and SLOW not in (old, new):
                print(f"{part}, {stage}: {old}, now {new}")
                lost += old == RIGHT or new == WRONG
    return judge("parts that were lost", lost, at_most=0)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, help="the folder that holds OWNER/NAME")
    parser.add_argument("--solver", required=True, help="the command that gives right answers")
    parser.add_argument("--python", default=sys.executable, help="has the solutions' packages")
    parser.add_argument("--aoc", default=script("aoc"), help="another installation to measure")
    parser.add_argument("--served", action="store_true", help="those that commit no inputs")
    parser.add_argument("--only", default="", help="a piece of the repositories' names")
    parser.add_argument("--save", type=Path, help="a file to write each part's verdict to")
    parser.add_argument("--compare", type=Path, help="a file that --save wrote")
    options = parser.parse_args()

    repositories = list(repositories_in(options.clones.absolute()))
    verdicts: Verdicts = {stage: {} for stage in STAGES}
    group = [each for each in repositories if bool(each.inputs) != options.served]
    for repository in (each for each in group if options.only in each.name):
        others = [each for each in repositories if each.year == repository.year]
        found: Verdicts = {stage: {} for stage in STAGES}
        with scratch() as place:
            Adoption(repository, place, options).measure(others, found)
        print(repository.name, *(f"\n  {each}: {summary(found[each])}" for each in STAGES))
        verdicts = {stage: verdicts[stage] | found[stage] for stage in STAGES}
    print("In all", *(f"\n  {stage}: {summary(verdicts[stage])}" for stage in STAGES))
    if options.save:
        options.save.write_text(json.dumps(verdicts, indent=1))
    return not options.compare or nothing_is_lost(json.loads(options.compare.read_text()), verdicts)


if __name__ == "__main__":
    sys.exit(not main())
