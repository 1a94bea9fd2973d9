"""What a pytest file gets when it imports the student's module."""

import sys
from collections.abc import Callable, Container, Iterator, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.suites.bridge import Bridge


class _Globals(Mapping[str, Any]):
    """`vars(module)`: monkeypatch looks there for the value to put back."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge

    def __getitem__(self, name: str) -> Any:
        try:
            return _lookup(self.bridge, name)
        except AttributeError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        yield from self.bridge.request("exported")

    def __len__(self) -> int:
        return len(self.bridge.request("exported"))


def _lookup(bridge: Bridge, name: str) -> Any:
    if name.startswith(("__", "_pytest", "pytest")):
        raise AttributeError(name)
    return bridge.request("lookup", name)


def student_module(
    name: str, bridge: Bridge, exported: Callable[[Container[str]], list[str]]
) -> ModuleType:
    """`exported` gives the names for `import *`, from those that the importing file has."""

    class StudentModule(ModuleType):
        __dict__: Any = _Globals(bridge)

        def __getattr__(self, name: str) -> Any:
            return (
                exported(sys._getframe(1).f_globals) if name == "__all__" else _lookup(bridge, name)
            )

        def __setattr__(self, name: str, value: Any) -> None:
            bridge.request("bind", name, value)

        def __delattr__(self, name: str) -> None:
            bridge.request("bind", name)

        def __dir__(self) -> list[str]:
            return list(_Globals(bridge))

    module = StudentModule(name)
    ModuleType.__setattr__(module, "__spec__", ModuleSpec(name, None))
    return module
