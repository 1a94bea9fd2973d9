"""A file's bytes become its code, or a message that says why they cannot."""

import re
from collections.abc import Sequence
from textwrap import dedent

from msgspec import Struct

from grader.core.encoding import decode
from grader.core.errors import InputError
from grader.core.i18n import SPACE, Catalogue, Text
from grader.python.records import File, Header

_ = Catalogue("python")

MAX_FILES = 50
MAX_BYTES = 10_000_000  # The most bytes in one file. A notebook holds its pictures.
MAX_CHARACTERS = 250_000  # The most characters of code, in all the files together.
MAX_LINES = 10_000
MAX_BRACES = 20_000  # Python's time grows with the square of an f-string's fields

_NAME = re.compile(r"\.(?:py[w3]?|ipynb)(?: ?\(\d+\))?(?:\.txt|\.json)?\s*$", re.IGNORECASE)
_SQL_NAME = re.compile(r"\.sql(?: ?\(\d+\))?(?:\.txt)?\s*$", re.IGNORECASE)
_HEADER = re.compile(r"(?:#|--)[^\S\n]*grader[^\S\n]*:[^\S\n]*(exercise|student)[^\S\n]*=(.*)")
_SELF_CHECK = re.compile(r"\nif __name__[^\n#]{0,40}#[^\S\n]*grader[^\S\n]*:[^\S\n]*self-check")
_CHECK_START = re.compile(r"\n[ \t]+def _self_check\(")
_CHECK_END = re.compile(r"\n[ \t]+_self_check\(\)[^\n]*")
_CODE_LINE = re.compile(r"\n[ \t]*+[^\s#]")
_MARGIN = re.compile(r"\n[^\s#]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_ARCHIVES = (b"PK\x03\x04", b"PK\x05\x06", b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x8b")


class CodeFile(Struct, frozen=True):
    """The code of one file, with `\\n` for line ends. A script is one cell, without a number."""

    name: str
    cells: tuple[tuple[int | None, str], ...]
    header: Header
    self_check: str = ""  # the text that was left out
    in_text_cells: dict[str, int] = {}

    @property
    def code(self) -> str:
        return "\n".join(code for _number, code in self.cells)


def stem_of(name: str) -> str:
    """A file's name without its folder and its extensions."""
    return _SQL_NAME.sub("", _NAME.sub("", base_name(name)))


def plain_stem(name: str) -> str:
    """Its stem in lower case, and without the ` (2)` that a browser adds to a second download."""
    return re.sub(r" ?\(\d+\)$", "", stem_of(name)).casefold()


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def is_submission_name(name: str) -> bool:
    """Whether a file is named like a script or a notebook. `._name.py` is macOS's metadata."""
    return bool(_NAME.search(name)) and not base_name(name).startswith("._")


def is_notebook(name: str, text: str) -> bool:
    """Two of three signs make a notebook, since a file may be renamed or damaged."""
    return sum((text.lstrip().startswith("{"), '"cell' in text, ".ipynb" in name.lower())) >= 2


def is_sql_name(name: str) -> bool:
    return bool(_SQL_NAME.search(name)) and not base_name(name).startswith("._")


def is_code_name(name: str) -> bool:
    """Whether a file is named like any code that students hand in."""
    return is_submission_name(name) or is_sql_name(name)


def open_all(files: Sequence[File]) -> tuple[list[CodeFile], list[Text]]:
    """The files that can be read, and why the others cannot. At least one must be."""
    if not files:
        raise InputError(_("No file was handed in."))
    if len(files) > MAX_FILES:
        raise InputError(_("More than {limit} files were handed in.", limit=MAX_FILES))
    some_code = any(is_submission_name(file.name) for file in files)
    documents, refusals = [], []
    for file in sorted(files, key=lambda f: (not is_submission_name(f.name), f.name, f.data)):
        try:
            if some_code and not is_submission_name(file.name):
                _refuse_other_formats(file)
                raise InputError(_("`{name}` is not a Python file.", name=file.name))
            documents.append(_open(file))
        except InputError as error:
            refusals.append(error.text)
    if not documents:
        raise InputError(SPACE.join(refusals))
    _refuse_long([code for document in documents for _number, code in document.cells])
    return documents, refusals


def read_header(files: Sequence[File]) -> Header:
    """What the files say of themselves. Unreadable ones say nothing."""
    try:
        return common_header(open_all(files)[0])
    except InputError:
        return Header()


def common_header(documents: Sequence[CodeFile]) -> Header:
    """If the files name different students, it names them all, and so matches none of them."""
    tasks = {d.header.task for d in documents if d.header.task}
    students = sorted({d.header.student for d in documents if d.header.student})
    return Header(tasks.pop() if len(tasks) == 1 else None, " / ".join(students) or None)


