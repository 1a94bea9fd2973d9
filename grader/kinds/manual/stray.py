"""What a student wrote outside every place for an answer. It may be a misplaced one."""

import re
from collections.abc import Iterator
from contextlib import suppress

from grader.core.cache import cached, digest
from grader.core.encoding import decode
from grader.core.errors import InputError
from grader.core.i18n import LANGUAGES
from grader.course.records import Course, Task
from grader.course.statements import global_names
from grader.kinds.grading import Grading
from grader.kinds.manual.cells import cells_of
from grader.python.files import open_all
from grader.python.pieces import parse
from grader.python.records import File, names_used
from grader.reports.stub import stub_files

_CODE = re.compile(r"\s|(?:def|class|import|from) |# grader:")


def stray_text(grading: Grading) -> str:
    """Comments, texts and text cells that neither the stub nor another answer accounts for."""
    task, hand_in = grading.task, grading.hand_in
    names = [name for exercise in task.everything for name in exercise.names]
    named = re.compile(rf"\b(?:{'|'.join(names)})\b(?: *=|\()")
    used = names_used(hand_in.submission, names)
    known = {
        code
        for statement in hand_in.submission.statements
        for code in _apart(statement.source)
        if not re.search("[\"']", code) or named.search(code) or used & global_names(code)[0]
    }
    known.update(hand_in.submission.written.values())
    # Writing the stubs takes longer than grading. A student's own numbers are in `given`.
    key = digest(grading.course.snapshot.digest, task.version, task.given)
    known.update(cached("stub-texts", key, lambda: [*_stub_texts(grading.course, task)]))
    seen = {line.strip() for text in known for line in text.split("\n")}
    lines = dict.fromkeys(_lines(grading, named))
    return "\n".join(line for line in lines if line.strip() not in seen)


def _stub_texts(course: Course, task: Task) -> Iterator[str]:
    for lang in LANGUAGES:
        for name, data in stub_files(course, task, lang, notebook=True).items():
            if name.endswith(".py"):
                yield decode(data)
            elif name.endswith(".ipynb"):
                yield from (cell.text for cell in cells_of(File(name, data)))


def _apart(source: str) -> Iterator[str]:
    """The reader merges definitions that follow one another. This splits them again."""
    lines = source.split("\n")
    return ("\n".join(lines[node.lineno - 1 : node.end_lineno]) for node in parse(source).body)


def _lines(grading: Grading, named: re.Pattern[str]) -> Iterator[str]:
    # Code with a syntax error was not parsed, so it is recognised by how its lines start.
    for line in grading.hand_in.submission.source.text.split("\n"):
        if not (_CODE.match(line) or named.match(line)):
            yield line
    # A comment at the very end of a file is left out of its code, with the self-check.
    with suppress(InputError):  # A notebook may have no code.
        for document in open_all(grading.hand_in.python_files)[0]:
            yield from re.findall(r"(?m)^[^\S\n]*(#.*)", document.self_check)
    for file in grading.hand_in.python_files:
        for cell in cells_of(file):
            yield from () if cell.is_code else cell.text.split("\n")
