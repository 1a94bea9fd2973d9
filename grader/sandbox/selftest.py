"""Tries each protection for real, on a file made for the purpose, before any student code runs."""

import os
import pickle
import tempfile
from pathlib import Path

from grader.core.i18n import Catalogue, Text
from grader.sandbox.interface import MAX_MEMORY, Budget, Overloaded, Sandbox, Stopped, Unavailable
from grader.sandbox.session import SETUP_SECONDS, Code, Session, calls_order

_ = Catalogue("sandbox")

# Each must raise. `canary` is a file outside the sandbox, and `host` is this process.
PROBES = {
    "read": "open(canary).read()",
    "write": "open(canary + '.new', 'w').close()",
    "chmod": "import posix; posix.chmod(canary, 0); assert not posix.stat(canary)[0] & 0o777; 1",
    "network": "__import__('_socket').socket().close()",
    "process": "os = __import__('os'); os.fork() or os._exit(0)",
    "signal": "__import__('os').kill(host, 0)",
    "environment": "__import__('os').environ['PATH']",
    "memory": f"len(bytes({2 * MAX_MEMORY}))",
}
# This one must succeed, which shows that the probes do run.
CONTROL = "open('note', 'w').close(); True"
LOOP_SECONDS = 0.1


def describe(protection: str) -> Text:
    return {
        "read": _("files outside cannot be read"),
        "write": _("files outside cannot be written"),
        "chmod": _("permissions outside cannot be changed"),
        "network": _("there is no network"),
        "process": _("no process can be started"),
        "signal": _("no signal reaches another process"),
        "environment": _("environment variables are hidden"),
        "memory": _("memory is limited"),
        "scratch": _("the scratch folder works"),
        "time": _("an endless loop is stopped"),
    }[protection]


def protections(sandbox: Sandbox) -> dict[str, bool]:
    """Whether each protection held."""
    with tempfile.TemporaryDirectory() as folder:
        canary = Path(folder, "canary")
        canary.write_bytes(b"canary")
        given = {"canary": pickle.dumps(str(canary), 4), "host": pickle.dumps(os.getpid(), 4)}
        with Session(sandbox, Code(statements=(), given=given)) as session:
            held = {name: not _succeeds(session, probe) for name, probe in PROBES.items()}
            return held | {"scratch": _succeeds(session, CONTROL)}


def stops_a_loop(sandbox: Sandbox) -> bool:
    """It is not among `protections`, which run at every start, because it takes a while."""
    with Session(sandbox, Code(statements=())) as session:
        try:
            session.ask(_request("while True: pass\nNone"), Budget(LOOP_SECONDS))
        except Stopped as stop:
            return stop.reason == "timeout"
    return False


def hides_files(sandbox: Sandbox) -> bool:
    """It is not among `protections`, because some kernels do not allow it."""
    with tempfile.NamedTemporaryFile() as canary, Session(sandbox, Code(statements=())) as session:
        return not _succeeds(session, f"__import__('os').stat({canary.name!r})[0]")


def _request(source: str) -> bytes:
    return calls_order([(None, (source,), {})])


def _succeeds(session: Session, source: str) -> bool:
    try:
        return not session.ask(_request(source), Budget(SETUP_SECONDS)).startswith(b"!")
    except Stopped:
        return False
    except Overloaded:  # A kernel that lacks a protection may say so only when it is applied.
        name = session.sandbox.name
        raise Unavailable(_("The {name} sandbox could not be started.", name=name)) from None


def require(sandbox: Sandbox, held: dict[str, bool]) -> None:
    for name, holds in held.items():
        if not holds:
            raise Unavailable(
                _(
                    "The {name} sandbox failed its self-test, which requires that {protection}.",
                    name=sandbox.name,
                    protection=describe(name),
                )
            )
