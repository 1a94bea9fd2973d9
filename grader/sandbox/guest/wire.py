"""Values as tagged JSON: the only form in which anything leaves a sandbox.

JSON's own types stand for themselves. Every JSON object has one key, the tag of another type.
Decoding builds plain data and nothing else, within limits of size and depth.
"""

import json
import math
import re
import sys
from collections import Counter, deque
from collections.abc import Callable
from enum import Enum
from itertools import chain
from typing import Any

from .tables import Table, table_of

MAX_BYTES = 1 << 20
MAX_DEPTH = 50
_MAX_ITEMS = MAX_BYTES // 2  # Each item takes two bytes at least.
_MAX_COLLISIONS = 64  # A few are normal: -1 and -2 share a hash, and so do some points of a grid.
_SCALARS = frozenset({str, float, bool, type(None)})
_LISTS = frozenset({list})
_STRINGS = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WireError(ValueError):
    """Not a value, or one past the limits."""


class Opaque:
    """Stands for an object that is not data. It equals nothing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Instance:
    """An object of a provided class, outside the sandbox: the class's name, and its attributes.
    A member of an enumeration has its full name, such as `Suit.HEARTS`, and no attributes."""

    __slots__ = ("__class_name__", "__dict__")

    def __init__(self, class_name: str, attributes: dict[str, Any]) -> None:
        self.__class_name__ = class_name
        vars(self).update(attributes)

    def __repr__(self) -> str:
        if "." in self.__class_name__:
            return self.__class_name__
        attributes = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{self.__class_name__}({attributes})"

    def __reduce__(self) -> tuple[Any, ...]:
        return instance, (self.__class_name__, vars(self))


PROVIDED_CLASSES: dict[str, type] = {}  # It is only filled inside a sandbox.


def instance(class_name: str, attributes: dict[str, Any]) -> Any:
    """What a pickled Instance becomes: inside a sandbox, a real object of the provided class."""
    owner, _dot, member = class_name.partition(".")
    if not (kind := PROVIDED_CLASSES.get(owner)):
        return Instance(class_name, attributes)
    if member:
        return getattr(kind, member)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, attributes.values())
    made: object = object.__new__(kind)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


# A pickle names its functions' modules, and this package has another name under WebAssembly.
instance.__module__ = "_grader_wire"
sys.modules[instance.__module__] = sys.modules[__name__]


def described(value: Any) -> tuple[str, dict[str, Any]]:
    """The arguments from which `instance` makes this object again."""
    name = type(value).__name__
    if isinstance(value, Enum):
        return f"{name}.{value.name or value.value}", {}
    if isinstance(value, tuple):
        return name, dict(zip(value._fields, value, strict=True))  # type: ignore[attr-defined]
    state: Any = object.__getstate__(value)
    parts = state if type(state) is tuple else (state,)  # With `__slots__`, it has two parts.
    return name, {key: item for part in parts for key, item in (part or {}).items()}


class _Packer:
    def __init__(self, room: int, max_depth: int, opaque: tuple[type, ...]) -> None:
        self.room, self.max_depth, self.opaque = room, max_depth, opaque

    def items(self, values: Any, depth: int) -> list[Any]:
        # Counting as we go stops a small value whose shared parts unfold into a huge one.
        self.room -= len(values)
        if depth >= self.max_depth or self.room < 0:
            raise WireError("too large or too deep")
        return [v if type(v) in _SCALARS else self.pack(v, depth + 1) for v in values]

    def pack(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is list:
            return self.items(value, depth)
        if kind is int:
            return value if value.bit_length() < 64 else {"int": hex(value)}
        if kind in _SCALARS:
            return value
        if kind is tuple:
            return {"tuple": self.items(value, depth)}
        if kind is dict:
            return {"dict": self.items([part for pair in value.items() for part in pair], depth)}
        if kind is set or kind is frozenset:
            return {kind.__name__: sorted(self.items(value, depth), key=_dumps)}
        if kind is bytes or kind is bytearray:
            return {kind.__name__: value.hex()}
        if kind is complex:
            return {"complex": [value.real, value.imag]}
        if kind is range:
            _range(value.start, value.stop, value.step)
            return {"range": self.items((value.start, value.stop, value.step), depth)}
        return self.other(value, depth)

    def other(self, value: Any, depth: int) -> Any:
        if type(value) is deque:
            return {"deque": self.items(value, depth)}
        if type(value) is getattr(sys.modules.get("fractions"), "Fraction", None):
            return {"fraction": self.items(value.as_integer_ratio(), depth)}
        numpy = sys.modules.get("numpy")
        if numpy and type(value) is numpy.ndarray:
            parts = (value.dtype.str, value.shape, value.ravel().tolist())
            return {"array": self.items(parts, depth)}
        if numpy and isinstance(value, numpy.generic) and type(value.item()) is not type(value):
            return self.pack(value.item(), depth)
        if table := table_of(value):
            return {"table": self.items(table.parts, depth)}
        if not isinstance(value, (type, *self.opaque)):
            # A Counter or a named tuple is the data that it holds, whatever its methods claim.
            for base, plain in _PLAIN.items():
                if issubclass(type(value), base):
                    return self.pack(plain(value), depth)
        name = type(value).__name__
        if PROVIDED_CLASSES.get(name) is type(value):
            name, attributes = described(value)
            flat = chain.from_iterable(attributes.items())
            return {"instance": self.items([name, *flat], depth)}
        return {"object": name}


_PLAIN: dict[type, Callable[[Any], Any]] = {
    list: list.copy,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
    set: lambda value: set(set.__iter__(value)),
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
}


def _is_plain(value: Any) -> bool:
    """Most answers are a float, a text or a table of them, which JSON can take as they are."""
    if type(value) is not list:
        return type(value) in _SCALARS
    return (
        _LISTS.issuperset(map(type, value))
        and sum(map(len, value)) < _MAX_ITEMS
        and _SCALARS.issuperset(map(type, chain.from_iterable(value)))
    )


def encode(
    value: Any, limit: int = MAX_BYTES, depth: int = MAX_DEPTH, opaque: tuple[type, ...] = ()
) -> bytes:
    """One line of ASCII. `opaque` has subclasses of containers that must not pass for data."""
    if type(value) in (int, float) and -(2**63) < value < 2**63:
        # JSON would give the same text, and take several times as long.
        return repr(value).encode()
    packed = value if _is_plain(value) else _Packer(limit // 2, depth, opaque).pack(value, 0)
    data = _dumps(packed).encode()
    if len(data) > limit:
        raise WireError("too large or too deep")
    return data


def _range(*parts: int) -> range:
    # A few bytes here could fill the memory of a check that makes a list of the numbers.
    if any(int.bit_length(part) > 256 for part in parts) or range(*parts)[_MAX_ITEMS:]:
        raise WireError("too large")
    return range(*parts)


def _fraction(parts: list[int]) -> Any:
    from fractions import Fraction

    # The time to reduce a fraction grows with the square of its length.
    if any(int.bit_length(part) > 20_000 for part in parts):
        raise WireError("too large")
    return Fraction(*parts)


def _keys(keys: list[Any]) -> list[Any]:
    # Integers chosen to share a hash would make building the set or dict quadratic.
    if len(keys) > _MAX_COLLISIONS and max(Counter(map(hash, keys)).values()) > _MAX_COLLISIONS:
        raise WireError("too many keys with one hash")
    return keys


def _array(parts: list[Any]) -> Any:
    import numpy

    dtype, shape, items = parts
    # Strings are sized from the items: a stated width could ask for any amount of memory.
    kind = dtype if re.fullmatch(r"[<>|][biufc]\d{1,2}", dtype) else object
    if type(items) is not list or type(shape) is not tuple or len(shape) > 32:
        raise WireError("array")
    # Even an empty array can have any number of rows, which a check would walk through.
    sizes = [size or 1 for size in shape if type(size) is int and 0 <= size <= _MAX_ITEMS]
    if len(sizes) < len(shape) or math.prod(sizes) > _MAX_ITEMS:
        raise WireError("too large")
    if kind is not object and not {bool, int, float, complex}.issuperset(map(type, items)):
        raise WireError("array")
    with numpy.errstate(all="raise"):
        return numpy.fromiter(items, kind, len(items)).reshape(shape)


def _instance(parts: list[Any]) -> Instance:
    class_name, names = parts[0], parts[1::2]
    if not all(type(name) is str and name[:2] != "__" for name in (class_name[:1], *names)):
        raise WireError("instance")
    return Instance(str.__str__(class_name)[:60], dict(zip(names, parts[2::2], strict=True)))


_TAGS: dict[str, tuple[type, Callable[[Any], Any]]] = {
    "int": (str, lambda text: int(text, 16)),
    "tuple": (list, tuple),
    "dict": (list, lambda flat: dict(zip(_keys(flat[::2]), flat[1::2], strict=True))),
    "set": (list, lambda items: set(_keys(items))),
    "frozenset": (list, lambda items: frozenset(_keys(items))),
    "bytes": (str, bytes.fromhex),
    "bytearray": (str, bytearray.fromhex),
    "complex": (list, lambda parts: complex(*parts)),
    "range": (list, lambda parts: _range(*parts)),
    "deque": (list, deque),
    "fraction": (list, _fraction),
    "array": (list, _array),
    "instance": (list, _instance),
    "table": (list, lambda parts: Table(*parts)),
    "object": (str, lambda kind: Opaque(kind[:60])),
}


def _check_depth(data: bytes, depth: int) -> None:
    limit = 2 * depth + 4  # A tagged container opens two brackets.
    if data.count(b"[") + data.count(b"{") <= limit:
        return
    brackets = _STRINGS.sub(b"", data).translate(_AS_BRACKETS, _NOT_BRACKETS)
    for _ in range(limit):  # Each round removes the innermost level.
        brackets = brackets.replace(b"[]", b"")
        if not brackets:
            return
    raise WireError("too deep")


def _untag(tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    kind, build = _TAGS[tag]
    if type(content) is not kind:
        raise WireError(tag)
    return build(content)


_loads = json.JSONDecoder(object_hook=_untag).decode


def decode(data: bytes, limit: int = MAX_BYTES, depth: int = MAX_DEPTH) -> Any:
    if len(data) > limit:
        raise WireError("too large")
    _check_depth(data, depth)
    try:
        return _loads(data.decode("ascii"))
    except (ValueError, TypeError, LookupError, ArithmeticError, ImportError) as error:
        raise WireError("not a value") from error
