"""What student code may do with an object that a test hands to it.

The object stays on the host, where an attribute such as `__globals__` or `gi_frame` would lead to
the expected values and to the machine. So this is a list of what is allowed.
"""

import io
import sys
from collections.abc import Callable
from enum import Enum
from types import SimpleNamespace
from typing import Any

_FILE = frozenset(
    ("read", "readline", "readlines", "write", "writelines", "flush", "close", "closed", "getvalue")
    + ("seek", "tell")
)
_HARMLESS = ("__name__", "__qualname__", "__doc__")  # decorators copy them
_NAMED_TUPLE = ("_fields", "_asdict", "_replace")


def check(verb: str, parts: list[Any], owns: Callable[[type], bool]) -> None:
    """Raises unless the request is allowed. `owns` is true for classes of the pytest files."""
    value = parts[0]
    if verb == "call":
        # The class of an open file, for one, would open any other.
        if isinstance(value, type) and not (owns(value) or issubclass(value, Exception)):
            raise TypeError("this class cannot be called from the sandbox")
    elif type(parts[1]) is not str:
        raise TypeError("not a name")
    elif verb != "special" and not _is_open(value, parts[1], verb == "setattr", owns):
        raise AttributeError(f"{type(value).__name__!r} object has no attribute {parts[1]!r}")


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
