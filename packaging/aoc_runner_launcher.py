"""A start-up hook that keeps the `aoc` command ours, although aocd installs one of that name.

Whichever wheel is unpacked last owns that file. aocd's runs `from aocd.runner import main`, so in
a process named `aoc`, and in no other, this answers that import with our launcher. Python calls it
at start-up: through the .start file from 3.15 on, and through the .pth file before.

It is not part of the `aoc` package, which would then hide a user's own helper of that name.
This word stops pytest from warning that it was imported so early: PYTEST_DONT_REWRITE.
"""

import os
import sys


def stand_in() -> None:
    """Put a stub in place of `aocd.runner` if this process is `aoc`. aoc.launcher removes it."""
    program = os.path.basename((getattr(sys, "argv", None) or [""])[0]).lower()
    if program in ("aoc", "aoc.exe", "aoc-script.py"):
        module = sys.modules.setdefault("aocd.runner", type(sys)("aoc_runner_stand_in"))
        vars(module)["main"] = _main


def _main() -> None:
    from aoc.launcher import main

    main()
