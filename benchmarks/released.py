"""Today's start-up beside an earlier commit's: `python benchmarks/released.py [REVISION]`.

Both are installed in the same way, each in an environment of its own in a temporary folder.
"""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from scratch import REPOSITORY, in_turns, judge, scratch

RELEASED = "4acf985"


def exported(revision: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", revision], cwd=REPOSITORY, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"git has no `{revision}` here. Give a commit, in a clone with history.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def installed(source: Path, environment: Path) -> str:
    """Install the source in a new environment, and return the path of its `aoc`."""
    scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
    if shutil.which("uv"):
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, environment], check=True)
        # Built again, because uv would not notice that the working tree has changed.
        flags = ["-p", str(environment), "--compile-bytecode", "--refresh-package", "aoc-runner"]
        subprocess.run(["uv", "pip", "install", "-q", *flags, source], check=True)
    else:
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([scripts / "python", "-m", "pip", "install", "-q", source], check=True)
    return str(scripts / ("aoc.exe" if sys.platform == "win32" else "aoc"))


def main(revision: str = RELEASED) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        old = installed(exported(revision, Path(folder, "source")), Path(folder, "old"))
        new = installed(REPOSITORY, Path(folder, "new"))
        with scratch() as place:
            place.add_day_4()
            _, answer = place.accept_day_4()
            assert all(answer in place.time(aoc, "run", "4")[1] for aoc in (old, new))
            commands = [(old, "run", "4"), (new, "run", "4"), (new, "--help"), (new, "--version")]
            then, now, usage, version = in_turns(60, *(partial(place.time, *c) for c in commands))
        with scratch() as place:
            place.add_trivial_days(250)
            seasons = [partial(place.time, aoc, "run", "--all") for aoc in (old, new)]
            assert all(season()[1].count(" 500 correct") == 2 for season in seasons)
            season_then, season_now = in_turns(3, *seasons)
    print(f"aoc run 4: {now * 1e3:.0f} ms; at {revision}: {then * 1e3:.0f} ms")
    print(f"250 days: {season_now:.2f} s; at {revision}: {season_then:.2f} s")
    print(f"aoc --help: {usage * 1e3:.0f} ms; aoc --version: {version * 1e3:.0f} ms")
    return all(
        [
            judge(f"aoc run 4, now / at {revision}", now / then, at_most=1.05),
            judge(f"250 days, now / at {revision}", season_now / season_then, at_most=1.5),
            judge("aoc --help / aoc run 4", usage / now, at_most=1),
            judge("aoc --version / aoc run 4", version / now, at_most=1),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:2]))
