"""Each entry of `forbid` and `must_use` names something that code can be seen to use."""

import builtins
import keyword
import pkgutil
import re
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from io import TextIOWrapper

from grader.core.errors import Problem
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.kinds.verifier import Verifier
from grader.python.constructs import CONSTRUCTS, RECURSION

_ = Catalogue("authoring")

_TYPES = (list, str, dict, set, tuple, int, float)
_METHODS = frozenset(name for kind in _TYPES for name in dir(kind) if name[0] != "_")
# The modules that beginners meet. A rule may name their functions alone, as in `sqrt`.
_MODULES = frozenset(
    {"bisect", "cmath", "collections", "copy", "csv", "datetime", "decimal", "fractions"}
    | {"functools", "heapq", "importlib", "itertools", "json", "math", "operator", "os", "random"}
    | {"re", "statistics", "string", "sys", "textwrap", "time"}
)
# These names are never taken for misspellings, even if the package is not installed.
_PACKAGES = frozenset({"matplotlib", "mpmath", "numpy", "pandas", "scipy", "sklearn", "sympy"})
# What authors often write, and the entry that they mean.
_MEANT = {
    r"loops?|boucles?": "for, while",
    r"(list.?)?compr[eé]hensions?": "for",
    r"r[eé]cursi.*": RECURSION,
    r"elif|else": "if",
    r"except|finally": "try",
    r"not in": "in",
    r"is not": "is",
    r"scikit.learn": "sklearn",
}


def faults(verifier: Verifier) -> Iterator[Problem]:
    """Only for `forbid`. A faulty entry of `must_use` fails the reference: see `reference.py`."""
    for index, rule in enumerate(verifier.exercise.forbid):
        if text := flaw(verifier, rule):
            yield verifier.problem(text, "forbid", index)


def remarks(verifier: Verifier) -> Iterator[Problem]:
    """Entries that may be meant as they are, but do less than their author could think."""
    for index, rule in enumerate(verifier.exercise.forbid):
        if rule.isidentifier() and not _exists(verifier, rule) and not flaw(verifier, rule):
            text = _(
                "`{rule}` is forbidden only as something imported, such as a package. A function "
                "that the student writes under that name is allowed.",
                rule=rule,
            )
            yield verifier.problem(text, "forbid", index)


def flaw(verifier: Verifier, rule: str) -> Text:
    """Why this entry can match no code. The text is empty if it can."""
    if _exists(verifier, rule) or rule in _written(verifier):
        return NO_TEXT
    if meant := _correction(verifier, rule):
        return _("`{rule}` matches nothing. Did you mean `{meant}`?", rule=rule, meant=meant)
    head = rule.partition(".")[0]
    if _is_name(rule) and not (head in _MODULES or head in verifier.exercise.libraries):
        return NO_TEXT  # It may be a package that this machine lacks, or a method of the student's.
    return _(
        "`{rule}` matches nothing. Name a built-in, a module, a `module.function` or a `.method`, "
        "or one of: {known}.",
        rule=rule,
        known=" ".join(sorted(CONSTRUCTS)),
    )


def _is_name(rule: str) -> bool:
    parts = rule.removeprefix(".").split(".", 0 if rule.startswith(".") else -1)
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)


def _written(verifier: Verifier) -> set[str]:
    """The functions, classes and methods that students write in this course."""
    exercises = (exercise for task in verifier.course.tasks.values() for exercise in task.exercises)
    definitions = [definition for exercise in exercises for definition in exercise.definitions]
    return {d.name for d in definitions} | {f".{m.name}" for d in definitions for m in d.members}


def _exists(verifier: Verifier, rule: str) -> bool:
    exercise = verifier.exercise
    libraries = exercise.libraries
    if rule in CONSTRUCTS or not _is_name(rule):
        return rule in CONSTRUCTS
    if rule.startswith("."):
        name = rule[1:]  # The attributes of a library's objects cannot be listed.
        others = (deque, Counter, TextIOWrapper, re.Pattern, re.Match)
        has = any(hasattr(kind, name) for kind in (*_TYPES, *others))
        return has or bool(libraries) or name in _functions()
    if hasattr(builtins, rule) or rule in (*libraries, *_PACKAGES, *sys.stdlib_module_names):
        return True
    if rule in _METHODS:  # `itertools` has a `count`, which is seldom the one that is meant
        return f".{rule}" in (*exercise.forbid, *exercise.must_use)
    if "." not in rule and (rule in _functions() or find_spec(rule)):
        return True
    head = rule.partition(".")[0]
    whole = [rule] if head in (*libraries, *sys.stdlib_module_names) else []
    return any(map(_resolves, [*whole, *(f"{m}.{rule}" for m in (*_MODULES, *libraries))]))


def _resolves(dotted: str) -> bool:
    try:
        pkgutil.resolve_name(dotted)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


@cache
def _functions() -> frozenset[str]:
    return frozenset(n for module in _MODULES for n in dir(import_module(module)) if n[0] != "_")


def _correction(verifier: Verifier, rule: str) -> str:
    for pattern, meant in _MEANT.items():
        if re.fullmatch(pattern, rule.lower()):
            return meant
    bare = re.sub(r"\(.*", "", rule).strip()
    head, _dot, last = bare.rpartition(".")
    if last in _METHODS and head in ("", *(kind.__name__ for kind in _TYPES)):
        return f".{last}"
    for other in (bare, bare.lower(), bare.removeprefix("."), re.sub(r"^np\b", "numpy", bare)):
        if other != rule and (_exists(verifier, other) or other.startswith("numpy.")):
            return other
    if head and _resolves(head):
        return _closest(last, dir(pkgutil.resolve_name(head)), f"{head}.{{}}")
    if head:
        return _closest(head, _MODULES | _PACKAGES, f"{{}}.{last}")
    method = _closest(last, _METHODS, ".{}")
    if bare.startswith("."):
        return method
    usual = (*dir(builtins), *CONSTRUCTS, *_MODULES, *_PACKAGES, *_METHODS, *_written(verifier))
    close = _closest(last, usual) or _closest(last, _functions())
    return method if close in _METHODS and not hasattr(builtins, close) else close


def _closest(word: str, known: Iterable[str], form: str = "{}") -> str:
    known = sorted(known)
    swapped = [name for name in known if sorted(name) == sorted(word) and name[0] == word[:1]]
    close = swapped or get_close_matches(word, known, 1, 0.8)
    return form.format(close[0]) if close else ""
