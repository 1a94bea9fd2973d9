"""Python's exceptions and the sandbox's limits, in plain words."""

import re

from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.sandbox.session import Raised

_ = Catalogue("python")


def stopped(reason: str) -> Text:
    """Why the sandbox ended a process."""
    match reason:
        case "timeout":
            return _("The code takes too long. Does a loop never end?")
        case "memory":
            return _("The code uses too much memory. Does a list grow without end?")
        case "disk":
            return _("The code writes too much to files.")
    return _("The code ended Python abruptly.")


def what_happened(error: Raised) -> Text:
    match error.kind:
        case "WireError":
            return _("The answer is too large or too deeply nested (does it contain itself?).")
        case "NoInput":
            return _("The code calls `input()`, but nobody is at the keyboard while it is graded.")
        case "SystemExit":
            return _("The code stops the program with `exit()`.")
        case "Blocked":
            return _("The code calls a function that never ends.")
    said = f"{error.kind}: {error.message}" if error.message else error.kind
    return _("Python stops with `{error}`.", error=said.replace("`", "'"))


def what_it_means(error: Raised) -> Text:
    message = error.message
    match error.kind:
        case "NameError":
            return _(
                "This name does not exist at that point. Check its spelling, and that it is "
                "defined or imported before it is used."
            )
        case "UnboundLocalError":
            return _(
                "A variable is read before it has a value. Give it one first, in every case. A "
                "variable must not have the name of a function that is called beside it."
            )
        case "TypeError":
            return _type_error(message)
        case "KeyError":
            return _(
                "The dictionary has no such key. A key must be put in before it is read or "
                "increased, and spelt the same way each time."
            )
        case "IndexError":
            return _("An index is out of range. In a list of n items, they go from 0 to n - 1.")
        case "AttributeError" if "NoneType" in message:
            return _none_was_used()
        case "AttributeError":
            return _("This value has no such method or attribute. Check its type and the spelling.")
        case "ValueError" if "math domain" in message or "nonnegative" in message:
            return _(
                "A mathematical function was given a number that it cannot take. Is it negative?"
            )
        case "ValueError":
            return _(
                "A value is refused, either by a `raise` in the code, or by an operation that "
                "cannot use it, such as `int('abc')` or `min([])`."
            )
        case "ZeroDivisionError":
            return _("There is a division by zero. When can the divisor be 0?")
        case "RecursionError":
            return _("A function calls itself without end. Which case should stop it?")
        case "OverflowError":
            return _("A number has grown too large. Check the powers and the loops.")
        case "MemoryError":
            return stopped("memory")
        case "AssertionError":
            return _("The condition of an `assert` is false. Is it stricter than the statement?")
        case "ModuleNotFoundError" | "ImportError":
            return _("Only the standard library, and what the statement names, can be imported.")
        case "FileNotFoundError" | "PermissionError":
            return _("While grading, only the exercise's own data files can be opened, by name.")
        case "NoInput":
            return _("A function gets its values from its parameters.")
        case "EOFError":
            return _("The program calls `input()` more often than the statement says.")
    return NO_TEXT


def _type_error(message: str) -> Text:
    if "NoneType" in message:
        return _none_was_used()
    if re.fullmatch(r"[A-Z]\w*\(\) takes no arguments", message):
        return _("The class has no `__init__`. Check its spelling: two `_` go on each side.")
    if "argument" in message and any(word in message for word in ("missing", "takes", "keyword")):
        return _("A function is called with other arguments than its `def` line expects.")
    if "not callable" in message:
        return _("Round brackets follow something that is not a function. Is a `*` or `[ ]` meant?")
    if "indices" in message or "not subscriptable" in message:
        return _("Square brackets are misused. A list takes a position; a dictionary takes a key.")
    if " ^:" in message:
        return _("In Python, `^` is not a power.")
    return _("An operation is applied to a value of the wrong type. What does each variable hold?")


def _none_was_used() -> Text:
    return _(
        "`None` is used as if it were a value. It comes from a function without `return`, or "
        "from a method such as `.sort()` or `.append()`."
    )
