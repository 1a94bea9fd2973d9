import ast
from collections.abc import Sequence

from grader.course.records import Task
from grader.results import Source
from grader.submission.files import common_header, open_all
from grader.submission.records import File, Statement, Submission


def read(files: Sequence[File], task: Task) -> Submission:
    documents, _refusals = open_all(files)
    text = "\n".join(code for d in documents for _n, code in d.cells)
    statements = tuple(
        Statement(ast.get_source_segment(text, n) or "", n.lineno, isinstance(n, ast.FunctionDef))
        for n in ast.parse(text).body
    )
    return Submission(
        source=Source(documents[0].name, text), header=common_header(documents), statements=statements
    )
