"""The seccomp allow-list. The host compiles it: importing pyseccomp in the zygote would bring in
`threading`, whose hook then runs after every fork."""

import errno
import os
import stat
import sys
import tempfile
from contextlib import suppress
from functools import partial

import pyseccomp

assert sys.platform == "linux"

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir unlink unlinkat rmdir rename renameat renameat2
    mmap munmap mremap mprotect brk futex
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 poll ppoll sched_yield sched_getaffinity
    getpid gettid getuid geteuid getgid getegid getrandom getrlimit uname exit exit_group
""".split()  # noqa: SIM905
# Not F_SETOWN or F_SETLEASE, which send signals.
FCNTL_COMMANDS = {"F_DUPFD": 0, "F_GETFD": 1, "F_SETFD": 2, "F_GETFL": 3, "F_DUPFD_CLOEXEC": 1030}
LOCK_COMMANDS = {"F_SETLK": 6, "F_SETLKW": 7}  # SQLite locks its files.
IOCTL_COMMANDS = {"FIONCLEX": 0x5450, "FIOCLEX": 0x5451}
# With this advice and the later ones, root can take physical memory out of service.
MADV_HWPOISON = 100


def compile_filter() -> bytes:
    # An error, not a kill: libraries try calls that they can do without.
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    # As a search tree, the same rules load in half the time. libseccomp can do it since 2.5.
    with suppress(OSError):
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)
    allow = partial(rules.add_rule, pyseccomp.ALLOW)
    for name in ALLOWED:
        allow(name)
    # Done at once: a wait for the disk cannot be charged, and no other process shares a file.
    for name in ("fsync", "fdatasync", "flock"):
        rules.add_rule(pyseccomp.ERRNO(0), name)
    for command in LOCK_COMMANDS.values():
        rules.add_rule(pyseccomp.ERRNO(0), "fcntl", pyseccomp.Arg(1, pyseccomp.EQ, command))
    allow("madvise", pyseccomp.Arg(2, pyseccomp.LT, MADV_HWPOISON))
    for command in FCNTL_COMMANDS.values():
        allow("fcntl", pyseccomp.Arg(1, pyseccomp.EQ, command))
    for command in IOCTL_COMMANDS.values():
        allow("ioctl", pyseccomp.Arg(1, pyseccomp.EQ, command))
    allow("prlimit64", pyseccomp.Arg(0, pyseccomp.EQ, 0), pyseccomp.Arg(2, pyseccomp.EQ, 0))
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is not opened for writing.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, pyseccomp.Arg(flags, pyseccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, pyseccomp.Arg(flags, pyseccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # The host must be able to look into a folder and to empty it.
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, pyseccomp.Arg(mode, pyseccomp.MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU))
    with tempfile.TemporaryFile() as program:  # conda's Python has no `os.memfd_create`.
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
