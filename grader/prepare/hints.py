"""Hypothesis strategies from type hints. Left to itself, Hypothesis would draw NaN, huge numbers
and control characters, which no statement asks a beginner to handle."""

import math
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from hypothesis import strategies as st
from msgspec.structs import replace

from grader.course.records import Bounds

SPAN = 100  # numbers stay within it of zero, or of the one bound that is given
MAX_SIZE = 8
LETTERS = "abcdeABC xyz012é"


def from_hint(hint: Any, bounds: Bounds) -> st.SearchStrategy[Any]:
    """Sizes bound the outer container; numbers and choices reach what is inside it."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    is_container = origin in (list, set, frozenset, dict, tuple)
    if bounds.choices and (not is_container or isinstance(bounds.choices[0], origin)):
        return st.sampled_from(bounds.choices)
    least = bounds.min_size or 0
    most = least + MAX_SIZE if bounds.max_size is None else bounds.max_size
    inner = replace(bounds, min_size=None, max_size=None)
    if origin in (Union, UnionType):
        return st.one_of([st.none() if a is NoneType else from_hint(a, bounds) for a in arguments])
    if origin is int or origin is float:
        return _numbers(origin, bounds)
    if origin is str:
        return st.text(LETTERS, min_size=least, max_size=most)
    if not is_container:
        return st.from_type(hint)
    if not arguments:
        raise TypeError(f"{origin.__name__} of what? Write {origin.__name__}[...]")
    parts = [from_hint(argument, inner) for argument in arguments if argument is not ...]
    if origin is tuple and ... not in arguments:
        return st.tuples(*parts)
    if origin is dict:
        return st.dictionaries(parts[0], parts[1], min_size=least, max_size=most)
    unique = origin in (set, frozenset)
    return st.lists(parts[0], min_size=least, max_size=most, unique=unique).map(origin)


def _numbers(kind: type, bounds: Bounds) -> st.SearchStrategy[Any]:
    low = min(0, bounds.max or 0) - SPAN if bounds.min is None else bounds.min
    high = max(0, bounds.min or 0) + SPAN if bounds.max is None else bounds.max
    if kind is int:
        low, high = math.ceil(low), math.floor(high)
        anywhere: st.SearchStrategy[Any] = st.integers(low, high)
    else:
        anywhere = st.floats(low, high).map(lambda x: min(max(round(x, 3) + 0.0, low), high))
    # Few values, drawn often: the bounds, and equal items side by side.
    edges = [kind(x) for x in (0, 1, 2, -1, low, high) if low <= x <= high]
    return anywhere | st.sampled_from(edges)
