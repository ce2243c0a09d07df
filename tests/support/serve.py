"""Runs the stand-in for trying the tool by hand: `cd tests`, then `python -m support.serve`."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path

from aoc.core.puzzle import Clock
from support.standin import TOKEN, StandIn, authority

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(StandIn(Clock())) as site:
        authority()[0].cert_pem.write_to_path(Path(folder, "ca.pem"))
        print("unset AOC_SESSION AOCD_CONFIG_DIR no_proxy NO_PROXY")
        print(f"export https_proxy={site.url} SSL_CERT_FILE={folder}/ca.pem AOCD_DIR={folder}/aocd")
        print(f"# The token for `aoc login`: {TOKEN}", flush=True)
        with suppress(KeyboardInterrupt):
            site.closing.wait()
