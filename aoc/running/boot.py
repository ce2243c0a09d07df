"""The script that a worker process starts from.

It is run by path, with -P, so that nothing in the user's folder can hide `aoc` or the standard
library. multiprocessing runs it again, as `__mp_main__`, in each process that it spawns.
"""

import os
import sys

if __name__ in ("__main__", "__mp_main__"):
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
    import aoc  # noqa: F401  (from here on it is found through its own __path__)

    del sys.path[0]
    from aoc.running import worker

    if __name__ == "__main__":
        worker.serve(int(sys.argv.pop(1)), int(sys.argv.pop(1)))
    else:
        worker.prepare_spawned_child()
