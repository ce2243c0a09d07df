"""A user with a workspace, a token and a command line, all of them in one temporary folder."""

import atexit
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from unittest import mock

from aoc.launcher import run_command_line
from support.clock import SharedClock
from support.standin import TOKEN, StandIn, authority

REPOSITORY = Path(__file__).parents[2]
BYTECODE = Path(tempfile.mkdtemp(prefix="aoc-bytecode-"))
atexit.register(shutil.rmtree, BYTECODE, ignore_errors=True)
DEAD_PROXY = "http://127.0.0.1:9"
SOLUTION = """
    import math

    def parse(text):
        return [int(line) for line in text.split()]

    def part1(weights):
        return sum(weights)

    def part2(weights):
        return math.prod(weights)
"""
EXAMPLES = '[[example]]\ninput = "2\\n3\\n4"\npart1 = 9\npart2 = 24\n'
# The real entry point, on the shared clock.
_LAUNCH = """
import sys
import aoc.launcher
sys.path.append({tests!r})
from support.clock import SharedClock
aoc.launcher.main(SharedClock({clock!r}, {skips_sleep}))
"""


def sealed_environment(folder):
    """This process's environment, without anything that could lead to a real account or site."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy")
        and not name.startswith(("AOC", "PYTEST_", "PYTHON", "SSL_CERT"))
        and name not in ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "PAGER", "LESS")
        and name not in ("VIRTUAL_ENV", "CONDA_PREFIX", "EDITOR", "VISUAL", "BROWSER")
    }
    return kept | {
        "AOCD_DIR": str(folder / "aocd"),
        "https_proxy": DEAD_PROXY,
        "PYTHONIOENCODING": "utf-8",
        # Processes that tests start write nothing into the checkout or the environment.
        "PYTHONPYCACHEPREFIX": str(BYTECODE),
    }


@dataclass
class Ran:
    code: int
    out: str
    err: str

    def __post_init__(self):
        assert TOKEN not in self.text
        assert "aoc/launcher.py" not in self.text, "a traceback of ours"

    @property
    def text(self):
        """All that was printed, with single spaces, and with forward slashes in its paths."""
        printed = re.sub(rf"{re.escape(os.sep)}(?!x[01][0-9a-f])", "/", f"{self.out} {self.err}")
        return " ".join(printed.split())

    @property
    def json(self):
        return json.loads(self.out)

    def rows(self, *keys):
        """The JSON's results, cut down to `keys`."""
        rows = [tuple(row[key] for key in keys) for row in self.json["results"]]
        return rows if len(keys) > 1 else [value for (value,) in rows]


class User:
    def __init__(self, folder):
        self.home = folder
        self.root = self.cwd = folder / "my puzzlés"
        (self.root / "days").mkdir(parents=True)
        self.aocd = folder / "aocd"
        self.clock = SharedClock(folder / "clock")
        self.clock.set("2026-06-01T12:00:00")
        self.site = StandIn(self.clock)
        authority()[0].cert_pem.write_to_path(folder / "ca.pem")
        self.env = sealed_environment(folder) | {
            "https_proxy": self.site.url,
            "SSL_CERT_FILE": str(folder / "ca.pem"),
        }
        self.children = []

    def close(self):
        for child in self.children:
            child.kill()
            child.communicate()
        self.site.close()

    def log_in(self):
        self.env["AOC_SESSION"] = TOKEN
        return self

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def day(self, code=SOLUTION, examples=EXAMPLES, text=None, name="2024/day05"):
        """Write a day, by default one that solves the stand-in's puzzle."""
        stem = name.split("_")[0]
        if examples is not None:
            self.write(f"days/y{stem}.toml", examples)
        if text is not None:
            self.write(f"inputs/{stem}.txt", text)
        return self.write(f"days/y{name}.py", code)

    def leave_workspace(self):
        self.cwd = self.home / "elsewhere"
        self.cwd.mkdir()

    def aoc(self, *arguments, stdin=b"", encoding="utf-8"):
        """Run a command line in this process, which spares the tests its start-up."""
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding, newline="\n") for _ in range(2))
        with (
            mock.patch.dict(os.environ, self.env, clear=True),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
            chdir(self.cwd),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            code = run_command_line(list(map(str, arguments)), self.clock)
        return Ran(code, *(stream.detach().getvalue().decode(encoding) for stream in (out, err)))

    def command(self, *arguments, skips_sleep=True):
        tests, clock = str(REPOSITORY / "tests"), str(self.clock.path)
        launch = _LAUNCH.format(tests=tests, clock=clock, skips_sleep=skips_sleep)
        return [sys.executable, "-P", "-c", launch, *map(str, arguments)]

    def spawn(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        child = subprocess.Popen(
            command, cwd=self.cwd, env=self.env, encoding="utf-8", **pipes | options
        )
        self.children.append(child)
        return child

    def start(self, *arguments, **options):
        """Start a command line as a process of its own."""
        return self.spawn(self.command(*arguments), **options)

    def finish(self, child, stdin=None):
        out, err = child.communicate(stdin, timeout=120)
        self.children.remove(child)
        return Ran(child.returncode, out or "", err or "")

    def python(self, *arguments):
        return self.finish(self.spawn([sys.executable, *map(str, arguments)]))

    def pytest(self, *arguments):
        return self.python("-m", "pytest", "-p", "no:hypothesispytest", *arguments)


def eventually(condition, describe=lambda: ""):
    """Wait for `condition`. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, f"it never happened\n{describe()}"
        time.sleep(0.01)
    return value
