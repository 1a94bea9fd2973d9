"""Hypothesis strategies from type hints. Left to itself, Hypothesis would draw NaN, huge numbers
and control characters, which no statement asks a beginner to handle."""

import math
from collections import abc
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints, is_typeddict

from hypothesis import strategies as st
from msgspec.structs import replace

from grader.course.modules import PROVIDED
from grader.course.records import Bounds
from grader.kinds.function.prepare.objects import Nodes, tables

SPAN = 100  # Numbers stay this close to zero, or to the one bound that is given.
MAX_SIZE = 8
LETTERS = "abcdeABC xyz012é"
_CONCRETE: dict[Any, type] = {
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Iterable: list,
    abc.Collection: list,
    abc.Set: set,
    abc.MutableSet: set,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
}


def from_hint(hint: Any, bounds: Bounds) -> st.SearchStrategy[Any]:
    """`min_size` and `max_size` apply to the outer container. `min`, `max` and `choices` also
    apply to the items inside it."""
    has_cells = any(_is_table(part) or _is_provided(part) for part in _parts(hint))
    if bounds.choices and not (has_cells or any(_fits(bounds.choices, p) for p in _parts(hint))):
        return st.sampled_from(bounds.choices)
    return _strategy(hint, bounds)


def _is_table(hint: Any) -> bool:
    is_pandas = getattr(hint, "__module__", "").partition(".")[0] == "pandas"
    return is_pandas and hint.__name__ in ("DataFrame", "Series")


def has_fields(kind: Any) -> bool:
    """Whether it is an ordinary class or a named tuple, whose fields say all about an object."""
    return kind.__new__ is object.__new__ or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def _is_provided(hint: Any) -> bool:
    """Whether it is a provided class with fields. Hypothesis can draw an enumeration by itself."""
    return isinstance(hint, type) and hint.__module__ == PROVIDED and has_fields(hint)


def _open(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """A hint's class and its arguments. Aliases (`type X = ...`, `NewType`) are followed."""
    while inner := getattr(hint, "__value__", None) or getattr(hint, "__supertype__", None):
        hint = inner
    origin = get_origin(hint) or hint
    return _CONCRETE.get(origin, origin), get_args(hint)


def _parts(hint: Any) -> Iterator[Any]:
    yield hint
    for argument in _open(hint)[1]:
        yield from _parts(argument)


def _fits(choices: tuple[Any, ...], hint: Any) -> bool:
    origin = _open(hint)[0]
    kinds = (int, float) if origin is float else (origin,)
    return all(type(choice) in kinds for choice in choices)


def _strategy(hint: Any, bounds: Bounds) -> st.SearchStrategy[Any]:
    origin, arguments = _open(hint)
    if bounds.choices and _fits(bounds.choices, hint):
        return st.sampled_from(bounds.choices)
    least = bounds.min_size or 0
    most = least + MAX_SIZE if bounds.max_size is None else bounds.max_size
    inner = replace(bounds, min_size=None, max_size=None, ordered=False)
    if _is_table(origin):
        return tables(origin, bounds, st.integers(least, most), from_hint)
    if _is_provided(origin):
        return Nodes(origin, bounds, _strategy).strategy(max(least, 1), most)
    if origin in (Union, UnionType):
        kind, *others = (argument for argument in arguments if argument is not NoneType)
        if not others and _is_provided(kind) and (nodes := Nodes(kind, bounds, _strategy)).links:
            return nodes.strategy(least, most)  # None is the structure with no node.
        return st.one_of([_strategy(argument, bounds) for argument in arguments])
    if origin is int or origin is float:
        return _numbers(origin, bounds)
    if origin is str:
        return st.text(LETTERS, min_size=least, max_size=most)
    if is_typeddict(origin):
        fields = get_type_hints(origin).items()
        return st.fixed_dictionaries({key: _strategy(field, inner) for key, field in fields})
    if origin in (Any, object) or isinstance(origin, TypeVar):
        raise TypeError(f"{origin.__name__} could be anything. Write a type such as int")
    if origin not in (list, set, frozenset, dict, tuple):
        return st.from_type(hint)
    if not arguments:
        raise TypeError(f"{origin.__name__} of what? Write {origin.__name__}[...]")
    parts = [_strategy(argument, inner) for argument in arguments if argument is not ...]
    if origin is tuple and ... not in arguments:
        return st.tuples(*parts)
    if origin is dict:
        return st.dictionaries(parts[0], parts[1], min_size=least, max_size=most)
    unique = origin in (set, frozenset)
    items = st.lists(parts[0], min_size=least, max_size=most, unique=unique)
    return (items.map(sorted) if bounds.ordered else items).map(origin)


def _numbers(kind: type, bounds: Bounds) -> st.SearchStrategy[Any]:
    low = min(0, bounds.max or 0) - SPAN if bounds.min is None else bounds.min
    high = max(0, bounds.min or 0) + SPAN if bounds.max is None else bounds.max
    if kind is int:
        low, high = math.ceil(low), math.floor(high)
        anywhere: st.SearchStrategy[Any] = st.integers(low, high)
    else:
        anywhere = st.floats(low, high).map(lambda x: min(max(round(x, 3) + 0.0, low), high))
    # A few values are drawn often, so that the bounds are tried and lists hold equal items.
    edges = [kind(x) for x in (0, 1, 2, -1, low, high) if low <= x <= high]
    return anywhere | st.sampled_from(edges)
