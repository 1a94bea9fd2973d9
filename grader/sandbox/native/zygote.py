"""The process from which confined ones are forked. It lives as long as its control socket."""

import gc
import json
import os
import signal
import socket
import sys
import tempfile
from time import sleep  # The guest replaces `time.sleep`.
from types import FrameType
from typing import NoReturn

from grader.sandbox import removal
from grader.sandbox.guest.console import allow_recursion
from grader.sandbox.guest.runner import Guest
from grader.sandbox.native import libraries as declared
from grader.sandbox.native import renames
from grader.sandbox.native.frames import HEADER, LAST_WORDS, MAGIC

assert sys.platform == "linux"

CHANNEL = 3  # the only descriptor that a confined process has, besides /dev/null


def main(
    standard: list[str],
    control: int,
    temporary: str,
    libraries: list[str],
    limits: dict[str, int],
    system_calls: str,
) -> NoReturn:
    gc.disable()  # Libraries are imported faster without it.
    host = socket.socket(fileno=control)
    root = tempfile.mkdtemp(prefix="grader-", dir=temporary)
    running: dict[int, str] = {}
    try:
        from grader.sandbox.native.confine import Confinement

        packages = declared.preload(libraries)
        confinement = Confinement(standard, packages, limits, bytes.fromhex(system_calls))
        declared.hide_the_rest(standard, packages)
        renames.allow_across_folders()
        os.environ.pop("LD_LIBRARY_PATH", None)
        signal.signal(signal.SIGXCPU, _last_words)
        _guest.adapt_python()
        gc.freeze()  # A collection in a child would otherwise copy every inherited page.
        gc.enable()
        free: list[str] = []
        finished: list[int] = []
        while True:
            for pid in [pid for pid in finished if os.waitpid(pid, os.WNOHANG)[0]]:
                finished.remove(pid)
                free.append(running.pop(pid))
            # Folders are used again because building a folder's rules costs more than a fork.
            scratch = free.pop() if free else tempfile.mkdtemp(dir=root)
            confine = confinement.for_folder(scratch)
            ours, theirs = socket.socketpair()
            if not (pid := os.fork()):
                try:
                    confine(theirs.fileno(), CHANNEL)
                    _serve(scratch)
                finally:
                    os._exit(1)
            running[pid] = scratch
            with ours, theirs:
                reply = json.dumps({"pid": pid, "scratch": scratch}).encode()
                socket.send_fds(host, [reply], [ours.fileno()])
            while isinstance(message := json.loads(host.recv(1 << 16) or "null"), int):
                host.send(json.dumps(_was_killed(message)).encode())
            if message is None:
                break
            finished += message
    except declared.Missing as error:
        host.send(json.dumps({"missing": str(error)}).encode())
    except Exception as error:
        host.send(json.dumps({"error": str(error)[:500]}).encode())
    finally:
        for pid in running:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        removal.remove(root)
        os._exit(0)


def _was_killed(pid: int) -> bool:
    """Whether SIGKILL ended a process that has closed its channel. Student code cannot send it."""
    for _attempt in range(100):
        if status := os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return (status.si_code, status.si_status) == (os.CLD_KILLED, signal.SIGKILL)
        sleep(0.001)
    return False


class _Channel:
    """The confined side of the conversation. It keeps its own `read` and `write`, in case student
    code replaces those of `os`."""

    def __init__(self) -> None:
        self.read, self.write, self.exit = os.read, os.write, os._exit
        self.number = 0

    def receive(self) -> bytes:
        _magic, self.number, length = HEADER.unpack(self.exactly(HEADER.size))
        return self.exactly(length)

    def exactly(self, length: int) -> bytes:
        parts = []
        while length:
            parts.append(part := self.read(CHANNEL, length))
            if not part:
                self.exit(0)
            length -= len(part)
        return b"".join(parts)

    def send(self, message: bytes) -> None:
        unsent = memoryview(HEADER.pack(MAGIC, self.number, len(message)) + message)
        while unsent:
            unsent = unsent[self.write(CHANNEL, unsent) :]


# Made before any fork, so that each child only has to start serving.
_channel = _Channel()
_guest = Guest(_channel.receive, _channel.send)


def _serve(scratch: str) -> None:
    # It comes last, so that a student's module never hides a standard one.
    sys.path.append(scratch)
    tempfile.tempdir = scratch
    allow_recursion()
    _guest.serve()


def _last_words(number: int, frame: FrameType | None) -> None:
    _channel.number = LAST_WORDS
    _channel.send(_guest.whereabouts(frame))
    _channel.exit(0)
