"""Code that does not compile: keep every top-level block that does, and explain the others.

parso's tokenizer, which never gives up, says where a block ends, and Python itself judges each
block. parso's tree is not used, because it keeps the sound half of a broken function.
"""

import ast
import keyword
import re
from collections.abc import Container, Iterator

from msgspec import Struct
from parso.python.tokenize import tokenize_lines
from parso.utils import parse_version_string

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.syntax import FUNCTIONS
from grader.python.explain import explain
from grader.python.pieces import Piece, cut
from grader.python.records import BrokenBlock

_ = Catalogue("python")

MAX_FAULTS = 500
# How many characters may be read. Each unclosed bracket can send the tokenizer to the file's end.
MAX_WORK = 1_500_000
_LONG_LINE = 400  # The tokenizer's time grows with the square of a line's length.
_VERSION = parse_version_string("3.11")
_CLAUSES = ("else", "elif", "except", "finally")
_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)", re.IGNORECASE)
_BARE_HEADER = re.compile(r"(?:\w+\s+)?(\w+)\s*\([^#]*:\s*(?:#|$)")  # `def` missing or misspelt
_ASSIGNMENT = re.compile(r"(?!(?:else|try|except|finally)\b)(\w+)\s*(?::[^=#\n]*)?=(?!=)")
_IMPORT = re.compile(r"import\s+\w|from\s+[\w.]+\s+import\b")
_MAIN = re.compile(r"if\s+_+name_+\s*=")
_RETURN = re.compile(r"(?:[^#'\"]*[:(;])?\s*return\b\s*[^\s#]")
_F_STRING = re.compile(r"\b[fF]([\"'])")


class _Failed(Struct):
    """A block that does not compile."""

    start: int
    end: int
    error: SyntaxError


class Salvage:
    """Reads one student's broken cells or files, within one budget."""

    def __init__(self, given: Container[str]) -> None:
        self.given = given
        self.work = MAX_WORK
        self.room = MAX_FAULTS

    def read(self, code: str, offset: int) -> tuple[list[Piece], list[BrokenBlock]]:
        blocks = _Blocks(self, code.split("\n"), offset, guarded=False)
        blocks.read()
        return blocks.pieces, blocks.faults

    def spend(self, characters: int = 0, faults: int = 0) -> None:
        self.work -= characters
        self.room -= faults
        if self.work < 0 or self.room < 0:
            raise InputError(_("There are too many syntax errors: this does not look like Python."))


