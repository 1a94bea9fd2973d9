"""A process that runs one WebAssembly interpreter after another, until its input closes.

It is a separate process so that an interpreter cannot use up the host's descriptors or address
space, and so that all its processor time is the student's.
"""

import io
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from zipfile import ZipFile

from wasmtime import WasmtimeError

from grader.sandbox import removal
from grader.sandbox.interface import MAX_FILE, MAX_OPEN_FILES, MAX_REPLY, MAX_SCRATCH
from grader.sandbox.scratch import Scratch
from grader.sandbox.wasm.build import LIBRARY, is_whole
from grader.sandbox.wasm.machine import STACK, Machine
from grader.sandbox.wasm.messages import GRACE, MessageType, PipeMessage, receive, send
from grader.sandbox.wasm.meter import Halt, Meter


class Worker:
    def __init__(self, folder: Path, root: Path) -> None:
        if not is_whole(folder):
            raise ValueError("its files are damaged")
        # It is read now, since student code may later hold every descriptor.
        self.library = ZipFile(io.BytesIO((folder / LIBRARY).read_bytes()))
        self.translated: dict[str, str] = {}
        self.scratch, self.progress = str(root / "scratch"), str(root / "progress")
        self.student_folder: Scratch | None = None
        self.meter = Meter(lambda: self.machine.interrupt(), self.overflows)
        self.machine = Machine(folder, self.exchange, self.meter.sleep, self.bytecode)
        self.inbox: SimpleQueue[PipeMessage] = SimpleQueue()
        self.asked = False  # whether the host is waiting for a reply

    def serve(self) -> None:
        version = self.machine.run("version")
        _limit_files()
        send(sys.stdout.buffer, PipeMessage(MessageType.READY, version.encode()))
        while True:
            # Each interpreter starts ahead of time, and waits for its student in `exchange`.
            self.asked, self.meter.reason, cause = False, "", "crash"
            try:
                self.machine.serve(self.scratch, self.progress)
            except (WasmtimeError, Halt) as error:
                cause = "memory" if "out_of_memory" in str(error) else cause
            left = self.meter.suspend()
            if not (self.asked or self.meter.reason):
                raise ChildProcessError("the interpreter did not start")
            words = b"%s %s" % ((self.meter.reason or cause).encode(), self.call_in_progress())
            send(sys.stdout.buffer, PipeMessage(MessageType.STOPPED, words, left))

    def exchange(self, reply: str) -> str:
        if self.asked:
            left = self.meter.suspend()
            # Student code can call this with any text.
            data = reply[:-1][: MAX_REPLY + 1].encode("latin-1", "replace")
            if self.meter.reason or len(data) > MAX_REPLY:
                self.meter.halt("crash")
            send(sys.stdout.buffer, PipeMessage(MessageType.REPLY, data, left))
            self.asked = False
        self.meter.stop = ""
        while (message := self.inbox.get()).kind in (MessageType.START, MessageType.STOP_FILE):
            if message.kind is MessageType.START:
                self.student_folder = pickle.loads(message.data)
            else:
                self.meter.stop = os.fsdecode(message.data)
        if message.kind is MessageType.END:
            self.meter.halt("end")
        self.asked = True
        self.meter.resume(message.seconds)
        return message.data.decode("latin-1")

    def bytecode(self, path: str) -> str:
        """A module that the snapshot lacks is compiled when some student first imports it, by an
        interpreter that runs no student code. Being the first must cost that student nothing."""
        if path not in self.translated:
            with self.meter.uncharged():
                self.translated[path] = self.translate(path)
        return self.translated[path]

    def translate(self, path: str) -> str:
        if path not in self.library.namelist():  # Student code can ask for any path.
            self.meter.halt("crash")
        source = self.library.read(path).decode("latin-1")
        try:
            # One more line, since Wasmtime's Python binding fails on an empty string.
            return str(self.machine.run("translate", path, source + "\n"))
        except WasmtimeError:
            self.meter.halt("overloaded")

    def overflows(self) -> bool:
        if os.path.getsize(self.progress) > MAX_SCRATCH:
            return True
        return self.student_folder is not None and self.student_folder.overflows()

    def call_in_progress(self) -> bytes:
        with open(self.progress, "rb") as file:  # Student code can write this file: see inside.py.
            file.seek(max(0, os.path.getsize(self.progress) - 9))
            last = file.read().rpartition(b"\n")[2]
        return last if last.isdigit() else b"0"


def _limit_files() -> None:
    """Where the system can, it bounds files that were deleted while open, which a listing of the
    scratch folder does not show."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE, MAX_FILE))
        resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_OPEN_FILES, MAX_OPEN_FILES))


def main(folder: str, root: str) -> None:
    """Three threads: this one listens to the host, one runs interpreters, one watches them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the host, which ends us in order

    def leave() -> None:
        removal.remove(root)
        os._exit(0)

    @contextmanager
    def then_leave() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            send(
                sys.stdout.buffer,
                PipeMessage(MessageType.BROKEN, f"{error!r} {error}"[-300:].encode()),
            )
        finally:
            leave()

    with then_leave():
        worker = Worker(Path(folder), Path(root))
        threading.Thread(target=worker.meter.watch, args=[leave]).start()
        threading.stack_size(STACK + (8 << 20))
        (runner := threading.Thread(target=then_leave()(worker.serve))).start()
        with suppress(EOFError):
            while True:
                worker.inbox.put(receive(sys.stdin.buffer))
        # The host is gone. An interpreter must let go of its files before they are removed.
        worker.machine.interrupt()
        worker.inbox.put(PipeMessage(MessageType.END))
        runner.join(GRACE / 2)
