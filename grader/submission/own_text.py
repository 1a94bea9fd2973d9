"""A student's file, for tests that read it."""

import ast
from collections.abc import Container

from grader.submission.records import Submission


def own_text(submission: Submission, handed_out: Container[str]) -> str:
    """Without the stub's comments, which may name what is forbidden. Lines keep their numbers."""
    lines = submission.source.text.split("\n")
    try:
        ast.parse(submission.source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The error has its own cost. Tests get what could be read.
        lines = [""] * len(lines)
        for statement in submission.statements:
            part = statement.source.removesuffix("\n").split("\n")
            lines[statement.line - 1 : statement.line - 1 + len(part)] = part
    return "\n".join("" if line.strip() in handed_out else line for line in lines)
