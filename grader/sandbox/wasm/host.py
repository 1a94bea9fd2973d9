"""The grader's side of the WebAssembly sandbox: it keeps the workers, and lends them out."""

import os
import pickle
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.core.i18n import Catalogue
from grader.sandbox import removal
from grader.sandbox.guest import wire
from grader.sandbox.interface import Budget, Overloaded, Stopped, Unavailable
from grader.sandbox.scratch import Scratch, require_room
from grader.sandbox.wasm import build
from grader.sandbox.wasm.messages import GRACE, MessageType, PipeMessage, receive, send

_ = Catalogue("sandbox")


class WorkerHandle:
    """The host's end of a worker. It needs no timeout: the worker enforces the time limits, and
    always either answers or ends."""

    def __init__(self, folder: Path) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="grader-"))
        self.scratch = self.root / "scratch"
        self.scratch.mkdir()
        self.process = subprocess.Popen(
            build.command("worker", folder, self.root),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # It must outlive a closed terminal, to tidy up.
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def talk(self, *messages: PipeMessage) -> PipeMessage:
        answer = PipeMessage(MessageType.BROKEN)
        try:
            with suppress(OSError, EOFError):
                for message in messages if self.alive else ():
                    send(self.input, message)
                answer = receive(self.output) if not self.output.closed else answer
        finally:
            # This is also true after Ctrl-C, which leaves an answer unread.
            if answer.kind is MessageType.BROKEN:
                self.close()
        return answer

    def close(self) -> None:
        with suppress(OSError):
            self.input.close()
        self.output.close()
        # On Windows, the process that was started may only be a launcher: let the worker leave.
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(GRACE)
        self.process.kill()
        self.process.wait()
        removal.remove(str(self.root))


class WasmProcess:
    def __init__(self, worker: WorkerHandle, scratch: Scratch, idle: list[WorkerHandle]) -> None:
        self._worker: WorkerHandle | None = worker
        self._idle = idle
        self._unsent = [PipeMessage(MessageType.START, pickle.dumps(scratch))]

    def exchange(self, request: bytes, budget: Budget) -> bytes:
        if not self._worker:
            raise Stopped("crash")
        if budget.stop:
            self._unsent.append(PipeMessage(MessageType.STOP_FILE, os.fsencode(budget.stop)))
        answer = self._worker.talk(
            *self._unsent, PipeMessage(MessageType.ASK, request, budget.seconds)
        )
        self._unsent = []
        if answer.kind is MessageType.REPLY:
            budget.seconds = answer.seconds
            return answer.data
        self._give_back()
        reason: Any
        reason, _space, call = answer.data.decode().partition(" ")
        # Student code cannot end a worker: if one is gone, the machine is at fault.
        if answer.kind is not MessageType.STOPPED or reason == "overloaded":
            raise Overloaded(_("The machine is too busy to run this file."))
        budget.seconds = answer.seconds
        raise Stopped(
            reason, wire.encode([int(call), 0]) if reason in ("timeout", "memory") else b""
        )

    def close(self) -> None:
        if self._worker:
            self._worker.talk(PipeMessage(MessageType.END))
            self._give_back()

    def _give_back(self) -> None:
        if self._worker:
            self._idle.append(self._worker)
        self._worker = None


class WasmSandbox:
    name = "wasm"

    def __init__(self) -> None:
        self._folder = build.location()
        self._workers: list[WorkerHandle] = []
        self._idle: list[WorkerHandle] = []
        self._greeting = ""
        self.python = ""  # It is known once a process has been started, as the self-test does.
        # It starts while the caller goes on with its own work.
        self._early = WorkerHandle(self._folder) if self._folder.exists() else None

    def _set_up(self) -> None:
        """Wait for the first worker, after a build if one is needed."""
        if not self._add_worker():
            build.rebuild(self._folder, works=self._add_worker)
        if not self._idle and not self._add_worker():
            raise build.failure(self._folder, self._greeting)
        self.python = self._greeting

    def _add_worker(self) -> bool:
        """Add an idle worker, if the compiled interpreter is there and can be loaded."""
        if not (self._early or self._folder.exists()):
            return False
        worker, self._early = self._early or WorkerHandle(self._folder), None
        greeting = worker.talk()
        self._greeting = greeting.data.decode()
        if greeting.kind is not MessageType.READY:
            return False
        self._workers.append(worker)
        self._idle.append(worker)
        return True

    def start(self, libraries: tuple[str, ...], files: Mapping[str, bytes]) -> WasmProcess:
        if lacking := [name for name in libraries if name != "pytest"]:  # The snapshot has pytest.
            raise Unavailable(
                _(
                    "This exercise uses `{name}`, so it needs the native sandbox, on Linux.",
                    name=lacking[0],
                )
            )
        if not self.python:
            self._set_up()
        require_room(files)
        while self._idle and not self._idle[-1].alive:
            self._workers.remove(dead := self._idle.pop())
            dead.close()
        if not self._idle and not self._add_worker():
            raise Overloaded(_("The sandbox could not be started."))
        scratch = Scratch(str(self._idle[-1].scratch), files)  # If it fails, the worker stays idle.
        return WasmProcess(self._idle.pop(), scratch, self._idle)

    def close(self) -> None:
        if self._early:
            self._early.close()
        self._early = None
        self._idle.clear()
        while self._workers:
            self._workers.pop().close()
