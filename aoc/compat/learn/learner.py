"""Learning one day: the search for the settings under which it gives its accepted answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from aoc.compat.init.draft import Table
from aoc.compat.learn.inputs import Opened, find_opened
from aoc.compat.learn.places import Value, last_values, places_of, rival_for
from aoc.compat.learn.rules import is_short, rule_for, with_shape
from aoc.compat.learn.runner import OwnRunner
from aoc.compat.learn.trials import Files, Setup, Trial, Trials
from aoc.core.case import Case
from aoc.core.files import content_of
from aoc.core.text import read_file
from aoc.engine.results import DoubtCause
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.workspace.inputs import why_not_an_input
from aoc.workspace.settings import FUNCTIONS, SCRIPT

NOT_PRINTED = ""
"""The reply of an owner who says that a part is not printed at all."""
_MAX_FILES, _MAX_INPUTS = 8, 3
_MAX_CACHE_LENGTH = 200
"""The length below which a file that holds an answer is a cache of it, and no input."""
_Pick = Callable[[Solution, int, Sequence[Value]], str | None]
"""A function that asks the owner which value is a part's answer. None leaves the part as it is."""


class Status(StrEnum):
    """The result of learning one part. The values are public, in JSON."""

    RIGHT = "right"
    LEARNT = "learnt"
    NOT_PRINTED = "not_printed"
    NOT_FOUND = "not_found"
    UNCLEAR = "unclear"
    UNCHECKED = "unchecked"
    NO_INPUT = "no_input"


class Finding(NamedTuple):
    """The status of one part, with its grounds."""

    part: int
    status: Status
    answer: str | None = None
    line: str | None = None
    """The line of output that the answer is read from."""
    note: str = ""
    values: Sequence[Value] = ()
    """The values to choose among, if it is unclear."""


class Lesson(NamedTuple):
    """The findings about one day, and the settings that follow from them."""

    solution: Solution
    findings: list[Finding]
    settings: Table
    """The changes to the day's settings. None removes one."""
    opened: Opened | None = None


class Known(NamedTuple):
    """The evidence that a day is learnt from."""

    parts: tuple[int, ...]
    accepted: Mapping[int, str]
    """The answers that the site accepted for the day's input."""
    others: Mapping[int, str]
    """The answers that it accepted for another text, which the solution may be reading instead."""
    examples: Sequence[Case]
    siblings: Sequence[Path]
    """The day's other files that can be run."""
    runner: OwnRunner | None = None