class _Blocks:
    def __init__(self, salvage: Salvage, lines: list[str], offset: int, guarded: bool) -> None:
        self.salvage = salvage
        self.lines = lines
        self.offset = offset
        self.guarded = guarded
        self.pieces: list[Piece] = []
        self.faults: list[BrokenBlock] = []
        self.function: int | None = None  # index of the last function, if it lacks a `return`
        self.after_broken_function = False

    def read(self) -> None:
        start = 0
        while start < len(self.lines):
            if _is_blank(self.lines[start]):
                start += 1
            else:
                start = self.block(start, self.end_of_block(start))

    def block(self, start: int, end: int) -> int:
        """Keep or explain the first block of these lines. Gives the line to go on from."""
        while failed := self.keep(start, end):
            if (end := self.earlier_end(failed)) == failed.end:
                return self.recover(failed)
        return end

    def compile(self, lines: list[str], start: int) -> list[Piece] | SyntaxError:
        code = "\n".join(lines) + "\n"
        self.salvage.spend(len(code))
        try:
            return cut(code, self.offset + start, self.salvage.given, self.guarded)
        except SyntaxError as error:
            return error

    def keep(self, start: int, end: int) -> _Failed | None:
        lines = self.lines[start:end]
        pieces = self.compile(lines, start)
        if isinstance(pieces, SyntaxError):
            error, mended = pieces, [mend_f_string(line) for line in lines]
            if mended == lines or isinstance(pieces := self.compile(mended, start), SyntaxError):
                return _Failed(start, end, error)
        for piece in pieces:
            if isinstance(piece.node, (*FUNCTIONS, ast.ClassDef)):
                unfinished = isinstance(piece.node, FUNCTIONS) and not _returns(piece.node.body)
                self.function = len(self.pieces) if unfinished else None
                self.after_broken_function = False
            self.pieces.append(piece)
        return None

    def end_of_block(self, start: int) -> int:
        """The next line that starts a statement in the margin."""
        fresh, decorator = True, False
        for token in tokenize_lines(self.lines_from(start), version_info=_VERSION):
            row = start + token.start_pos[0] - 1
            if token.type.name == "NEWLINE":
                fresh = True
            elif token.string and (fresh or (token.string == "def" and not token.start_pos[1])):
                margin = not token.start_pos[1] and not _indent(self.lines[row])
                if row > start and margin and not decorator and token.string not in _CLAUSES:
                    return row
                fresh, decorator = False, token.string == "@"
        return len(self.lines)

    def lines_from(self, start: int) -> Iterator[str]:
        for row in range(start, len(self.lines)):
            line = self.lines[row]
            if len(line) > _LONG_LINE:
                line = _outline(line)
            self.salvage.spend(len(line) + 1)
            yield line + "\n"

    def earlier_end(self, failed: _Failed) -> int:
        """Where a broken block ran into the next one, through an open bracket or quote, or
        because the next one is slightly indented."""
        lines, start, message = self.lines, failed.start, failed.error.msg
        header = self.header(failed)
        wrong = start + (failed.error.lineno or 1) - 1
        # Lines in the margin of a docstring are prose, unless its quotes are the trouble.
        unclosed = "triple" in message or self.quoted(start, failed.end)
        for row in range(header + 1, failed.end):
            if _indent(lines[row]) <= _indent(lines[header]):
                text = lines[row].lstrip()
                if _DEFINITION.match(text) or text.startswith("@"):
                    return row
                if any(p.match(text) for p in (_ASSIGNMENT, _IMPORT, _MAIN)) and (
                    wrong >= row or unclosed or not self.quoted(start, row)
                ):
                    return row
        if header < wrong < failed.end and self.stands_apart(failed, header, wrong):
            return wrong
        return failed.end

    def quoted(self, start: int, row: int) -> bool:
        before = "\n".join(self.lines[start:row])
        self.salvage.spend(len(before) // 50)
        return bool(before.count('"""') % 2 or before.count("'''") % 2)

    def header(self, failed: _Failed) -> int:
        """The first line after any decorators."""
        rows = range(failed.start, failed.end)
        return next((r for r in rows if self.lines[r].strip()[:1] not in "@#"), failed.start)

    def stands_apart(self, failed: _Failed, header: int, wrong: int) -> bool:
        """Whether the badly indented line follows a statement that is complete without it."""
        line, head = self.lines[wrong], self.compile(self.lines[failed.start : wrong], failed.start)
        if isinstance(head, SyntaxError):
            return False
        if not head or not isinstance(node := head[-1].node, (*FUNCTIONS, ast.ClassDef)):
            return not self.lines[header].partition("#")[0].rstrip().endswith(":")
        if not line.strip():  # no-break spaces, after the last line of a function
            return not any(rest.strip() for rest in self.lines[wrong : failed.end])
        if isinstance(node, ast.ClassDef) or _indent(line) >= node.body[0].col_offset:
            return False
        return bool(_DEFINITION.match(line.lstrip())) or _returns(node.body)

    def recover(self, failed: _Failed) -> int:
        """Explain a broken block, and save what does not depend on the error."""
        self.salvage.spend(faults=1)
        start, end = failed.start, failed.end
        lines = self.lines[start:end]
        first = self.lines[self.header(failed)].strip()
        feedback = explain(failed.error, lines, self.offset + start)
        if _MAIN.match(first) and not self.guarded:
            self.read_main(failed)
        elif first.startswith("class") and self.keep_methods(failed):
            pass
        elif name := _defined(first):
            self.faults.append(BrokenBlock(feedback, name, self.offset + start + 1))
            self.function, self.after_broken_function = None, True
        elif self.continues_function(failed):
            if self.function is not None:
                piece = self.pieces.pop(self.function)
                self.faults.append(BrokenBlock(feedback, min(piece.binds), piece.line))
                self.function, self.after_broken_function = None, True
        elif "unexpected indent" in failed.error.msg and _IMPORT.match(first) and _indent(lines[0]):
            self.faults.append(BrokenBlock(feedback, "", self.offset + start + 1))
            self.lines[start] = first  # Without this import, every function would fail.
            return start
        else:
            found = _ASSIGNMENT.match(first)
            name = found[1] if found else ""
            typed = "\n".join(lines).lstrip()[found.end() :] if found else None
            self.faults.append(BrokenBlock(feedback, name, self.offset + start + 1, typed))
        return end

    def continues_function(self, failed: _Failed) -> bool:
        """Whether this is the end of the function above, cut off by a line in the margin."""
        lines = self.lines[failed.start : failed.end]
        if self.function is None and not self.after_broken_function:
            return False
        if any(_RETURN.match(line[:_LONG_LINE]) for line in lines):
            return True
        if self.function is None or self.function != len(self.pieces) - 2:
            return False
        node = self.pieces[self.function].node
        return isinstance(node, FUNCTIONS) and _indent(lines[0]) >= node.body[0].col_offset

    def read_main(self, failed: _Failed) -> None:
        """An error under `if __name__ == "__main__":` costs only its own statement too."""
        header, *body = self.lines[failed.start : failed.end]
        offset = self.offset + failed.start
        margin = next((line[: _indent(line)] for line in body if not _is_blank(line)), "")
        inner = _Blocks(self.salvage, [x.removeprefix(margin) for x in body], offset + 1, True)
        inner.read()
        if not inner.faults or failed.error.lineno == 1:
            self.faults.append(
                BrokenBlock(explain(failed.error, [header, *body], offset), "", offset + 1)
            )
        self.pieces += inner.pieces
        self.faults += inner.faults
        self.function, self.after_broken_function = None, False

    def keep_methods(self, failed: _Failed) -> bool:
        """Keep a class, with each broken method replaced by one that raises its error."""
        lines = self.lines[failed.start : failed.end]
        faults = []
        for name, start, end in list(_methods(lines)):
            margin, offset = lines[start][: _indent(lines[start])], failed.start + start
            method = ["class _:", *lines[start:end]]
            if isinstance(error := self.compile(method, offset - 1), SyntaxError):
                feedback = explain(error, method, self.offset + offset - 1)
                faults.append(BrokenBlock(feedback, "", self.offset + offset + 1))
                raising = f"def {name}(*args, **kwargs): raise SyntaxError({error.msg!r})"
                lines[start:end] = [margin + raising] + [""] * (end - start - 1)
        if isinstance(pieces := self.compile(lines, failed.start), SyntaxError):
            return False
        self.salvage.spend(faults=len(faults))
        self.pieces += pieces
        self.faults += faults
        self.function, self.after_broken_function = None, False
        return True


def mend_f_string(line: str) -> str:
    """`f"{row["a"]}"` is right from Python 3.12 on. The teacher's version must not move a mark."""
    if not (found := _F_STRING.search(line)):
        return line
    outer, inner = found[1], "'" if found[1] == '"' else '"'
    fields = re.compile(r"\{[^{}" + inner + r"]*\}")
    rest = fields.sub(lambda field: field[0].replace(outer, inner), line[found.end() :])
    return line[: found.end()] + rest


def _methods(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """Each method's name, first line and end."""
    margin = next((_indent(line) for line in lines if _indent(line) and not _is_blank(line)), -1)
    name, start = "", 0
    for row, line in enumerate(lines):
        text = line.lstrip()
        found = _DEFINITION.match(text)
        if _indent(line) == margin and (found or text.startswith("@")):
            if name:
                yield name, start, row
            name, start = found[1] if found else "", row
    if name:
        yield name, start, len(lines)


def _defined(header: str) -> str:
    if keyword.iskeyword(re.split(r"\W", header, maxsplit=1)[0]) or _DEFINITION.match(header):
        found = _DEFINITION.match(header)
    else:
        found = _BARE_HEADER.match(header[:_LONG_LINE])
    return found[1] if found else ""


def _returns(body: list[ast.stmt]) -> bool:
    """Whether a block cannot run past its end."""
    waiting = [body]
    while waiting:
        block = waiting.pop()
        if block and isinstance(block[-1], ast.If):
            waiting += [block[-1].body, block[-1].orelse]
        elif not block or not isinstance(block[-1], ast.Return):
            return False
    return True


def _outline(line: str) -> str:
    """A short line that opens and closes the same brackets and triple quotes."""
    quotes = "".join(quote for quote in ('"""', "'''") if line.count(quote) % 2)
    depth = sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    if line.lstrip().startswith("#"):
        return "#"
    return " " * min(_indent(line), 99) + "x" + quotes + ("(" * depth + ")" * -depth)[:99]


def _indent(line: str) -> int:
    line = line.lstrip("\f")
    return len(line) - len(line.lstrip())


def _is_blank(line: str) -> bool:
    return line.lstrip(" \t\f")[:1] in ("", "#")
