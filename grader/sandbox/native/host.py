"""The grader's side of the native sandbox: it keeps the zygotes, and hands out processes."""

import json
import os
import platform
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from grader.core.cache import cached
from grader.core.i18n import Catalogue
from grader.core.paths import PACKAGE
from grader.sandbox import removal
from grader.sandbox.interface import (
    MAX_FILE,
    MAX_MEMORY,
    MAX_OPEN_FILES,
    WALL_SECONDS,
    Overloaded,
    Unavailable,
)
from grader.sandbox.native import process
from grader.sandbox.scratch import Scratch, require_room

assert sys.platform == "linux"

_ = Catalogue("sandbox")

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "LD_BIND_NOW": "1",  # The linker then finds each C function once, and not in every process.
    # Numerical libraries hang or fail when the threads that they count on cannot start.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
}
BOOT = """import json, sys
settings = json.loads(sys.argv.pop())
standard = sys.path[:]
sys.path += settings.pop("path")
from grader.sandbox.native.zygote import main
main(standard, **settings)"""


def _system_calls() -> bytes:
    try:
        from grader.sandbox.native.system_calls import compile_filter

        return compile_filter()
    except (ImportError, RuntimeError, OSError, AttributeError) as error:  # libseccomp is missing.
        text = _("The native sandbox does not work here: {why}.", why=error)
        raise Unavailable(text) from None


def _missing(name: str) -> Unavailable:
    from grader.sandbox.extras import install_command

    text = _(
        "This exercise needs `{name}`, which is not installed. `grader verify` tells the teacher "
        "how to add it.",
        name=name,
    )
    error = Unavailable(text)
    error.remedy = _("This exercise needs `{name}`, which must be installed with pip.", name=name)
    if name in ("numpy", "sklearn", "pandas"):
        command = install_command("pandas" if name == "pandas" else "sklearn")
        error.remedy = _(
            "This exercise needs `{name}`. To add it: `{command}`.", name=name, command=command
        )
    return error


class Zygote:
    def __init__(self, libraries: tuple[str, ...]) -> None:
        import tempfile

        system_calls = cached("seccomp", os.uname().machine, _system_calls)
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(WALL_SECONDS)
        settings = {
            "path": [str(PACKAGE.parent), *filter(None, sys.path)],
            "control": theirs.fileno(),
            "temporary": tempfile.gettempdir(),
            "libraries": libraries,
            "system_calls": system_calls.hex(),
            "limits": {"memory": MAX_MEMORY, "file_size": MAX_FILE, "open_files": MAX_OPEN_FILES},
        }
        # Some builds of Python do not start without it.
        linker = {name: os.environ[name] for name in os.environ.keys() & {"LD_LIBRARY_PATH"}}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-X", "utf8", "-c", BOOT, json.dumps(settings)],
                env=ENVIRONMENT | linker,
                cwd="/",
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the host, which ends the zygote in order
            )
        # The zygote reaps only these, so no other process id can be reused.
        self.finished: list[int] = []
        self._root = ""  # The folder that holds its scratch folders.
        self._next: tuple[bytes, list[int]] | None = None

    def _announced(self) -> tuple[bytes, list[int]]:
        """What the zygote said of the process that it has forked ahead of time."""
        self._next = self._next or socket.recv_fds(self.control, 4096, 1)[:2]
        return self._next

    def take(self, files: Mapping[str, bytes]) -> process.NativeProcess:
        """The process that was forked ahead of time. The next one is ordered at once."""
        (message, descriptors), self._next = self._announced(), None
        if not message:
            raise ConnectionResetError
        reply = json.loads(message)
        if "missing" in reply:
            raise _missing(reply["missing"])
        if "error" in reply:
            raise Unavailable(
                _("The native sandbox does not work here: {why}.", why=reply["error"])
            )
        self._root = os.path.dirname(reply["scratch"])
        with suppress(OSError):  # Where the caller keeps to one core, the next forks stay there.
            os.sched_setaffinity(self.process.pid, os.sched_getaffinity(0))
        channel = socket.socket(fileno=descriptors[0])
        self.control.send(json.dumps(self.finished).encode())
        self.finished.clear()
        return process.NativeProcess(reply["pid"], channel, Scratch(reply["scratch"], files), self)

    def was_killed(self, pid: int) -> bool:
        """Whether a process was ended from outside: by a user, or for want of memory."""
        try:
            self._announced()
            self.control.send(json.dumps(pid).encode())
            return self.control.recv(16) != b"false"
        except OSError:  # The zygote has died, and its children die with it.
            return True

    def close(self) -> None:
        for descriptor in self._next[1] if self._next else ():
            os.close(descriptor)
        with suppress(OSError):  # A process forked from the host may hold a copy of the socket.
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        if self.process.wait() and self._root:  # It was killed before it could tidy up.
            removal.remove(self._root)


class NativeSandbox:
    name = "native"
    python = platform.python_version()

    def __init__(self) -> None:
        self._zygotes: dict[tuple[str, ...], Zygote] = {(): Zygote(())}

    def start(
        self, libraries: tuple[str, ...], files: Mapping[str, bytes]
    ) -> process.NativeProcess:
        require_room(files)
        for _attempt in range(2):  # A zygote that was killed is replaced.
            if libraries not in self._zygotes:
                self._zygotes[libraries] = Zygote(libraries)
            try:
                return self._zygotes[libraries].take(files)
            except (ConnectionError, TimeoutError):
                zygote = self._zygotes.pop(libraries)
                zygote.process.kill()
                zygote.close()
            except Unavailable:
                self._zygotes.pop(libraries).close()  # The next call starts a new one.
                raise
        raise Overloaded(_("The sandbox could not be started."))

    def close(self) -> None:
        while self._zygotes:
            self._zygotes.popitem()[1].close()