class Learner:
    """The search for one day's settings. Where no answer is known, `pick` asks the owner."""

    def __init__(self, trials: Trials, solution: Solution, known: Known, pick: _Pick) -> None:
        self._trials, self._solution, self._known, self._pick = trials, solution, known, pick
        self._parts = known.parts
        answers = {**known.others, **known.accepted}
        self._answers = {part: answers[part] for part in known.parts if part in answers}
        self._runner_setups: list[Setup] = []
        """The set-ups with the owner's runner that were tried, the likeliest first."""

    def learn(self) -> Lesson:
        """Return the settings that read the most answers, and a finding for each part."""
        stated = self._trials.stated
        if all(run.has_read for run in self._runs(stated)):
            # It reads this text, so a short answer to another could be found only by chance.
            self._keep_answers(p for p, answer in self._answers.items() if not is_short(answer))
        setup = self._search() if self._answers else self._with_runner_if_it_helps(stated)
        if not setup.case.text and not any(run.program.seems_inline for run in self._runs(setup)):
            return Lesson(self._solution, [Finding(p, Status.NO_INPUT) for p in self._parts], {})
        # An answer to another text that was not found says nothing about this one.
        self._keep_answers(self._right(setup))
        for part in self._right(setup):
            if _has_outdated_rule(self._trials.run(setup, part), part):
                setup = self._with_rule(setup, part)
        for part in self._missing(setup):
            if self._is_left_out(setup, part):
                setup = self._with_part_unsolved(setup, part)
        for part in self._parts:
            if part not in self._answers:
                setup = self._with_owners_pick(setup, part)
        findings = [self._finding(setup, part) for part in self._parts]
        # A path that only may mean the input is recorded once an accepted answer has confirmed it.
        doubts = (each.cause for run in self._runs(setup) for each in run.result.doubts)
        is_sure = self._right(setup) or DoubtCause.UNCLEAR_INPUT not in doubts
        opened = find_opened(self._trials, setup, self._parts) if is_sure else None
        return Lesson(self._solution, findings, self._trials.settings_of(setup), opened)

    def _keep_answers(self, parts: Iterable[int]) -> None:
        """Look from now on only for the answers accepted for this input, and those of `parts`."""
        kept = {*parts, *self._known.accepted}
        self._answers = {part: answer for part, answer in self._answers.items() if part in kept}

    def _search(self) -> Setup:
        """Return the first set-up that gives every answer, or else the one that gives the most."""
        best = self._without_false_inline(self._trials.stated)
        stages: list[Callable[[Setup], Iterator[Setup]]] = [
            self._with_other_inputs,
            self._without_final_newline,
            self._with_runner,
            self._with_other_calls,
            *(partial(self._with_other_form, part) for part in self._parts),
            *(partial(self._with_other_file, part) for part in self._parts),
        ]
        for propose in stages:
            if not self._missing(best):
                break
            for setup in map(self._with_rules, propose(best)):
                if len(self._missing(setup)) < len(self._missing(best)) and self._is_true(setup):
                    best = setup
                if not self._missing(best):
                    break
        return best

    def _without_false_inline(self, stated: Setup) -> Setup:
        """Drop a stated `inline` from a day that is seen to read the text, and is no less right."""
        plain = stated.changed({"input_as": None})
        if self._solution.stated_run_config().input_as != "inline" or not stated.case.text:
            return stated
        has_read = all(run.has_read for run in self._runs(plain))
        return plain if has_read and self._right(plain) >= self._right(stated) else stated

    def _is_true(self, setup: Setup) -> bool:
        """Return whether other texts bear out what a set-up says of its input.

        With `inline` they must leave the answers as they are, and with a runner they must not.
        """
        stated = setup.settings
        inline = {
            part
            for part in self._parts
            if "inline" in (stated.get("input_as"), stated.get(f"input_as{part}"))
        }
        if not (inline or "run" in stated):
            return True
        text, middle = setup.case.text, len(setup.case.text) // 2
        halves = (
            setup.case._replace(text=half, path=None) for half in (text[:middle], text[middle:])
        )
        return bool(inline) == all(
            (run := self._trials.run(setup, part, half)) and run.answer == self._answers[part]
            for half in halves
            for part in self._right(setup).intersection(inline or self._parts)
        )

    def _without_final_newline(self, best: Setup) -> Iterator[Setup]:
        """Yield the input as it is when pasted, since much code is written for just that."""
        runs = self._runs(best)
        is_read = any(
            run.program.run_config.input_as not in ("text", "lines", "inline") for run in runs
        )
        has_newline = content_of(best.case.path).endswith(b"\n")
        if is_read and has_newline and not any(run.has_timed_out for run in runs):
            yield best.without_rules().changed({"final_newline": False})

    def _with_runner(self, _best: Setup) -> Iterator[Setup]:
        runner = self._known.runner
        for setup in runner.setups(self._trials, self._solution) if runner else ():
            self._runner_setups.append(setup)
            yield setup
            yield from self._without_final_newline(setup)

    def _with_runner_if_it_helps(self, stated: Setup) -> Setup:
        """Return a set-up with the owner's runner, if the day runs with it and fails without.

        This is for a day that has no accepted answer to check the runner against.
        """
        if stated.case.text and not any(run.job.has_succeeded for run in self._runs(stated)):
            for setup in self._with_runner(stated):
                done = (run for run in self._runs(setup) if run.job.has_succeeded)
                if any(last_values(run.printout.stdout) for run in done):
                    return setup
        return stated

    def _with_other_form(self, part: int, best: Setup) -> Iterator[Setup]:
        """Yield the other forms in which a part that fails may take its input, unlike the other."""
        run = self._trials.run(best, part)
        if run and part in self._missing(best) and self._right(best):
            for mode in _other_forms(run):
                yield best.changed({f"input_as{part}": mode})

    def _with_other_inputs(self, stated: Setup) -> Iterator[Setup]:
        setups = _input_setups(self._trials, self._runs(stated), self._answers)
        if self._solution.layout.package:  # whose inputs are not for the settings to move
            setups = [setup for setup in setups if "inputs" not in setup.settings]
        for base in (stated, *setups):
            yield from _with_files(base, self._solution.paths)

    def _with_other_calls(self, best: Setup) -> Iterator[Setup]:
        base = best.without_rules()
        for settings in _call_settings(self._runs(base)):
            yield from _with_files(base.changed(settings), self._solution.paths)

    def _with_other_file(self, part: int, best: Setup) -> Iterator[Setup]:
        if part in self._missing(best):
            others = [path for path in self._known.siblings if path not in self._solution.paths]
            for path in filter(_can_be_named, others[:_MAX_FILES]):
                yield best.without_rules().with_file(part, path)

    def _with_rules(self, setup: Setup) -> Setup:
        """Return the set-up with a rule for each answer that needs one, and has a place."""
        tried: set[int] = set()
        # One part's rule can end the reading of the other by its place, so look at both again.
        while parts := sorted(self._missing(setup) - tried):
            tried.add(parts[0])
            setup = self._with_rule(setup, parts[0])
        return setup

    def _with_rule(self, setup: Setup, part: int) -> Setup:
        rule = rule_for(self._trials, setup, part, self._answers, self._known.examples)
        run = self._trials.run(setup, part)
        if rule is None or run is None:
            return setup
        ruled = setup.changed(with_shape(rule, run.printout).as_settings(part))
        return ruled if part in self._right(ruled) else setup

    def _is_left_out(self, setup: Setup, part: int) -> bool:
        """Return whether the part's file runs well, and gives only the other part's answer."""
        other, run = 3 - part, self._trials.run(setup, part)
        if other not in self._right(setup):
            return False
        if run is None:
            return True
        ours, theirs = self._answers[part], self._answers[other]
        if not is_short(ours) and places_of(ours, part, _all_output(run)):
            return False
        if self._is_unsolved(setup, part):
            return self._rival(run, part) is None
        gives_theirs = run.answer == theirs or places_of(theirs, other, _all_output(run))
        return bool(run.job.has_succeeded and gives_theirs) and self._rival(run, part) is None

    def _rival(self, run: Trial, part: int) -> str | None:
        theirs = self._answers.get(3 - part, "")
        return rival_for(self._answers[part], part, run.printout.stdout or _all_output(run), theirs)

    def _with_part_unsolved(self, setup: Setup, part: int) -> Setup:
        if self._is_unsolved(self._trials.stated, part) and self._is_unsolved(setup, part):
            return setup
        for silenced in (setup.changed({f"answer{part}": ""}), setup, setup.with_file(part, None)):
            if self._is_unsolved(silenced, part) and self._right(setup) <= self._right(silenced):
                return silenced
        return setup

    def _with_owners_pick(self, setup: Setup, part: int) -> Setup:
        values = self._values_to_offer(setup, part)
        picked = self._pick(self._solution, part, values) if values else None
        if picked is None:
            return setup
        if picked == NOT_PRINTED:
            return self._with_part_unsolved(setup, part)
        self._answers[part] = picked
        return self._with_rules(self._with_rule(setup, part))

    def _values_to_offer(self, setup: Setup, part: int) -> list[Value]:
        """Return the last few values of the part's run, if it is open which is its answer."""
        run = self._trials.run(setup, part)
        if run is None or not run.job.has_succeeded:
            return []
        if not (run.has_read or run.program.seems_inline):
            return []
        values = last_values(run.printout.stdout)
        if run.answer is None:
            is_stated = getattr(run.program.run_config, f"answer{part}") == ""
            if run.outcome.failure:
                return values
            if is_stated or any(each.answer for each in self._runs(setup)):
                return []
            return values or last_values(run.printout.stderr)
        read = {each.answer for each in self._runs(setup)}
        has_choice = _is_unsure(run) and any(value.text not in read for value in values)
        return values if has_choice or _has_outdated_rule(run, part) else []

    def _finding(self, setup: Setup, part: int) -> Finding:
        run, answer = self._trials.run(setup, part), self._answers.get(part)
        line = run.outcome.read_from if run else None
        has_rule = f"answer{part}" in setup.settings
        if answer is None:
            if values := self._values_to_offer(setup, part):
                return Finding(part, Status.UNCLEAR, values=values)
            if has_rule:
                return Finding(part, Status.NOT_PRINTED)
            return Finding(part, Status.UNCHECKED, run.answer if run else None, line)
        if part in self._right(setup):
            if part in self._right(self._trials.stated) and not has_rule:
                return Finding(part, Status.RIGHT, answer, line)
            return Finding(part, Status.LEARNT, answer, line, note=self._caveat(setup, part))
        if self._is_unsolved(setup, part) and self._is_left_out(setup, part):
            return Finding(part, Status.NOT_PRINTED, answer)
        places = places_of(answer, part, _all_output(run)) if run and run.has_read else []
        line = places[0].line if places and not is_short(answer) else None
        note = "" if line else self._why_not_found(run, part)
        if self._runner_setups and "run" not in setup.settings:
            note = f"With your runner: {self._why_not_by_runner(part)}"
        return Finding(part, Status.NOT_FOUND, answer, line, note=note)

    def _caveat(self, setup: Setup, part: int) -> str:
        """Return what the owner should know about a part that was learnt."""
        before = self._solution.file_for(part)
        if before and setup.files[part - 1] not in self._solution.paths:
            return f"{self._trials.name_of(before)} does not give it, and may be broken."
        is_chance = f"answer{part}" in setup.settings and is_short(self._answers[part])
        if is_chance and part in self._known.accepted:
            return "The answer is short, and may be there by chance."
        return ""

    def _why_not_by_runner(self, part: int) -> str:
        if any(part in self._right(self._with_rules(each)) for each in self._runner_setups):
            return "It gives that answer on any text, as if it kept its results."
        run = self._trials.run(self._runner_setups[0], part)
        if run and run.result.failure:
            said = _all_output(run).strip().rpartition("\n")[2]
            return " ".join([*run.result.failure.text.split("\n"), said]).strip()
        return self._why_not_found(run, part) or "It does not print that answer."

    def _why_not_found(self, run: Trial | None, part: int) -> str:
        if run is None:
            return "It has no file."
        if failure := run.result.failure:
            lines = failure.text.split("\n")
            named = [line for line in lines if line.startswith(failure.type or "\n")]
            return f"The run fails: {(named or lines)[0]}"
        if run.outcome.error and not run.has_read:
            return run.outcome.error.replace("\n", " ").partition(" If ")[0]
        if run.answer is not None:
            return f"The solution gives {run.answer}."
        if rival := self._rival(run, part):
            return f"It prints `{rival}`. If that is no answer, set `answer{part} = ''`."
        return ""

    def _right(self, setup: Setup) -> set[int]:
        """Return the parts that give their known answer."""
        runs = {part: self._trials.run(setup, part) for part in self._answers}
        return {part for part, run in runs.items() if run and run.answer == self._answers[part]}

    def _missing(self, setup: Setup) -> set[int]:
        return self._answers.keys() - self._right(setup)

    def _is_unsolved(self, setup: Setup, part: int) -> bool:
        run = self._trials.run(setup, part)
        return run is None or (run.answer is None and run.outcome.failure is None)

    def _runs(self, setup: Setup) -> list[Trial]:
        return self._trials.runs(setup, self._parts)


