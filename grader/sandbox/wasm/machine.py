"""Wasmtime, set up to give an interpreter a scratch folder, and no more."""

import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Store, WasiConfig, _ffi
from wasmtime.component import Component, Linker, LinkerInstance

from grader.sandbox.interface import MAX_MEMORY
from grader.sandbox.wasm.build import COMPILED

WASI = "0.2.12"  # the version under which Wasmtime files its own definitions
# Bytes of machine stack. Python must reach its own limit, and raise RecursionError, first.
STACK = 64 << 20
SNAPSHOT_MEMORY = 32 << 20  # what the interpreter holds before any student code runs


def new_engine() -> Engine:
    config = Config()
    config.epoch_interruption = True
    config.max_wasm_stack = STACK
    # Wasmtime requires this size to exceed the other. Config has no setting for it, so the
    # library's version is pinned.
    _ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * STACK)
    return Engine(config)


def _load(engine: Engine, path: Path) -> Component:
    if sys.platform == "win32":
        # Windows cannot replace a file that is mapped, and Wine cannot map this one.
        return Component.deserialize(engine, path.read_bytes())
    return Component.deserialize_file(engine, str(path))


class Machine:
    def __init__(
        self,
        folder: Path,
        exchange: Callable[[str], str],
        pause: Callable[[float], None],
        bytecode: Callable[[str], str],
    ) -> None:
        self.pause = pause
        self.engine = new_engine()
        self.component = _load(self.engine, folder / COMPILED)
        self.linker = Linker(self.engine)
        self.linker.add_wasip2()
        self.linker.allow_shadowing = True
        with self.linker.root() as root:
            root.add_func("exchange", lambda store, reply: exchange(reply))
            root.add_func("pause", lambda store, seconds: pause(seconds))
            root.add_func("bytecode", lambda store, path: bytecode(path))
            self._withhold(root)

    def _withhold(self, root: LinkerInstance) -> None:
        """Replace the parts of WASI that would hold the worker up, or open a socket in it."""
        with root.add_instance(f"wasi:clocks/monotonic-clock@{WASI}") as clock:
            for name in ("subscribe-duration", "subscribe-instant"):
                clock.add_func(name, lambda store, time: self.pause(math.inf))
        with root.add_instance(f"wasi:filesystem/types@{WASI}") as files:
            # A wait for the disk could not be charged to the student.
            for name in ("sync", "sync-data"):
                files.add_func(f"[method]descriptor.{name}", lambda store, file: file.drop(store))
        for protocol in ("tcp", "udp"):
            with root.add_instance(f"wasi:sockets/{protocol}-create-socket@{WASI}") as sockets:
                sockets.add_func(f"create-{protocol}-socket", lambda *_: "access-denied")

    def serve(self, scratch: str, progress: str) -> None:
        wasi = WasiConfig()
        wasi.preopen_dir(scratch, "/scratch")
        wasi.stderr_file = progress
        self.run("serve", wasi=wasi)

    def run(self, function: str, *arguments: str, wasi: WasiConfig | None = None) -> Any:
        """Call a function of a fresh interpreter. Raises WasmtimeError if it is stopped."""
        with Store(self.engine) as store:
            store.set_wasi(wasi or WasiConfig())
            store.set_limits(memory_size=SNAPSHOT_MEMORY + MAX_MEMORY)
            store.set_epoch_deadline(1)
            exported = self.linker.instantiate(store, self.component).get_func(store, function)
            assert exported
            return exported(store, *arguments)

    def interrupt(self) -> None:
        """Stop the running interpreter. Any thread may call this."""
        self.engine.increment_epoch()
