"""Work done once and kept on disk. Only the grader writes here; no sandbox can reach it."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from grader.paths import PACKAGE, cache_folder

T = TypeVar("T")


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
    stats = [(f.path, f.stat()) for folder in folders for f in files_under(folder)]
    return digest([(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats])


@cache
def _engine() -> str:
    return digest(stamp(PACKAGE), sys.version)


def cached(kind: str, key: str, compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before for this key and this copy of the grader."""
    path = _path(kind, key)
    with suppress(Exception):  # an entry that is absent or damaged is made again
        return cast(T, pickle.loads(path.read_bytes()))
    value = compute()
    with suppress(OSError):  # a full or read-only disk only makes the next run slower
        _store(path, pickle.dumps(value))
    return value


def note(kind: str, key: str) -> None:
    """Remember that something is so."""
    cached(kind, key, bool)


def is_noted(kind: str, key: str) -> bool:
    return _path(kind, key).exists()


def _path(kind: str, key: str) -> Path:
    return cache_folder() / kind / digest(key, _engine())


def _store(path: Path, data: bytes) -> None:
    import tempfile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
