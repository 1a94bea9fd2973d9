"""Stand-ins for the objects and classes that live on the other side of the proxy.

A mirror holds nothing. Each class of the other side becomes a real class here, so `type`,
`isinstance` and `except` need no help; everything else is asked of the link.
"""

import math
import operator
import types
from collections.abc import Callable
from typing import Any

COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift divmod"
BINARY = frozenset(
    [*COMPARISONS, *(f"__{way}{name}__" for name in _ARITHMETIC.split() for way in ("", "r", "i"))]
)
IMMUTABLE: tuple[Any, ...] = (
    tuple,
    str,
    int,
    float,
)  # a mirror of a subclass of these holds its data


def _copy(value: Any, deep: bool) -> Any:
    import copy

    return copy.deepcopy(value) if deep else copy.copy(value)


# What each special method does to the real object.
_ALWAYS: dict[str, Callable[..., Any]] = {
    "__str__": str,
    "__repr__": repr,
    "__format__": format,
    "__bool__": bool,
    "__dir__": dir,
    "__neg__": operator.neg,
    "__pos__": operator.pos,
    "__abs__": abs,
    "__invert__": operator.invert,
    "__round__": round,
    "__setitem__": operator.setitem,
    "__delitem__": operator.delitem,
    "__copy__": lambda value: _copy(value, False),
    "__enter__": lambda value: type(value).__enter__(value),
    "__exit__": lambda value, error: type(value).__exit__(
        value, None if error is None else type(error), error, None
    ),
}
# Python tells what an object is from whether it has these, so a mirror has only the real ones.
_PROTOCOLS: dict[str, Callable[..., Any]] = {
    "__iter__": iter,
    "__next__": next,
    "__reversed__": reversed,
    "__len__": len,
    "__getitem__": operator.getitem,
    "__contains__": operator.contains,
    "__hash__": hash,
    "__int__": int,
    "__float__": float,
    "__complex__": complex,
    "__index__": operator.index,
    "__floor__": math.floor,
    "__ceil__": math.ceil,
}
SPECIAL = _ALWAYS | _PROTOCOLS | {"__deepcopy__": lambda value: _copy(value, True)}

_FORWARDED = frozenset(
    f"__{name}__"
    for name in (
        *("dict", "doc", "name", "qualname", "annotations", "slots", "members", "match_args"),
        *("dataclass_fields", "dataclass_params", "abstractmethods", "wrapped"),
        *("code", "defaults", "kwdefaults", "init", "call", "str", "repr", "bool"),
    )
).union(BINARY, _PROTOCOLS)  # operators do not look these up, but `hasattr` does
_LOCAL = frozenset({"args", "with_traceback", "add_note"})  # for an exception
# What pytest and mock look for in any object that they meet.
_PROBES = ("_pytest", "pytestmark", "_is_coroutine", "_is_async", "_mock_", "_hypothesis")
_DISGUISES = {
    kind.__name__: kind
    for kind in (types.FunctionType, types.GeneratorType, property, classmethod, staticmethod)
}
_CONTAINERS: tuple[type, ...] = (list, dict, set, frozenset)  # these cannot be a mirror's bases


def traits(kind: type) -> list[str]:
    """What `mirror_class` needs to know of a class."""
    found = {name: value for base in kind.__mro__[-2::-1] for name, value in vars(base).items()}
    names = [name for name in (*_PROTOCOLS, "__call__") if found.get(name) is not None]
    if "__hash__" in found and found["__hash__"] is None:
        names.append("unhashable")
    if issubclass(kind, _DATA):
        names.append("data")
    if "__get__" in found and "__call__" in found and kind is not staticmethod:
        names.append("__get__")
    names += [base.__name__ for base in _CONTAINERS if issubclass(kind, base)]
    return names + [name for name, real in _DISGUISES.items() if kind is real]


_DATA = (*IMMUTABLE, list, dict, set, frozenset, type({0: 0}.keys()), type({0: 0}.items()))


def data_of(value: Any) -> Any:
    """The plain data that an instance of a subclass holds, whatever its methods claim."""
    for base in IMMUTABLE:
        if issubclass(type(value), base):
            return base.__getnewargs__(value)[0]
    if isinstance(value, list):
        return list.copy(value)
    return dict(dict.items(value)) if isinstance(value, dict) else set(value)


def is_mirror(value: Any) -> bool:
    return type(value) is MirrorClass or type(type(value)) is MirrorClass


def has_trait(mirror: Any, name: str) -> bool:
    return type(mirror) is not MirrorClass and name in type(mirror).__traits__


def is_instance(value: Any, kinds: Any) -> bool:
    """`isinstance`, for which the mirror of a subclass of `dict` is a `dict`."""
    return isinstance(value, kinds) or (
        is_mirror(value)
        and any(has_trait(value, base.__name__) and issubclass(base, kinds) for base in _CONTAINERS)
    )


def _link(mirror: Any) -> Any:
    return (mirror if type(mirror) is MirrorClass else type(mirror)).__link__


