"""What a pytest file gets when it imports the student's module."""

from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.suites.bridge import Bridge


def student_module(name: str, bridge: Bridge, exported: Callable[[], list[str]]) -> ModuleType:
    class StudentModule(ModuleType):
        def __getattr__(self, name: str) -> Any:
            if name == "__all__":
                return exported()
            if name.startswith(("__", "_pytest", "pytest")):
                raise AttributeError(name)
            return bridge.request("lookup", name)

        def __setattr__(self, name: str, value: Any) -> None:
            bridge.request("bind", name, value)

        def __delattr__(self, name: str) -> None:
            bridge.request("bind", name)

        def __dir__(self) -> list[str]:
            return list(bridge.request("exported"))

    module = StudentModule(name)
    vars(module)["__spec__"] = ModuleSpec(name, None)
    return module
