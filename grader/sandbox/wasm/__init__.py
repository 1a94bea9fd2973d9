"""CPython under WebAssembly."""

from grader.i18n import Text
from grader.sandbox.interface import Sandbox, Unavailable


def WasmSandbox() -> Sandbox:
    raise Unavailable(Text.same("The WebAssembly sandbox is not installed."))