def _is_dunder(name: str) -> bool:
    return name[:2] == "__" == name[-2:]


def _get(mirror: Any, name: str) -> Any:
    if name.startswith(_PROBES):
        raise AttributeError(name)
    return _link(mirror).request("getattr", mirror, name)


def _call(mirror: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _link(mirror).request("call", mirror, tuple(kwargs), *args, *kwargs.values())


def _bind(mirror: Any, instance: Any, owner: Any = None) -> Any:
    """What a student's decorator returns may be a method of a test's class."""
    return mirror if instance is None else types.MethodType(mirror, instance)


def _forward(name: str) -> Callable[..., Any]:
    def method(mirror: Any, /, *args: Any) -> Any:
        return _link(mirror).special(name, mirror, *args)

    return method


class MirrorClass(type):
    def __new__(cls, name: str, bases: tuple[type, ...], space: dict[str, Any]) -> Any:
        if "__link__" in space:
            return super().__new__(cls, name, bases, space)
        return _link(next(filter(is_mirror, bases))).subclass(name, bases, space)

    def mro(cls) -> list[type]:
        # Enum and ABC cannot be real bases, but `issubclass` only reads this list.
        order = type.mro(cls)
        markers = type.__getattribute__(cls, "__dict__")["__markers__"]
        return [*(kind for kind in order[:-1] if kind not in markers), *markers, object]

    def __getattribute__(cls, name: str) -> Any:
        if name == "mro" or (_is_dunder(name) and name not in _OF_CLASSES):
            return type.__getattribute__(cls, name)
        return _get(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _link(cls).request("setattr", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _link(cls).request("delattr", cls, name)

    def __bool__(cls) -> bool:
        return True

    __call__ = _call
    # An enumeration is a collection.
    __iter__ = _forward("__iter__")
    __len__ = _forward("__len__")
    __getitem__ = _forward("__getitem__")
    __contains__ = _forward("__contains__")
    __reversed__ = _forward("__reversed__")


_OF_CLASSES = _FORWARDED - {"__name__", "__qualname__", "__wrapped__"}


class Mirror:
    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":  # for `inspect.isfunction` and `isgenerator`
            disguises = (real for key, real in _DISGUISES.items() if has_trait(self, key))
            return next(disguises, type(self))
        if _is_dunder(name) and name not in _FORWARDED:
            return object.__getattribute__(self, name)
        if name in _LOCAL and issubclass(type(self), BaseException):
            return object.__getattribute__(self, name)
        return _get(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_dunder(name) and issubclass(type(self), BaseException):
            BaseException.__setattr__(self, name, value)
        else:
            _link(self).request("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        _link(self).request("delattr", self, name)

    def __deepcopy__(self, memo: Any) -> Any:
        return _link(self).special("__deepcopy__", self)

    def __exit__(self, kind: Any, error: Any, trace: Any) -> Any:
        return _link(self).special("__exit__", self, error)


for _name in (*_ALWAYS, *BINARY):
    if _name not in vars(Mirror):
        setattr(Mirror, _name, _forward(_name))
_METHODS = {name: _forward(name) for name in _PROTOCOLS} | {"__call__": _call, "__get__": _bind}


class Parent:
    """`super()` for a mirror."""

    def __init__(self, local: Any) -> None:
        self.parts = (local.__thisclass__, local.__self__)

    def __getattribute__(self, name: str) -> Any:
        kind, instance = object.__getattribute__(self, "parts")
        return _link(kind).request("inherited", kind, instance, name)


def is_real_base(kind: type) -> bool:
    return kind in IMMUTABLE or issubclass(kind, BaseException)


def mirror_class(link: Any, name: str, ancestors: list[type], traits: list[str]) -> type:
    """`ancestors` are mirrors, and the classes of the standard library that cross by name."""
    mirrors = [kind for kind in ancestors if is_mirror(kind)]
    named = [kind for kind in ancestors if not is_mirror(kind)]
    real = [kind for kind in named if is_real_base(kind)]
    space: dict[str, Any] = {name: _METHODS[name] for name in traits if name in _METHODS}
    for base in real:
        if base in IMMUTABLE:  # it must find the same dictionary entry as its data
            space["__hash__"] = base.__hash__
    space.setdefault("__hash__", None if "unhashable" in traits else object.__hash__)
    markers = [k for k in named if k.__module__ in ("enum", "abc") and not issubclass(k, IMMUTABLE)]
    space.update(__link__=link, __traits__=frozenset(traits), __markers__=markers)
    made: type = MirrorClass(name, (*mirrors, Mirror, *real), space)
    return made


def mirror_object(kind: Any, data: list[Any]) -> Any:
    """`data` is an exception's arguments, or the one value that an immutable subclass holds."""
    base = next((k for k in kind.__mro__ if not is_mirror(k) and is_real_base(k)), object)
    if base in IMMUTABLE and [type(part) for part in data] != [base]:
        raise TypeError("not the data of this class")
    made = base.__new__(kind, *data)
    if issubclass(base, BaseException):
        BaseException.__setattr__(made, "args", tuple(data))
    return made
