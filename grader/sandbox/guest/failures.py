"""How an exception of the student's is told to the host."""

import tempfile
from typing import Any

from . import FILENAME, wire

TOO_LARGE = b"!" + wire.encode(["WireError", "", 0, ""])


def failure(error: BaseException) -> bytes:
    """What a reply holds in place of a value."""
    return TOO_LARGE if isinstance(error, wire.WireError) else b"!" + wire.encode(describe(error))


def student_lines(error: BaseException) -> list[int]:
    """The student's lines that led to an error, outermost first."""
    lines, trace = [], error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILENAME:
            lines.append(trace.tb_lineno or 0)
        trace = trace.tb_next
    return lines


def describe(error: BaseException) -> list[Any]:
    """An error's type, message, line in the student's code, the name or key that it missed, and
    the bases of a type that is not built in."""
    line = next(filter(None, reversed(student_lines(error))), 0)
    error.__traceback__ = None
    try:
        # The scratch folder's path differs from one run to the next.
        message = str(error).replace(f"{tempfile.tempdir}/", "")[:300]
        if isinstance(error, SyntaxError) and error.filename == FILENAME:
            message, line = error.msg, error.lineno or line
        subject = error.args[0] if isinstance(error, KeyError) else getattr(error, "name", "")
    except BaseException:
        message = subject = ""
    kind = type(error)
    told = [kind.__name__[:80], message, line, subject[:80] if type(subject) is str else ""]
    if kind.__module__ == "builtins":
        return told
    return [*told, [base.__name__[:80] for base in kind.__mro__[1:20]]]
