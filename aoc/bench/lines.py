"""Hot lines: sampling the mark that a job keeps in shared memory, and naming the lines."""

import ast
import mmap
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import NamedTuple

from aoc.running.job import Job, Place
from aoc.storage.text import encoding_of, shown, unify
from aoc.worker.lines import IDLE, MARK, STAGE
from aoc.worker.marking import LINES_IN_A_FILE

_INTERVAL = 0.0005
_LONGEST_SOURCE = 200
_SMALLEST_SHARE = 0.001
Samples = defaultdict[int, Counter[int]]
"""By stage, how often each mark was seen."""


class HotLine(NamedTuple):
    place: str
    source: str
    share: float
    """Of its phase. It covers the libraries that the line calls, but no function of the user's."""


@contextmanager
def sampling_marks(samples: Samples) -> Iterator[str]:
    """Gives the file for a job to keep its mark in, and adds to `samples` in the meantime."""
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


def hot_lines(weights: Mapping[int, int], job: Job) -> list[HotLine]:
    """Hottest first. `weights` are by mark, in samples or in nanoseconds."""
    files = {event["number"]: event["file"] for event in job.progress if "file" in event}
    places = {
        Place(files[mark // LINES_IN_A_FILE], mark % LINES_IN_A_FILE): weight
        for mark, weight in weights.items()
        if mark // LINES_IN_A_FILE in files
    }
    sources = {file: _sources_in(file) for file in {place.file for place in places}}
    whole = sum(places.values())
    return [
        HotLine(f"{shown(file)}:{line}", sources[file].get(line, ""), weight / whole)
        for (file, line), weight in Counter(places).most_common()
        if weight >= whole * _SMALLEST_SHARE
    ]


def _sources_in(file: str) -> dict[int, str]:
    """By its first line, each statement's text on one line. A block gives only its first line."""
    try:
        data = Path(file).read_bytes()
        text = unify(data.decode(encoding_of(data), "replace")).removeprefix("\ufeff")
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except OSError:
        return {}
    except (SyntaxError, ValueError, RecursionError):  # it may be for a newer Python than ours
        nodes = []
    lines = [line.strip() for line in text.split("\n")]
    sources = dict(enumerate(lines, start=1))
    for node in nodes:
        if isinstance(node, ast.stmt) and not (hasattr(node, "body") or hasattr(node, "cases")):
            sources[node.lineno] = " ".join(lines[node.lineno - 1 : node.end_lineno])
    return {line: source[:_LONGEST_SOURCE] for line, source in sources.items()}
