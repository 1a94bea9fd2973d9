"""What crosses the proxy by value, beyond `wire`'s scalars, and what crosses by name.

The host builds these from untrusted parts, so each builder makes plain data of a bounded cost.
"""

import builtins
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from importlib import import_module
from operator import is_
from typing import Any

from .wire import WireError, _keys

_MAX_DIGITS = 10_000

# Containers that both sides keep in step, by their tag.
MUTABLE: dict[str, type] = {
    kind.__name__: kind
    for kind in (list, dict, set, bytearray, deque, Counter, OrderedDict, defaultdict)
}
MUTABLE_TAGS = {kind: tag for tag, kind in MUTABLE.items()}
SETTINGS: dict[type, str] = {deque: "maxlen", defaultdict: "default_factory"}


def contents(container: Any) -> list[Any]:
    """What a mutable container holds, one level deep."""
    if type(container) is list:
        return container.copy()
    if isinstance(container, dict):
        return [part for pair in container.items() for part in pair]
    if type(container) is bytearray:
        return [sys.intern(container.hex())]  # interned, since contents are compared by identity
    if type(container) in MUTABLE_TAGS:
        return list(container)
    return [sys.intern(container.tobytes().hex())]  # an array


def unchanged(now: list[Any], before: list[Any]) -> bool:
    return len(now) == len(before) and all(map(is_, now, before))


def fill(container: Any, items: list[Any]) -> None:
    if type(container) is list:
        container[:] = items
    elif isinstance(container, dict | set):
        # Built aside: hashing a mirror sends a message, which must not tell of a half-made change.
        if isinstance(container, set):
            staged: Any = set(spread(items))
        else:
            staged = dict(zip(spread(items[::2]), items[1::2], strict=True))
        container.clear()
        container.update(staged)
    elif type(container) is deque:
        container.clear()
        container.extend(items)
    elif type(container) is bytearray:
        container[:] = bytes.fromhex(*items)
    else:
        flat = import_module("numpy").frombuffer(bytes.fromhex(*items), container.dtype)
        container[...] = flat.reshape(container.shape)


def spread(keys: list[Any]) -> list[Any]:
    """Numbers chosen to share a hash would make building a set or a dict quadratic."""
    _keys(list(filter(is_plain, keys)))
    return keys


def is_plain(key: Any) -> bool:
    """Whether a key can be hashed and shown without running anybody's code."""
    if type(key) in (tuple, frozenset):
        return all(map(is_plain, key))
    return type(key) in (str, int, float, bool, bytes, complex, type(None)) or (
        (type(key).__module__, type(key).__name__) in _TAGS and not isinstance(key, slice)
    )


def _fraction(top: int, bottom: int) -> Any:
    if max(int.bit_length(top), int.bit_length(bottom)) > 4 * _MAX_DIGITS:
        raise WireError("too large")
    return import_module("fractions").Fraction(top, bottom)


def _decimal(text: str) -> Any:
    made = import_module("decimal").Decimal(text[:_MAX_DIGITS])
    if abs(made.adjusted()) > _MAX_DIGITS:
        raise WireError("too large")
    return made


def _field(name: str, init: bool, role: str, hint: Any, *default: Any) -> Any:
    module = import_module("dataclasses")
    field = module.field(init=init, default=default[0] if default else module.MISSING)
    roles = (module._FIELD, module._FIELD_CLASSVAR, module._FIELD_INITVAR)
    field.name, field.type, field._field_type = name, hint, {r.name: r for r in roles}[role]
    return field


def _field_parts(field: Any) -> list[Any]:
    default = [] if field.default is import_module("dataclasses").MISSING else [field.default]
    return [field.name, field.init, field._field_type.name, field.type, *default]


def _moment(name: str) -> tuple[Callable[[Any], Any], Callable[..., Any]]:
    def build(text: str) -> Any:
        return getattr(import_module("datetime"), name).fromisoformat(text)

    return lambda value: [value.isoformat()], build


# tag: (the parts of a value, the value of its parts)
FROZEN: dict[str, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    "range": (lambda v: [v.start, v.stop, v.step], range),
    "slice": (lambda v: [v.start, v.stop, v.step], slice),
    "ellipsis": (lambda v: [], lambda: ...),
    "NotImplementedType": (lambda v: [], lambda: NotImplemented),
    "Fraction": (lambda v: [v.numerator, v.denominator], _fraction),
    "Decimal": (lambda v: [str(v)], _decimal),
    "date": _moment("date"),
    "time": _moment("time"),
    "datetime": _moment("datetime"),
    "timedelta": (
        lambda v: [v.days, v.seconds, v.microseconds],
        lambda *parts: import_module("datetime").timedelta(*parts),
    ),
    "Field": (_field_parts, _field),
}
_TAGS = {
    *(("builtins", tag) for tag in ("range", "slice", "ellipsis", "NotImplementedType")),
    *(("datetime", tag) for tag in ("date", "time", "datetime", "timedelta")),
    ("fractions", "Fraction"),
    ("decimal", "Decimal"),
    ("dataclasses", "Field"),
}


def frozen_tag(kind: type) -> str | None:
    return kind.__name__ if (kind.__module__, kind.__name__) in _TAGS else None


# The only objects of the standard library that a sandbox can name to the host. No exception here
# means anything to pytest or unittest, as SkipTest does.
_BUILTIN_ERRORS = [
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, Exception) and "Group" not in name
    if name not in ("PythonFinalizationError", "WindowsError", "_IncompleteInputError")
]
NAMED = {
    (module, name)
    for module, names in {
        "builtins": "object type bool int float complex str bytes list tuple dict set frozenset "
        "object.__init__ object.__str__ object.__repr__ object.__eq__ object.__hash__ "
        "len abs min max sum sorted BaseException SystemExit " + " ".join(_BUILTIN_ERRORS),
        "abc": "ABC",
        "collections": "Counter OrderedDict defaultdict deque",
        "dataclasses": "FrozenInstanceError",
        "datetime": "date time datetime timedelta",
        "decimal": "Decimal DecimalException InvalidOperation DivisionByZero",
        "enum": "Enum IntEnum StrEnum Flag IntFlag",
        "fractions": "Fraction",
        "json.decoder": "JSONDecodeError",
        "queue": "Full",
        "_queue": "Empty",
        "statistics": "StatisticsError",
    }.items()
    for name in names.split()
}


def library_name(value: Any) -> tuple[str, str] | None:
    """Where a class or a function is in the standard library, if it is there."""
    owner = getattr(value, "__objclass__", value)  # `str.upper` has no module of its own
    module, name = getattr(owner, "__module__", None), getattr(value, "__qualname__", None)
    if type(module) is not str or type(name) is not str or module not in sys.modules:
        return None
    if module.partition(".")[0] not in sys.stdlib_module_names:
        return None
    try:
        return (module, name) if find(module, name) is value else None
    except AttributeError:
        return None


def find(module: str, name: str) -> Any:
    value: Any = import_module(module)
    for part in name.split("."):
        value = getattr(value, part)
    return value
