"""Structural comparison of plain data, and where two values differ.

Stubs get a copy of `same`, without the branches that they do not need: see `python/extract.py`.
"""

from cmath import isclose, isnan
from collections import Counter, deque
from contextlib import suppress
from typing import Any

from grader.core.i18n import Catalogue, Text
from grader.reports.show import show
from grader.sandbox.guest.tables import Table
from grader.sandbox.guest.wire import Instance, Opaque

_ = Catalogue("function")

_EXACT = (int, str)
_SETS = (set, frozenset)


def same(got: Any, expected: Any, tolerance: float = 1e-9) -> bool:
    """5 is 5.0, but True is not 1, a tuple is not a list, and "5" is not 5."""
    kind, wanted = type(got), type(expected)
    if kind is wanted and kind in _EXACT:  # The last line would do, but most values are these.
        return bool(got == expected)
    if kind is wanted and (kind is list or kind is tuple):
        return len(got) == len(expected) and all(map(same, got, expected, [tolerance] * len(got)))
    if wanted in (float, complex) and kind in (int, float, complex):
        return bool(got == expected) or _close(got, expected, tolerance)
    if wanted is int and kind in (float, complex):
        # Beyond 2**53, a float stands for many integers, and `isclose` would round to one of them.
        return bool(got == expected) or (
            abs(expected) <= 2**53 and isclose(got, expected, rel_tol=0, abs_tol=tolerance)
        )
    if kind is wanted is dict:
        if got.keys() != expected.keys():
            return _paired(list(got.items()), list(expected.items()), tolerance)
        return all(same(got[key], expected[key], tolerance) for key in expected)
    if kind in _SETS and wanted in _SETS:
        return _paired(list(got - expected), list(expected - got), tolerance)
    if kind is wanted is deque:
        return same([*got], [*expected], tolerance)
    if _has_fraction(kind, wanted):
        return bool(got == expected) or (wanted is float and _close(got, expected, tolerance))
    if kind is wanted is Table:
        return same(got.compared(expected), expected.compared(expected), tolerance)
    if _is_array(got) or _is_array(expected):
        return same(_listed(got), _listed(expected), tolerance)
    if kind is Opaque:
        return False
    # These are Instances or, in a stub, objects of an ordinary class.
    if kind is wanted and got.__new__ is object.__new__ and hasattr(got, "__dict__"):
        return same(_attributes(got), _attributes(expected), tolerance)
    return kind is wanted and bool(got == expected)


def _has_fraction(*kinds: type) -> bool:
    return {kind.__name__ for kind in kinds} - {"int", "float"} == {"Fraction"}


def _attributes(value: Any) -> dict[str, Any]:
    return {**vars(value), "": getattr(value, "__class_name__", "")}


def _paired(got: list[Any], expected: list[Any], tolerance: float) -> bool:
    """Whether unordered items match one to one: floats in them may be a little apart."""
    if len(got) != len(expected):
        return False
    for items in (got, expected):
        with suppress(TypeError, ValueError):  # Once both are sorted, each match is found at once.
            items.sort(reverse=True)
    while got:
        item = got.pop()
        places = range(len(expected) - 1, -1, -1)
        if (place := next((i for i in places if same(item, expected[i], tolerance)), -1)) < 0:
            return False
        del expected[place]
    return True


def _close(got: complex, expected: complex, tolerance: float) -> bool:
    try:
        return isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance) or (
            isnan(got) and isnan(expected)
        )
    except OverflowError:
        return False


def _is_array(value: Any) -> bool:
    """In a stub, also one of numpy's numbers or texts. Python has no type for a long double."""
    is_numpy = type(value).__module__ == "numpy" and hasattr(value, "tolist")
    return is_numpy and "longdouble" not in type(value).__name__


def _listed(value: Any) -> Any:
    return value.tolist() if _is_array(value) else value


def without_tuples(value: Any) -> Any:
    if type(value) is list or type(value) is tuple:
        return [without_tuples(item) for item in value]
    if type(value) is dict:
        return {key: without_tuples(item) for key, item in value.items()}
    return value


def difference(got: Any, expected: Any, tolerance: float, path: str = "") -> Text:
    """The first place where two unequal values differ."""
    got, expected = _listed(got), _listed(expected)
    place = _("At `{path}`, there is", path=path) if path else _("The answer is")
    if type(got) is type(expected) and type(got) in (list, tuple):
        if len(got) != len(expected):
            return _(
                "{place} {kind} of length {got}; its length should be {expected}.",
                place=place,
                kind=_kind(got),
                got=len(got),
                expected=len(expected),
            )
        keys: Any = range(len(got))
    elif type(got) is type(expected) is dict:
        if odd := sorted(map(show, got.keys() ^ expected.keys())):
            text = _("{place} a dictionary with other keys: see `{key}`.", place=place, key=odd[0])
            return text
        keys = expected
    elif type(got) is type(expected) is Instance and _kind(got) == _kind(expected):
        for name, value in vars(expected).items():
            if not same(own := vars(got).get(name), value, tolerance):
                return difference(own, value, tolerance, f"{path}.{name}")
        return _unlike(place, got, expected)
    elif type(got) is type(expected) is Table and got.is_series == expected.is_series:
        return _table_difference(got, expected, tolerance, path, place)
    else:
        return _unlike(place, got, expected)
    for key in keys:
        if not same(got[key], expected[key], tolerance):
            return difference(got[key], expected[key], tolerance, f"{path}[{show(key)}]")
    return _unlike(place, got, expected)


def _table_difference(got: Table, due: Table, tolerance: float, path: str, place: Text) -> Text:
    if not due.is_series and Counter(got.names) != Counter(due.names):
        return _(
            "{place} a table with the columns `{got}` instead of `{expected}`.",
            place=place,
            got=show(got.names, 200),
            expected=show(due.names, 200),
        )
    if len(got.labels) != len(due.labels):
        return _(
            "{place} a table whose number of rows is {got} instead of {expected}.",
            place=place,
            got=len(got.labels),
            expected=len(due.labels),
        )
    if due.has_labels and not same(got.labels, due.labels, tolerance):
        return difference(got.labels, due.labels, tolerance, f"{path}.index")
    for name, cells in zip(due.names, due.columns, strict=True):
        own = got.columns[0 if due.is_series else got.names.index(name)]
        if not same(own, cells, tolerance):
            column = "" if due.is_series else f"[{show(name)}]"
            return difference(own, cells, tolerance, f"{path}{column}.iloc")
    return _unlike(place, got, due)


def _unlike(place: Text, got: Any, expected: Any) -> Text:
    kinds = _kind(got), _kind(expected)
    if kinds[0] != kinds[1]:
        return _(
            "{place} {got} instead of {expected}.", place=place, got=kinds[0], expected=kinds[1]
        )
    shown = [Text.same(f"`{show(value, 60)}`") for value in (got, expected)]
    return _("{place} {got} instead of {expected}.", place=place, got=shown[0], expected=shown[1])


def _kind(value: Any) -> Text:
    match value:
        case None | bool():
            return Text.same(f"`{value}`")
        case int() | float():
            return _("a number")
        case complex():
            return _("a complex number")
        case str():
            return _("a string")
        case list():
            return _("a list")
        case tuple():
            return _("a tuple")
        case dict():
            return _("a dictionary")
        case set() | frozenset():
            return _("a set")
        case Table():
            return _(
                "an object of type `{name}`", name="Series" if value.is_series else "DataFrame"
            )
        case Instance():
            return _("an object of type `{name}`", name=value.__class_name__.partition(".")[0])
    return _("an object of type `{name}`", name=getattr(value, "kind", type(value).__name__))
