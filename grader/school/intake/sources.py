"""The files of a folder or zip, nested zips included. Nothing is ever unpacked onto the disk."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.python.files import MAX_BYTES, is_code_name
from grader.python.records import File
from grader.school.store import FILE_NAME

_ = Catalogue("school")

MAX_ENTRIES = 200_000
MAX_TOTAL = 500_000_000  # The most bytes of code and inner zips, in one source.
MAX_INNER = 50_000_000  # The most bytes in one inner zip, with the zips that it holds.
MAX_INNER_ENTRIES = 20_000
MAX_DEPTH = 3  # Zips may be nested this deep inside the source.

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "site-packages"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
_ACCENTED = set("àâäçéèêëîïôöùûüÿñáíóúÀÂÇÉÈÊËÎÏ")

Parts = tuple[str, ...]


class Found(Struct, frozen=True):
    parts: Parts  # An inner zip counts as a folder.
    data: bytes | None = None  # Only what may be code is read.
    problem: Text = NO_TEXT  # why it could not be read
    litter: bool = False
    size: int = 0
    # It reads a document, such as a PDF, when that is needed.
    load: Callable[[], bytes | None] | None = None
    # The date that a zip gives it, in ISO 8601. A folder's dates only tell when it was copied.
    dated: str = ""

    @property
    def path(self) -> str:
        return "/".join(self.parts)


class _Allowance:
    """What may still be read. Sizes are charged as the zip declares them, before any is read."""

    def __init__(self, size: int, entries: int, outer: "_Allowance | None" = None) -> None:
        self.limits, self.size, self.entries, self.outer = (size, entries), size, entries, outer

    def charge(self, size: int, entries: int) -> None:
        self.size -= size
        self.entries -= entries
        if self.size < 0 or self.entries < 0:
            raise _TooMuch(self)
        if self.outer:
            self.outer.charge(size, entries)

    @property
    def refusal(self) -> Text:
        size, entries = self.limits
        return _(
            "it holds more than {mb} MB of code or {count} files", mb=size // 10**6, count=entries
        )


class _TooMuch(Exception):
    def __init__(self, allowance: _Allowance) -> None:
        self.allowance = allowance


def work_in(
    source: Path | IO[bytes],
    name: str,
    is_wanted: Callable[[File], bool] = lambda file: False,
    most_bytes: int = MAX_INNER,
) -> list[File]:
    """The code in one student's folder or zip, and the other files that are wanted."""
    found = [one for one in read_source(source, name, most_bytes) if not one.litter]
    kept = [
        one for one in found if is_code_name(one.path) or is_wanted(File(one.path, one.data or b""))
    ]
    if sum(one.size or len(one.data or b"") for one in kept) > most_bytes:
        text = _("`{name}` holds more than {mb} MB of work.", name=name, mb=most_bytes // 10**6)
        raise InputError(text)
    data = {one.path: one.load() if one.load else one.data for one in kept}
    for one in found:
        # It may be the real work, and the rest alone would get a wrong mark.
        if one.problem or data.get(one.path, b"") is None:
            reason = one.problem or _("it is damaged")
            raise InputError(_("`{name}` was not read: {reason}.", name=one.path, reason=reason))
    if not kept:
        raise InputError(_("`{name}` holds no code.", name=name))
    return [File(path, content or b"") for path, content in data.items()]


def read_source(source: Path | IO[bytes], name: str = "", most_bytes: int = 0) -> list[Found]:
    """`source` is a folder, a zip, or an open zip, which must stay open to load documents."""
    name = name or (str(source) if isinstance(source, Path) else "zip")
    allowance = _Allowance(most_bytes or MAX_TOTAL, MAX_ENTRIES)
    try:
        if isinstance(source, Path) and source.is_dir():
            found = list(_read_folder(str(source), (), allowance))
        else:
            found = _read_zip(source, (), allowance, 0)
    except _TooMuch:
        text = _("{name} is refused: {reason}.", name=name, reason=allowance.refusal)
        raise InputError(text) from None
    except _Damaged:
        text = _(
            "{name} is neither a folder nor a whole zip. For one file, use `grader check`.",
            name=name,
        )
        raise InputError(text) from None
    return sorted(found, key=lambda file: file.parts)


class _Damaged(Exception):
    pass


def _read_folder(folder: str, above: Parts, allowance: _Allowance) -> Iterator[Found]:
    with os.scandir(folder) as listing:
        entries = list(listing)
    allowance.charge(0, len(entries))
    for entry in entries:
        parts = (*above, _decoded(os.fsencode(entry.name)))
        try:
            if entry.is_dir() and os.path.exists(os.path.join(entry.path, FILE_NAME)):
                continue  # This is the output of an earlier batch.
            if _is_litter(parts[-1]):
                yield Found(parts, litter=True)
            elif entry.is_symlink() or not (entry.is_dir() or entry.is_file()):
                yield Found(parts, problem=_not_a_file())
            elif entry.is_dir():
                yield from _read_folder(entry.path, parts, allowance)
            elif refused := _unread(parts, size := entry.stat().st_size, 0):
                yield _document(refused, size, partial(_from_disk, entry.path, size))
            else:
                allowance.charge(size, 0)
                with open(entry.path, "rb") as file:
                    yield from _opened(parts, file.read(size), allowance, 0)
        except OSError as error:
            yield Found(parts, problem=_("it cannot be read: {reason}", reason=error.strerror))


def _document(found: Found, size: int, load: Callable[[], bytes | None]) -> Found:
    return found if found.problem else replace(found, size=size, load=load)


def _from_disk(path: str, size: int) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return None


def _from_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes | None:
    try:
        with archive.open(info) as entry:
            # The read is bounded, whatever the entry really holds.
            return entry.read(info.file_size + 1)
    except _ZIP_ERRORS:
        return None


def _read_zip(
    file: Path | IO[bytes], above: Parts, allowance: _Allowance, depth: int
) -> list[Found]:
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS:
        raise _Damaged from None
    found, wanted = [], []
    for info in archive.infolist():
        name = _entry_name(info)
        if name.endswith("/"):
            continue
        parts = (*above, *(part for part in name.split("/") if part not in ("", ".")))
        if refused := _refused(info, name, parts):
            found.append(refused)
        elif unread := _unread(parts, info.file_size, depth):
            document = _document(unread, info.file_size, partial(_from_zip, archive, info))
            found.append(_dated(document, info, depth))
        else:
            wanted.append((parts, info))
    allowance.charge(sum(info.file_size for _parts, info in wanted), len(archive.infolist()))
    for parts, info in wanted:
        if (data := _from_zip(archive, info)) is None:
            found.append(Found(parts, problem=_("it is damaged")))
        else:
            found += [_dated(f, info, depth) for f in _opened(parts, data, allowance, depth)]
    return found


def _dated(found: Found, info: zipfile.ZipInfo, depth: int) -> Found:
    """The dates inside a student's own zip come from their clock, and 1980 stands for no date."""
    if depth or info.date_time[0] == 1980:
        return found
    return replace(found, dated="{}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*info.date_time))


def _refused(info: zipfile.ZipInfo, name: str, parts: Parts) -> Found | None:
    if name.startswith("/") or name[1:3] == ":/" or ".." in parts or not parts:
        return Found((name,), problem=_("its path leads out of the zip"), litter=True)
    if any(map(_is_litter, parts)):
        return Found(parts, litter=True)
    if stat.S_ISLNK(info.external_attr >> 16):
        return Found(parts, problem=_not_a_file())
    if info.flag_bits & 1:
        return Found(parts, problem=_("it needs a password"))
    # The other methods cannot be stopped at a size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Found(parts, problem=_("it is compressed in an unusual way: unzip it first"))
    return None


def _unread(parts: Parts, size: int, depth: int) -> Found | None:
    """The record of a file that is not worth reading, or too large to read."""
    name = parts[-1].lower()
    zipped = name.endswith(".zip")
    if not (zipped or is_code_name(name) or name.endswith(".txt") or "." not in name):
        return Found(parts)
    if size > (limit := MAX_INNER if zipped else MAX_BYTES):
        return Found(parts, problem=_("it is larger than {mb} MB", mb=limit // 10**6))
    if zipped and depth >= MAX_DEPTH:
        return Found(parts, problem=_("it is inside more than {depth} zips", depth=MAX_DEPTH))
    return None


def _opened(parts: Parts, data: bytes, outer: _Allowance, depth: int) -> list[Found]:
    """The file, or what it holds. One student's bad zip costs the others nothing."""
    if not parts[-1].lower().endswith(".zip"):
        return [Found(parts, data)]
    allowance = _Allowance(MAX_INNER, MAX_INNER_ENTRIES, outer)
    try:
        inside = _read_zip(io.BytesIO(data), parts, allowance, depth + 1)
    except _Damaged:
        return [Found(parts, problem=_("it is damaged"))]
    except _TooMuch as error:
        if error.allowance is not allowance:
            raise
        return [Found(parts, problem=allowance.refusal)]
    usable = any(not file.litter for file in inside)
    return inside if usable else [*inside, Found(parts, problem=_("it holds no usable file"))]


def _not_a_file() -> Text:
    return _("it is a link or a special file, and these are never followed")


def _is_litter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.lower() in _LITTER
        or name.endswith("-checkpoint.ipynb")
    )


def _entry_name(info: zipfile.ZipInfo) -> str:
    # Without the UTF-8 flag, zipfile has read the name's bytes as code page 437.
    flagged = info.flag_bits & 0x800 or info.filename != info.orig_filename.replace(os.sep, "/")
    raw = info.filename.encode("utf-8" if flagged else "cp437")
    return _decoded(raw).replace("\\", "/")


def _decoded(name: bytes) -> str:
    """Names carry no encoding: macOS writes UTF-8, Windows its DOS or its ANSI code page."""
    try:
        text = name.decode()
    except UnicodeDecodeError:
        readings = (name.decode("cp850"), name.decode("cp1252", "replace"))
        text = max(readings, key=lambda reading: sum(c in _ACCENTED for c in reading))
    return unicodedata.normalize("NFC", text)
