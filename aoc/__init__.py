"""Run, check, time and submit Advent of Code solutions.

The public Python surface is `aoc.show`, `aoc.load`, `aoc.run`, `aoc.__version__`,
`aoc.protocol.Day` and `aoc.extract.guess`.
"""

from aoc.version import __version__

__all__ = ["__version__", "load", "run", "show"]

# Every command imports this module, so it imports nothing slow: not even `typing`, for this name.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from aoc.api import load, run
    from aoc.worker.frames.plain import show
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'aoc' has no attribute {name!r}")

        from importlib import import_module

        return getattr(
            import_module("aoc.worker.frames.plain" if name == "show" else "aoc.api"), name
        )

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
