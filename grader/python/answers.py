"""The answers that a student writes in their file as `name = value`."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from grader.core.i18n import Catalogue, Text
from grader.core.names import fold
from grader.core.syntax import DEFINITIONS
from grader.course.records import Task
from grader.python.files import CodeFile
from grader.python.pieces import MAX_STATEMENTS, Piece, assigned, parse, segment, targets
from grader.python.records import BrokenBlock, Submission
from grader.python.renaming import rename_in
from grader.python.versions import Parsed, is_stub

_ = Catalogue("python")

BLANK = ("...", "")
_ANSWER = re.compile(r"(?m)^([\w\u0300-\u036f]++)[ \t]*+([≈≃]|=(?!=))")
_COMMENT = re.compile(r"""("{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"[^"\n]*+"|'[^'\n]{0,200}')|#.*""")
_QUOTED = re.compile(r"""[rRfF]?("{3}|'{3}|"|')(.*)\1""", re.DOTALL)
# A text as the stub has it: with dots, or with boxes of which none is ticked.
_UNTOUCHED = re.compile(r'"\.\.\."|r?"""(?:\s*+(?:\.\.\.|\[ ?\] [^\n]*+))*+\s*+"""')


def unquoted(written: str) -> str:
    """A text as it was typed between its quotes, backslashes included. A blank gives ""."""
    found = _QUOTED.fullmatch(written.strip())
    return (found[2] if found else written).strip().removeprefix("...").strip()


def tidy_answers(code: str, names: Collection[str]) -> str:
    """`total ≈ 3`, `Total = 3` and `totál = 3` are `total = 3`, unless `total` has its own."""
    spellings = {_folded(name): name for name in names}

    @cache
    def mentions(pattern: str) -> int:
        return len(re.findall(pattern, _uncomment(code) or ""))

    def tidy(found: re.Match[str]) -> str:
        typed = found[1]
        name = typed if typed in names else spellings.get(_folded(typed))
        if not name or (typed, found[2]) == (name, "="):
            return found[0]
        if typed == name:
            return f"{name} ="
        if mentions(rf"(?m)^{name}[ \t]*=(?![ \t]*\.\.\.)"):
            return found[0]
        if mentions(rf"(?<!\w){typed}(?!\w)") == 1:
            return f"{name} ="
        # Other code uses the student's spelling, so that must stay defined too.
        in_use = mentions(rf"\b{name}\b(?![ \t]*=[ \t]*\.\.\.)")
        return found[0] if in_use else f"{name} = {typed} ="

    return _ANSWER.sub(tidy, code, count=MAX_STATEMENTS)


def _folded(name: str) -> str:
    return name.lower() if name.isascii() else fold(name)


def take_answers(parsed: Parsed, names: Collection[str], given: Collection[str]) -> dict[str, str]:
    """The answers of a hand calculation, as typed. One that is not valid Python, such as `12,5 cm`,
    is no error: it is taken out of `parsed`."""
    # Each version of an answer: its line, name and text, and whether it can be run.
    typed = [
        (f.line, f.name, _uncomment(f.typed), False) for f in parsed.faults if _is_answer(f, names)
    ]
    parsed.faults = [fault for fault in parsed.faults if not _is_answer(fault, names)]
    known = {name for piece in parsed.pieces for name in piece.binds}.union(given)
    for piece in parsed.pieces:
        pairs = {} if piece.binds.isdisjoint(names) else _sides(piece)
        runs = not (pairs and piece.reads and _is_bare_words(piece, known))
        typed += [(piece.line, name, text, runs) for name, text in pairs.items() if name in names]
        typed += [(piece.line, n, None, True) for n in reworked(piece, names) if n not in pairs]
    written: dict[str, str | None] = {}
    dropped_until = {}  # A name's assignments up to this line would fail, or leave an old value.
    for line, name, text, runs in sorted(typed, key=lambda entry: entry[0]):
        if text and _UNTOUCHED.fullmatch(text):
            text = "..."
        if text not in BLANK or name not in written:
            written[name] = text
            if not runs:
                dropped_until[name] = line
    parsed.pieces = [
        piece
        for piece in parsed.pieces
        if not piece.binds or any(piece.line > dropped_until.get(name, 0) for name in piece.binds)
    ]
    return {name: text for name, text in written.items() if text is not None}


def _is_answer(fault: BrokenBlock, names: Collection[str]) -> bool:
    return fault.name in names and fault.typed is not None


def _uncomment(text: str | None) -> str | None:
    if not text or "#" not in text:
        return text and text.strip()
    return _COMMENT.sub(lambda found: found[1] or "", text).strip()


def _sides(piece: Piece) -> dict[str, str]:
    """What `a = b = 1` or `a, b = 1, 2` gives each name."""
    if not targets(piece.node):
        return {}
    if isinstance(piece.node, ast.Assign) and len(piece.binds) == 1:
        name, _sign, text = piece.source.partition("=")
        if name.strip() in piece.binds:
            return {name.strip(): _uncomment(text) or ""}
    lines, node = piece.source.split("\n"), parse(piece.source).body[0]
    assert isinstance(node, ast.Assign | ast.AnnAssign) and node.value
    pairs = []
    for target in targets(node):
        match target, node.value:
            case ast.Tuple(left), ast.Tuple(right) if len(left) == len(right):
                pairs += list(zip(left, right, strict=True))
            case _:
                pairs.append((target, node.value))
    return {
        target.id: _uncomment(segment(lines, value)) or ""
        for target, value in pairs
        if isinstance(target, ast.Name)
    }


def reworked(piece: Piece, names: Collection[str]) -> set[str]:
    """The answers that it changes, as `total += 1` does. Only running it gives their value."""
    if isinstance(piece.node, DEFINITIONS):
        return set()
    changed = set(piece.binds | piece.changes)
    if not piece.reads.isdisjoint(names):
        for node in ast.walk(piece.node):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                    changed.add(name)
    return changed.intersection(names)


def _is_bare_words(piece: Piece, known: Collection[str]) -> bool:
    """`Orange` or `D, C, A`: running it would only report a name that is not defined."""
    allowed = (ast.Name, ast.Tuple, ast.List, ast.Set, ast.Compare, ast.BinOp, ast.Constant)
    value = assigned(piece.node)
    return (
        value is not None
        and not ("*" in known and isinstance(value, ast.BinOp))  # `2 * pi`
        and not all(name in known for name in piece.reads)
        and all(isinstance(x, allowed) for x in ast.walk(value) if isinstance(x, ast.expr))
    )


def inside_self_check(
    documents: Sequence[CodeFile], answers: Sequence[str], read: Submission
) -> list[Text]:
    """Answers that are missing because they were typed in the middle of the self-check."""
    blank = [name for name in answers if read.written.get(name, "") in BLANK]
    text = "".join(document.self_check for document in documents) if blank else ""
    typed = set(re.findall(r"\n[ \t]++(\w++)[ \t]*=(?!=)", text))
    defined = {name for s in read.statements for name in s.binds} - read.untouched if typed else ()
    names = ", ".join(f"`{name}`" for name in blank if name in typed and name not in defined)
    if not names:
        return []
    return [
        _(
            "What you wrote for {names} is inside the self-check, which is not graded. "
            "Move it above the self-check, to the start of a line.",
            names=names,
        )
    ]


def protect_from_trials(
    parsed: Parsed, task: Task, answers: set[str], functions: frozenset[str]
) -> None:
    """Trial code may reuse the name of an answer. It is given another name, so that it does not
    overwrite the answer."""
    typed = [(f.line, f.name) for f in parsed.faults if _is_answer(f, answers)]
    count = Counter(name for _line, name in typed)
    count.update(n for p in parsed.pieces for n in p.binds & answers if not is_stub(p))
    if max(count.values(), default=0) < 2:
        return
    flow = _DataFlow(task, functions)
    answered: set[str] = set()
    aside: set[str] = set()  # answers whose name now stands for a trial's value
    pieces = []
    for index, piece in enumerate(parsed.pieces):
        while typed and typed[0][0] < piece.line:
            name = typed.pop(0)[1]
            answered.add(name)
            aside.discard(name)
        bound = set() if is_stub(piece) else answers & piece.binds
        first = bound - answered
        trial = flow.is_trial(piece) or (not first and not aside.isdisjoint(piece.reads))
        if bound and not trial and not first:
            trial = flow.prepares_trial(piece, parsed.pieces[index + 1 :], bound)
        flow.follow(piece, trial, answers)
        if isinstance(piece.node, DEFINITIONS):
            pieces.append(piece)
        elif trial:
            aside |= bound & answered
            pieces += rename_in(piece, {name: f"{name}_in_trial" for name in aside})
        else:
            answered |= bound
            aside -= bound
            flow.own |= bound
            pieces.append(piece)
    parsed.pieces = pieces


class _DataFlow:
    """Which variables come from the calculation's data, and which from other exercises' data."""

    def __init__(self, task: Task, functions: frozenset[str]) -> None:
        self.functions = functions
        given = [e.given for e in task.exercises if e.variables]
        self.data = repr(given)
        self.own = {name for names in given for name in names}
        self.foreign = task.given.keys() - self.own

    def is_trial(self, piece: Piece) -> bool:
        """Whether it uses another exercise's data, or calls a graded function without any of the
        calculation's data."""
        if not self.foreign.isdisjoint(piece.reads):
            return True
        if isinstance(piece.node, DEFINITIONS) or self.functions.isdisjoint(piece.reads):
            return False
        return not self._is_own(piece)

    def prepares_trial(self, piece: Piece, later: Sequence[Piece], names: Collection[str]) -> bool:
        """Whether it is an empty start, such as `name = []`, which a trial goes on to fill."""
        match assigned(piece.node):
            case ast.List([]) | ast.Dict([]) | ast.Constant(0 | ""):
                user = next((p for p in later if not p.reads.isdisjoint(names)), None)
                return bool(user and reworked(user, names) and self.is_trial(user))
        return False

    def follow(self, piece: Piece, trial: bool, answers: set[str]) -> None:
        names = piece.binds - answers - self.functions
        if trial:
            self.foreign |= names
            self.own -= names
        else:
            self.foreign -= names
            if names and self._is_own(piece):
                self.own |= names

    def _is_own(self, piece: Piece) -> bool:
        constants = (node.value for node in ast.walk(piece.node) if isinstance(node, ast.Constant))
        return not self.own.isdisjoint(piece.reads) or any(
            isinstance(text, str) and len(text) > 1 and repr(text) in self.data
            for text in constants
        )