def _is_unsure(run: Trial) -> bool:
    return any(each.cause == DoubtCause.UNCLEAR_OUTPUT for each in run.outcome.doubts)


def _has_outdated_rule(run: Trial | None, part: int) -> bool:
    """Return whether the part's rule was learnt from an output of another shape."""
    return bool(run and getattr(run.program.run_config, f"shape{part}") and _is_unsure(run))


def _all_output(run: Trial) -> str:
    printout = run.printout
    return f"{printout.stdout}\n{printout.stderr}"


def _input_setups(trials: Trials, runs: Sequence[Trial], answers: Mapping[int, str]) -> list[Setup]:
    """Return set-ups to try for runs that ignored the stated input.

    There is one for each file that they opened and that could be the input, or else `inline`.
    """
    stated = trials.stated
    unread = [run for run in runs if not run.has_read and run.job.has_succeeded]
    opened = list(dict.fromkeys(path for run in unread for path in run.data_files))
    if unread and not opened:
        program = unread[0].program
        name = f"input_as{program.parts[0]}" if any(run.has_read for run in runs) else "input_as"
        return [] if program.holds_input else [stated.changed({name: "inline"})]
    long_answers = [answer for answer in answers.values() if not is_short(answer)]
    if not long_answers:  # a sample could give a short one by chance
        opened = [path for path in opened if not runs[0].program.delivery.is_sample(path)]
    setups = []
    for path in map(Path, opened):
        with suppress(SetupError):
            text = read_file(path)
            is_cache = len(text) < _MAX_CACHE_LENGTH and any(a in text for a in long_answers)
            if not (why_not_an_input(text) or is_cache) and _can_be_named(path):
                case = stated.case._replace(text=text, path=path)
                setups.append(stated.changed({"inputs": trials.name_of(path)})._replace(case=case))
    # An input is longer than a sample, or than a table that the solution also reads.
    return sorted(setups, key=lambda each: -len(each.case.text))[:_MAX_INPUTS]


