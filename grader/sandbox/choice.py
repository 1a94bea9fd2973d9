"""Which sandbox to use. There is no unconfined way to fall back on."""

import sys

from grader.i18n import Catalogue, Text
from grader.sandbox.interface import Sandbox, Unavailable
from grader.sandbox.selftest import protections, require

_ = Catalogue("sandbox")

NAMES = ("native", "wasm")


def create(name: str) -> Sandbox:
    """A sandbox that has not been tested yet."""
    if name == "wasm":
        from grader.sandbox.wasm import WasmSandbox

        return WasmSandbox()
    if sys.platform == "linux":
        from grader.sandbox.native.host import NativeSandbox

        return NativeSandbox()
    raise Unavailable(_("The native sandbox needs Linux."))


def choose(name: str | None) -> Sandbox:
    reasons = []
    for candidate in [name] if name else NAMES:
        try:
            return _tested(create(candidate))
        except Unavailable as error:
            reasons.append(error.text)
    reasons.append(_("Student code is never run without a sandbox."))
    raise Unavailable(Text(" ".join(r.en for r in reasons), " ".join(r.fr for r in reasons)))


def _tested(sandbox: Sandbox) -> Sandbox:
    try:
        require(sandbox, protections(sandbox))
    except BaseException:
        sandbox.close()
        raise
    return sandbox
