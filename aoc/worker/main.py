"""The script that a worker starts from. It is run by its path, so nothing need be installed.

Its syntax is old enough for any Python to get as far as saying that it is too old.
"""

import os
import sys


def _imported(name):  # type: (str) -> object
    """Import a module of this package, under a private name that leaves `aoc` to the user."""
    if "_aoc_worker" not in sys.modules:
        package = sys.modules["_aoc_worker"] = type(sys)("_aoc_worker")
        package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    __import__("_aoc_worker." + name)
    return sys.modules["_aoc_worker." + name]


if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        # `aoc` knows these words.
        sys.stderr.write("it is Python " + sys.version.split()[0])
        sys.exit(1)
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]  # this folder, whose modules would hide others of the same name
    role = {"prompt": "prompt", "parse": "compat.syntax_tree"}.get(sys.argv[1], "supervisor")
    _imported(role).start(sys.argv[1:])  # type: ignore[attr-defined]
elif __name__ == "__spawned__":
    _imported("bootstrap").prepare_child(globals()["JOB"])  # type: ignore[attr-defined]
