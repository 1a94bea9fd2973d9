"""Tells whether running tests changed the data that the pytest files hold.

If so, the tests depend on each other, and the next student must not inherit the change: it is
undone, or failing that the files are imported again.
"""

import io
import pickle
from collections.abc import Iterable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from grader.guest import values
from grader.guest.mirrors import is_mirror
from grader.suites.importer import Importer
from grader.suites.missing import Missing

# Their objects (marks, fixtures, strategies, hints) carry nothing from one test to the next.
_INERT = ("_pytest", "pytest", "hypothesis", "typing", "__future__", "logging", "dataclasses")
_BOOKKEEPING = (
    "__",
    "_hypothesis",
    "_class_cleanups",
    "_classSetupFailed",
    "tearDown_exceptions",
    "_abc_impl",
)
_CACHED = type(cache(int))


class _Fingerprint(pickle.Pickler):
    def __init__(self, file: io.BytesIO, importer: Importer) -> None:
        super().__init__(file, 5)
        self.fast = True  # no memo: it would depend on which strings happen to be shared
        self.importer = importer
        self.seen: set[int] = set()

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if value is tuple:
            return NotImplemented
        inside: Any = None
        if kind is Missing or id(value) in self.seen:
            pass
        elif is_mirror(value):
            inside = values.contents(value) if values.container_base(kind) else None
        elif kind is FunctionType:
            if value.__code__.co_filename in self.importer.unread:
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                inside = (value.__defaults__, cells, _public(vars(value)))
        elif kind is _CACHED and self.importer.owns(value):
            inside = (value.cache_info().currsize, value.__wrapped__)
        elif issubclass(kind, type):
            if self.importer.owns(value):
                inside = _public(vars(value))
        elif not (
            issubclass(kind, ModuleType | property | classmethod | staticmethod)
            or kind.__module__.partition(".")[0] in _INERT
            or kind.__name__.endswith(("_descriptor", "_tuplegetter", "builtin_function_or_method"))
        ):
            return NotImplemented
        self.seen.add(id(value))
        return tuple, ((id(value), inside),)


def _public(space: Any) -> list[tuple[str, Any]]:
    return [(k, v) for k, v in space.items() if not k.startswith(_BOOKKEEPING)]


def fingerprint(importer: Importer, parameters: Iterable[Any]) -> bytes | None:
    """None if there is no telling: the files hold a generator or a mock, say."""
    file = io.BytesIO()
    spaces = [_public(vars(module)) for module in importer.modules.values()]
    try:
        _Fingerprint(file, importer).dump([spaces, list(parameters)])
    except Exception:  # each class refuses to be pickled in its own way
        return None
    return file.getvalue()


class Snapshot:
    """The files' globals, their classes' attributes, and the lists, dicts and sets in those."""

    def __init__(self, importer: Importer, parameters: Iterable[Any]) -> None:
        self.containers: dict[int, tuple[Any, list[Any]]] = {}
        self.spaces: dict[int, tuple[Any, dict[str, Any]]] = {}
        waiting = [*importer.modules.values(), *parameters]
        modules = set(map(id, importer.modules.values()))
        while waiting:
            value = waiting.pop()
            if id(value) in self.containers or id(value) in self.spaces:
                continue
            if type(value) is tuple:
                waiting += value
            elif type(value) in values.MUTABLE_TAGS:
                self.containers[id(value)] = (value, items := values.contents(value))
                waiting += items
            elif id(value) in modules or (type(value) is type and importer.owns(value)):
                self.spaces[id(value)] = (value, space := dict(_public(vars(value))))
                waiting += space.values()

    def restore(self) -> None:
        for container, items in self.containers.values():
            if not values.unchanged(values.contents(container), items):
                values.fill(container, items)
        for owner, space in self.spaces.values():
            for name in dict(_public(vars(owner))).keys() - space.keys():
                delattr(owner, name)
            for name, value in space.items():
                setattr(owner, name, value)
