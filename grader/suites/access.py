"""What student code may do with an object that a test hands to it.

The object stays on the host, where an attribute such as `__globals__` or `gi_frame` would lead to
the expected values and to the machine. So this is a list of what is allowed.
"""

import io
import sys
from collections.abc import Callable
from enum import Enum
from types import BuiltinMethodType, SimpleNamespace
from typing import Any

from grader.sandbox.interface import MAX_FILE

_FILE = frozenset(
    {"read", "readline", "readlines", "write", "writelines", "getvalue"}
    | {"flush", "close", "closed", "seek", "tell"}
)
# On a built-in value, one of these with a large enough operand would fill the host's memory.
_COSTLY = ("mul__", "pow__", "lshift__", "mod__", "__round__", "__format__")
_HARMLESS = ("__name__", "__qualname__", "__doc__")  # decorators copy them
_NAMED_TUPLE = ("_fields", "_asdict", "_replace")


def check(verb: str, parts: list[Any], owns: Callable[[type], bool]) -> None:
    """Raises unless the request is allowed. `owns` is true for classes of the pytest files."""
    value = parts[0]
    if verb == "call":
        # The class of an open file, for one, would open any other.
        if isinstance(value, type) and not (owns(value) or issubclass(value, Exception)):
            raise TypeError("this class cannot be called from the sandbox")
        is_seek = type(value) is BuiltinMethodType and value.__name__ == "seek"
        if is_seek and any(type(to) is not int or to > MAX_FILE for to in parts[2:]):
            raise ValueError("too far")
    elif type(name := parts[1]) is not str:
        raise TypeError("not a name")
    elif verb == "special":
        _check_operator(value, name, parts[2:], owns)
    elif not _is_open(value, name, verb == "setattr", owns):
        raise AttributeError(f"{type(value).__name__!r} object has no attribute {name!r}")


def _check_operator(value: Any, name: str, args: list[Any], owns: Callable[[type], bool]) -> None:
    definer = next((base for base in type(value).__mro__ if name in vars(base)), None)
    if definer is None and name == "__contains__":  # it would search an endless iterator
        raise TypeError("not a container")
    if definer and not owns(definer) and name.endswith(_COSTLY) and args != [""]:
        raise TypeError("this operator cannot be used from the sandbox")


def _is_open(value: Any, name: str, writing: bool, owns: Callable[[type], bool]) -> bool:
    kind = value if isinstance(value, type) else type(value)
    if name.startswith("_"):
        return not writing and (name in _HARMLESS or (name in _NAMED_TUPLE and owns(kind)))
    mock = sys.modules.get("unittest.mock")
    if mock and isinstance(value, mock.NonCallableMock):
        return not name.startswith("assert") and name not in {*dir(mock.Mock), "method_calls"}
    if isinstance(value, io.IOBase) and name in _FILE:
        return not writing
    if isinstance(value, Enum) and name in ("name", "value"):
        return not writing
    if owns(kind) or type(value) is SimpleNamespace:
        inherited = any(name in vars(base) for base in kind.__mro__ if not owns(base))
        own = any(name in vars(base) for base in kind.__mro__ if owns(base))
        return (own or not inherited) and not (writing and kind is value)
    return False
