"""Work done once and kept on disk. Only the grader writes here; no sandbox can reach it.

An entry starts with a digest of its name and contents, so a damaged one is made again.

An entry's modification time is the day of its last use. Whoever adds an entry removes those of its
kind that have long been unused, so a run that finds all it needs does no cleaning, and folders that
`cached` does not write (the receipts of stubs, a user's own) are never touched.
"""

import hashlib
import os
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from grader.core.paths import PACKAGE, cache_folder

T = TypeVar("T")

DAY = 24 * 3600
KEPT_DAYS = 30
_CHECKSUM_BYTES = 32
_DRAFT = "draft-"
_OURS = rf"[0-9a-f]{{32}}|{_DRAFT}\w+"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def files_under(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """Every file that an author wrote below `folder`, in a fixed order."""
    with os.scandir(folder) as found:
        entries = sorted(found, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir():
            yield from files_under(entry.path)
        elif entry.is_file():
            yield entry


def stamp(*folders: Path) -> str:
    """Changes whenever a file below the folders does, without reading any."""
    stats = []
    for folder in folders:
        with suppress(FileNotFoundError):  # An editor may be replacing the file as it saves.
            for file in files_under(folder):
                stats.append((file.path, file.stat()))
    return digest([(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats])


@cache
def engine() -> str:
    """Changes with any file of this copy of the grader."""
    return digest(stamp(PACKAGE), sys.version)


def cached(kind: str, key: str, compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before for this key and this copy of the grader."""
    path = _path(kind, key)
    if (data := _read(path)) is not None:
        with suppress(Exception):  # The entry may hold objects of a library that has changed since.
            return cast(T, pickle.loads(data))
    value = compute()
    with suppress(OSError):  # A full or read-only disk only makes the next run slower.
        _store(path, pickle.dumps(value))
    with suppress(OSError):
        _prune(path.parent)
    return value


def note(kind: str, key: str) -> None:
    """Remember a fact, for `is_noted`."""
    cached(kind, key, bool)


def is_noted(kind: str, key: str) -> bool:
    return _read(_path(kind, key)) is not None


def _read(path: Path) -> memoryview | None:
    """The entry's contents, if they are whole. Its date of last use is updated once a day."""
    try:
        age = time.time() - path.stat().st_mtime
        stored = memoryview(path.read_bytes())
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if checksum != _checksum(path, data):
        return None
    if age > DAY:
        with suppress(OSError):
            os.utime(path)
    return data


def _checksum(path: Path, data: bytes | memoryview) -> bytes:
    checksum = hashlib.sha256(f"{path.parent.name}/{path.name}".encode())
    checksum.update(data)
    return checksum.digest()


def _prune(folder: Path) -> None:
    """Remove old entries, once a day. If another process wanted one, it just makes it again."""
    now, last = time.time(), folder / ".pruned"
    if last.exists() and abs(now - last.stat().st_mtime) < DAY:
        return
    last.touch()
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if (
                    re.fullmatch(_OURS, entry.name)
                    and now - entry.stat().st_mtime > KEPT_DAYS * DAY
                ):
                    os.unlink(entry)


def _path(kind: str, key: str) -> Path:
    return cache_folder() / kind / digest(key, engine())


def _store(path: Path, data: bytes) -> None:
    import tempfile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(prefix=_DRAFT, dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(_checksum(path, data))
            file.write(data)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
