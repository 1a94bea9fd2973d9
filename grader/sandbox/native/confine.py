"""Confines a process.

Landlock decides which files can be opened. seccomp refuses every system call that is not listed,
which covers what Landlock does not (chmod, signals, sockets, new processes) and holds for root too.
Resource limits bound memory and file size. Where it can, `mounts.py` also hides the other files.
"""

import ctypes
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial

from landlock import FSAccess, Ruleset, plumbing

from grader.sandbox.native import mounts

assert sys.platform == "linux"

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 4, 22, 2
SYSTEM_FILES = ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom")
# These cannot be read, since the bundled solutions are there.
INSTALLED = ("site-packages", "dist-packages")

READ = FSAccess.READ_FILE | FSAccess.READ_DIR
WRITE = FSAccess.all() & (FSAccess.WRITE_FILE | FSAccess.TRUNCATE)
FILES = FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
FOLDERS = FSAccess.all() & (FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR | FSAccess.REFER)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """Worked out once, so that a new process only has to apply it."""

    def __init__(
        self,
        standard: list[str],
        packages: dict[str, list[str]],
        limits: dict[str, int],
        instructions: bytes,
    ) -> None:
        self.standard = [path for path in standard if os.path.isdir(path)]
        self.readable = [*_readable(self.standard), *(p for ps in packages.values() for p in ps)]
        self.filter = _Program(len(instructions) // 8, instructions)
        self.prctl = ctypes.CDLL(None).prctl
        self.prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)
        with open("/proc/self/statm", "rb") as status:
            size = int(status.read().split()[0]) * resource.getpagesize()
        self.limits = {
            resource.RLIMIT_AS: size + limits["memory"],
            resource.RLIMIT_FSIZE: limits["file_size"],
            resource.RLIMIT_NOFILE: limits["open_files"],
            resource.RLIMIT_CORE: 0,
        }
        # The library looks up its C functions on first use, which would be in every process.
        plumbing.get_prctl()
        plumbing.get_restrict_self()
        self.parent = os.getpid()
        self.rules: dict[str, Ruleset] = {}
        installed = (os.path.join(folder, name) for folder in self.standard for name in INSTALLED)
        self.hides = mounts.build_tree(self.standard, installed, [*self.readable, os.devnull])
        self.roots: dict[str, str] = {}

    def for_folder(self, scratch: str) -> Callable[[int, int], None]:
        if scratch not in self.rules:
            rules = self.rules[scratch] = Ruleset()
            rules.allow(*self.standard, rules=FSAccess.READ_DIR)
            for path in self.readable:
                rules.allow(path, rules=READ if os.path.isdir(path) else FSAccess.READ_FILE)
            rules.allow(os.devnull, rules=FSAccess.READ_FILE | WRITE)
            rules.allow(scratch, rules=READ | WRITE | FILES | FOLDERS)
            if self.hides:
                self.roots[scratch] = mounts.root_for(scratch)
        return partial(self.apply, scratch)

    def apply(self, scratch: str, channel: int, keep_as: int) -> None:
        """Confine this process for good. Only `channel` stays open, under the number `keep_as`."""
        self.call(PR_SET_DUMPABLE, 0)
        self.call(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self.parent:
            raise ProcessLookupError
        if self.hides:
            os.chroot(self.roots[scratch])
        os.chdir(scratch)
        self.rules[scratch].apply()
        os.dup2(channel, keep_as)
        os.closerange(keep_as + 1, 1 << 20)
        for limit, value in self.limits.items():
            resource.setrlimit(limit, (value, value))
        self.call(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.filter))

    def call(self, option: int, first: int, second: int = 0) -> None:
        if self.prctl(option, first, second, 0, 0):
            raise OSError(f"prctl({option}) failed")


def _readable(standard: list[str]) -> Iterator[str]:
    """The standard library and the shared libraries that it links to, without any package."""
    yield from filter(os.path.exists, SYSTEM_FILES)
    for folder in standard:
        paths = (os.path.join(folder, name) for name in os.listdir(folder) if name not in INSTALLED)
        yield from filter(os.path.exists, paths)
    with open("/proc/self/maps", encoding="utf-8") as maps:
        loaded = {line.split(maxsplit=5)[-1].strip() for line in maps if "/libc." in line}
    for folder in {os.path.join(sys.base_prefix, "lib"), *map(os.path.dirname, loaded)}:
        names = os.listdir(folder) if os.path.isdir(folder) else []
        if any(name.startswith("python") for name in names):
            paths = (os.path.join(folder, name) for name in names if ".so" in name)
            yield from filter(os.path.isfile, paths)
        elif names:
            yield folder
