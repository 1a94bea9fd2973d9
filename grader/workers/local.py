"""Worker processes on this machine, which never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

from grader.core.processes import collect_garbage_rarely, cores, remove_temporary_folders

_environment = threading.Lock()


class Processes:
    """Workers on this machine. They are spawned, never forked, on every system."""

    deaths: tuple[type[BaseException], ...] = (futures.BrokenExecutor,)

    def __init__(self, size: int) -> None:
        self.size = self.count = size
        self.own_cores: list[int] = []
        if sys.platform == "linux" and size == cores():
            self.own_cores = sorted(os.sched_getaffinity(0))
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._held = self._context.Pipe(duplex=False)
        self._executors: list[futures.Executor] = []

    def executor(self) -> futures.Executor:
        with _safe_path():
            made = futures.ProcessPoolExecutor(1, self._context, _tie_to_parent, (self._lifeline,))
            self._executors.append(made)
            with _ctrl_c_blocked():
                made.submit(int)  # This starts the process.
        return made

    def close(self, courses: object, *, now: bool) -> None:
        if now:
            self._held.close()
        with futures.ThreadPoolExecutor(self.size) as threads:
            list(threads.map(lambda executor: executor.shutdown(), self._executors))
        self._held.close()
        self._lifeline.close()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A spawned Python imports from the current folder first, so that a student's `signal.py`
    would run outside any sandbox. `multiprocessing` has no way to pass it `-P`."""
    with _environment:
        before = os.environ.get("PYTHONSAFEPATH")
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ["PYTHONSAFEPATH"]
            else:
                os.environ["PYTHONSAFEPATH"] = before


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Where the system allows it, Ctrl-C does not make a starting worker print a traceback."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _tie_to_parent(lifeline: Any) -> None:
    """Tie a local worker to its parent, which holds the other end of this pipe: the worker ends
    when the parent closes it or is killed. Ctrl-C is the parent's business."""

    def watch() -> None:
        wait([lifeline])
        try:
            remove_temporary_folders()
        finally:
            os._exit(1)

    collect_garbage_rarely()
    os.dup2(2, 1)  # What authors' code prints must not enter a report on standard output.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