def _open(file: File) -> CodeFile:
    _refuse_other_formats(file)
    text = _decode(file)
    cells: list[tuple[int | None, str]]
    in_text_cells: dict[str, int] = {}
    if is_notebook(file.name, text):
        from grader.python import notebook

        code_cells, in_text_cells = notebook.read_cells(file.name, text)
        sources = [(number, _tidy(code)) for number, code in code_cells]
        _refuse_long([code for _number, code in sources])
        cells = [(number, notebook.without_magics(code)) for number, code in sources]
    else:
        cells = [(None, _tidy(text))]
    if not any(code.strip() for _number, code in cells):
        raise InputError(_("`{name}` is empty: it holds no code.", name=file.name))
    found = [pair for _number, code in cells for pair in _HEADER.findall(code)]
    said = {key: value.strip() or None for key, value in reversed(found)}
    header = Header(said.get("exercise"), said.get("student"))
    left_out: list[str] = []
    kept = tuple((number, _without_self_check(code, left_out)) for number, code in cells)
    return CodeFile(file.name, kept, header, "".join(left_out), in_text_cells)


def _decode(file: File) -> str:
    text = decode(file.data).rstrip("\0\x1a")
    sample = text[:2000]
    if len(_CONTROL.findall(sample)) > 3 + len(sample) // 50:
        raise InputError(
            _(
                "`{name}` is not a text file. Save the code as a `.py` file, in UTF-8.",
                name=file.name,
            )
        )
    return text


def _tidy(text: str) -> str:
    """Lines end as Python ends them, and every character can be compiled and stored."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    text = text.encode("utf-8", "replace").decode("utf-8")
    # Code pasted from a page often has a margin on every line.
    return dedent(text) if text.lstrip("\n").startswith((" ", "\t")) else text


def _without_self_check(code: str, left_out: list[str]) -> str:
    """The lines that follow it keep their numbers."""
    code = "\n" + code
    kept, position = [], 0
    while found := _SELF_CHECK.search(code, position):
        kept.append(code[position : found.start()])
        after = _MARGIN.search(code, found.end())
        position = after.start() if after else len(code)
        left_out.append(code[found.start() : position])
        added = _added_to(left_out[-1])
        kept.append(added if after else added.rstrip("\n") + "\n")
    return ("".join(kept) + code[position:])[1:]


def _added_to(block: str) -> str:
    """What the student typed around the self-check's function, on the same lines. An editor
    indents whatever is typed at the end of the stub."""
    start, end = _CHECK_START.search(block), _CHECK_END.search(block)
    head = block[block.index("\n", 1) : start.start()] if start else ""
    tail = block[end.end() :] if end and (not start or start.end() < end.start()) else ""
    head, tail = (
        '\nif __name__ == "__main__":' + part if _CODE_LINE.search(part) else ""
        for part in (head, tail)
    )
    return head + "\n" * (block.count("\n") - (head + tail).count("\n")) + tail


def _refuse_long(codes: list[str]) -> None:
    lines = sum(code.count("\n") + (not code.endswith("\n")) for code in codes)
    braces = sum(code.count("{") for code in codes)
    if sum(map(len, codes)) > MAX_CHARACTERS or lines > MAX_LINES or braces > MAX_BRACES:
        raise InputError(
            _(
                "The code is too long: the limits are {characters} characters, {lines} lines "
                "and {braces} pairs of braces.",
                braces=MAX_BRACES,
                characters=MAX_CHARACTERS,
                lines=MAX_LINES,
            )
        )


def _refuse_other_formats(file: File) -> None:
    if len(file.data) > MAX_BYTES:
        raise InputError(
            _("`{name}` is too large: the limit is {mb} MB.", name=file.name, mb=MAX_BYTES // 10**6)
        )
    if kind := _format(file.data):
        raise InputError(
            _(
                "`{name}` is {kind}, not Python code. Hand in the `.py` file or the notebook.",
                name=file.name,
                kind=kind,
            )
        )


def _format(data: bytes) -> Text | None:
    """By content, because a renamed document is still a document."""
    start = data[:200].lstrip(b"\xef\xbb\xbf \r\n")
    zipped = data.startswith(b"PK\x03\x04")
    if start.startswith(b"%PDF-"):
        return _("a PDF document")
    if start.startswith(b"{\\rtf"):
        return _("an RTF document")
    if zipped and b"opendocument" in start:
        return _("a LibreOffice document (ODT)")
    if data.startswith(b"\xd0\xcf\x11\xe0") or (zipped and b"word/document" in data):
        return _("a Word document")
    if data.startswith(_ARCHIVES):
        return _("an archive (zip or the like)")
    if data.startswith(_PICTURES) or data[8:15] == b"WEBPVP8" or data[4:11] == b"ftyphei":
        return _("an image")
    if start.lower().startswith((b"<!doctype html", b"<html")):
        return _("a web page")
    return None
