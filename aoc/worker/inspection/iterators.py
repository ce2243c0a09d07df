"""How far a loop over a collection is, by the iterator that it uses.

Python does not show a running frame's iterators. But the garbage collector knows them all, and the
loop's own is the one that last gave what the loop's names now hold.
"""

from __future__ import annotations

import gc
from collections import deque
from itertools import chain, compress, islice, repeat, starmap, tee
from typing import Any

from .values import length_of

_SAMPLES: tuple[Any, ...] = ([], (), "", "é", b"", set(), {}, {}.values(), {}.items(), deque())
_KINDS = frozenset(id(type(iter(each))) for each in (*_SAMPLES, reversed([0])))
_MAX_ITERATORS = 200


def live_iterators() -> list[Any]:
    """Return the iterators over built-in collections that are under way."""
    # All of it happens in one call of C. If the solution ran while this held one of its tuples
    # that is still growing, Python would fail. The Nones push the last objects out of `tee`.
    objects, same = tee(
        chain(chain.from_iterable(starmap(gc.get_objects, [()])), repeat(None, 200))
    )
    found: list[Any] = list(compress(objects, map(_KINDS.__contains__, map(id, map(type, same)))))
    return [each for each in found if each.__length_hint__() or gc.get_referents(each)][
        :_MAX_ITERATORS
    ]


def position_of(iterator: Any) -> tuple[int, int, Any] | None:
    """Return the steps that an iterator has finished, its total, and the item that it last gave."""
    name = type(iterator).__name__
    collection: Any = next(
        (each for each in gc.get_referents(iterator) if _is_its_source(name, each)), None
    )
    if collection is None:
        return None
    total = length_of(collection)
    done = total - iterator.__length_hint__() - 1
    if not 0 <= done < total:
        return None
    if type(collection) in (list, tuple, str, bytes, deque):
        return done, total, collection[total - 1 - done if "reverse" in name else done]
    if issubclass(type(collection), dict):
        view = dict.items if "item" in name else dict.values if "value" in name else dict.keys
        return done, total, next(islice(view(collection), done, None))
    if type(collection) in (set, frozenset):
        return done, total, next(islice(collection, done, None))
    return None


def _is_its_source(iterator_name: str, referent: object) -> bool:
    if iterator_name.startswith("dict"):  # which also keeps a tuple for its items
        return issubclass(type(referent), dict)
    return not isinstance(referent, type)
