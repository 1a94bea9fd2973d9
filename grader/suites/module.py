"""What a pytest file gets when it imports the student's module."""

import sys
from collections.abc import Callable, Iterator, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.suites.bridge import Bridge


class StudentModule(ModuleType):
    """As an argument, any instance stands for the module in the sandbox."""


def is_student_module(value: Any) -> bool:
    return issubclass(type(value), StudentModule)


class _Globals(Mapping[str, Any]):
    """`vars(module)`: monkeypatch looks there for the value to put back."""

    def __init__(self, bridge: "Bridge") -> None:
        self.bridge = bridge

    def __getitem__(self, name: str) -> Any:
        try:
            return _lookup(self.bridge, name)
        except AttributeError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        yield from self.bridge.request("names")

    def __len__(self) -> int:
        return len(self.bridge.request("names"))


def _lookup(bridge: "Bridge", name: str) -> Any:
    if name.startswith(("__", "_pytest", "pytest")):
        raise AttributeError(name)
    return bridge.request("lookup", name)


def student_module(
    name: str, bridge: "Bridge", exported: Callable[[dict[str, Any]], list[str]]
) -> ModuleType:
    """`exported` gives the names for `import *`, from the globals of the importing file."""

    class Proxy(StudentModule):
        __dict__: Any = _Globals(bridge)
        __doc__: Any = property(lambda self: bridge.request("lookup", "__doc__"))

        def __getattr__(self, name: str) -> Any:
            if name == "__all__":
                return exported(sys._getframe(1).f_globals)
            # Libraries look for it in every module.
            if name == "__file__" and bridge.importer.runs(sys._getframe(1)):
                return bridge.source_file()
            return _lookup(bridge, name)

        def __setattr__(self, name: str, value: Any) -> None:
            bridge.request("bind", name, value)

        def __delattr__(self, name: str) -> None:
            bridge.request("bind", name)

        def __dir__(self) -> list[str]:
            return list(_Globals(bridge))

    module = Proxy(name)
    ModuleType.__setattr__(module, "__spec__", ModuleSpec(name, None))
    return module