def _call_settings(runs: Sequence[Trial]) -> Iterator[dict[str, str]]:
    """Yield other ways to run or call the files of those runs."""
    for run in runs:
        config = run.program.run_config
        if run.has_timed_out:
            continue
        if run.program.timed != SCRIPT:  # a notebook or a command has one way to be run
            continue
        if run.program.is_script:
            yield {"kind": FUNCTIONS}
            if not run.has_read and not config.arguments:
                yield {"input_as": "argument"}
            continue
        yield {"kind": SCRIPT}
        if config.part1 or config.part2:
            yield {"part1": config.part2 or "", "part2": config.part1 or ""}
        if config.both:
            yield {"both": "", "part1": config.both, "part2": ""}
            yield {"both": "", "part1": "", "part2": config.both}
        yield from ({"input_as": mode} for mode in _other_forms(run))


def _other_forms(run: Trial) -> list[str]:
    """Return the forms of an argument that a run of functions has not been given."""
    if run.program.is_script or run.has_timed_out:
        return []
    modes = ("text", "lines", "path", "stream")
    return [mode for mode in modes if mode != run.program.run_config.input_as]


def _with_files(setup: Setup, files: Sequence[Path]) -> list[Setup]:
    """Return the set-up for each way to give the parts to those files, the least changed first."""
    usable = [path for path in files if path in setup.files or _can_be_named(path)]
    pairs: list[Files] = list(dict.fromkeys([setup.files, *product(usable, usable)]))
    pairs.sort(key=lambda pair: sum(new != old for new, old in zip(pair, setup.files, strict=True)))
    return [setup._replace(files=pair) for pair in pairs]


def _can_be_named(path: Path) -> bool:
    """Return whether a setting can hold the path, which it reads as a pattern."""
    return not set(path.name) & set("{}*\\")
