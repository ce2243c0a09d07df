"""`python -m aoc`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the current folder first, where a user's random.py would hide the real one.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from aoc.launcher import main

    main()
