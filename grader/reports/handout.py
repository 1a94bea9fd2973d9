"""Putting a stub's files in a folder, without ever losing a student's work."""

import hashlib
from contextlib import suppress
from pathlib import Path

from grader.core.paths import cache_folder


def write(files: dict[str, bytes], folder: Path) -> list[Path]:
    """Write the files, and give those that were kept as they were instead.

    A file is replaced only if this machine wrote those very bytes as part of a stub. If one is
    not, none is: a new statement beside old work could hold other numbers.
    """
    wanted = {folder / name: data for name, data in files.items()}
    present = {path: path.read_bytes() for path in wanted if path.exists()}
    other = [path for path, data in present.items() if data != wanted[path]]
    edited = any(path.is_symlink() or not _receipt(present[path]).exists() for path in other)
    for path, data in wanted.items():
        if path in other and not edited:
            path.unlink()
        elif path in present:
            continue
        _create(path, data)
    return other if edited else []


def _create(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(data)
    with suppress(OSError):  # Without its receipt, the file is never replaced, which does no harm.
        receipt = _receipt(data)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _receipt(data: bytes) -> Path:
    return cache_folder() / "handed-out" / hashlib.sha256(data).hexdigest()
