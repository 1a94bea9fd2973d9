"""The end of a stub, which tries the public cases. It holds only what its task needs."""

import builtins
import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from typing import Any

from grader.core.cache import cached, digest
from grader.course.expressions import Constructed
from grader.course.records import Course, Example, Exercise, Task
from grader.kinds import kind_of
from grader.kinds.function import function_kind
from grader.kinds.function.public import public_cases, public_tests
from grader.python.extract import extract, names_in
from grader.reports.python_text import literal
from grader.reports.stub import stub_part
from grader.sandbox.guest import provided

# The template's function that tries a case, what it expects, and its keyword arguments.
Attempt = tuple[str, list[Any], dict[str, Any]]

_MODULES = (
    "sandbox.guest.console",
    "kinds.function.checks.same_value",
    "kinds.function.checks.drawing",
    "kinds.function.checks.same_text",
    "kinds.program.prompts",
    "kinds.program.values",
    "kinds.program.output",
)
_BUILTINS = {name for name in dir(builtins) if name.islower() and name[0] != "_"}
_LIBRARIES = {"ast", "contextlib", "copy", "io", "sys"}  # Those that the template may use.
_MARGIN = 12  # The indentation of the lines that call `check`.
# The name that each branch of `same` mentions, and the expected values that lead there.
_BRANCHES: dict[str, set[type]] = {
    "isclose": {int},
    "_close": {float, complex},
    "list": {list, tuple},
    "dict": {dict},
    "_SETS": {set, frozenset},
}


def self_check(course: Course, task: Task, lang: str, notebook: bool) -> str:
    """A stub has one self-check, so it also tries the programs."""
    programs = {e.id for e in task.everything if kind_of(e).runs_whole_file}
    exercises = [e for e in task.everything if e.names or e.id in programs]
    cases = {e.id: (*e.examples, *public_cases(course, e)) for e in exercises}
    tried = [e for e in exercises if cases[e.id]]
    functions = [e for e in tried if e.id not in programs]
    calls = [case.call for e in functions for case in cases[e.id]]
    # The examples of a lone function show well enough that it is not written yet.
    is_lone = len(exercises) == 1 and [d.kind for e in tried for d in e.definitions] == ["function"]
    needs = {
        "names": any(e.names for e in exercises) and not is_lone,
        "classes": any(d.kind == "class" for e in exercises for d in e.definitions),
        "calls": bool(calls),
        "statements": any("\n" in call.source or ";" in call.source for call in calls),
        "watching": any(call.subscripts or _is_mutable(call.args, call.kwargs) for call in calls),
        "subscripts": any(call.subscripts for call in calls),
        "arguments": any(e.arguments != "unchanged" for e in functions),
        "in_place": any(e.arguments == "compared" for e in functions),
        "tuples": any(e.accept_tuples for e in functions),
        "raising": any(case.raises for e in functions for case in cases[e.id]),
        "printing": any(e.printing for e in functions),
        "programs": len(functions) < len(tried),
        "ties": any(e.accept and cases[e.id] != e.examples for e in tried),
    }
    types = set(_types([case.returns for e in functions for case in cases[e.id]], inside=2))
    # What the first example needs is the default, which the others need not repeat.
    defaults = {
        "attempt": "try_call" if calls else "try_program",
        "function": calls[0].function if needs["watching"] else None,
        "tolerance": tried[0].tolerance if tried else 0,
    }
    checks = [(e, [_check(e, case, defaults) for case in cases[e.id]]) for e in exercises]
    values = {
        **needs,
        **defaults,
        "exercises": checks,
        "comparison": _comparison(tried, types, needs),
        "tests": [name for e in task.exercises for name in public_tests(e)],
        "modules": [name for e in tried if e.id in programs for name in course.task(e.id).modules],
        "restorer": _restorer(task) if calls else "",
        "task": task,
        "notebook": notebook,
    }
    draft = stub_part(
        "check.py", course, lang, builtins=["id"], imports=[], is_ascii=True, **values
    )
    # Some consoles cannot show every letter, and must be told to replace those.
    is_ascii = (draft + repr(task.given)).isascii()
    used = names_in(draft) | (set() if is_ascii else {"sys", "hasattr"})
    # Students name their variables `type`, `list` or `input`, so it imports its own built-ins.
    own = {"builtins": sorted(used & _BUILTINS), "imports": sorted(used & _LIBRARIES)}
    return stub_part("check.py", course, lang, is_ascii=is_ascii, **own, **values)


def _check(exercise: Exercise, case: Example, defaults: dict[str, Any]) -> str:
    """The arguments of the stub's `check` for one case."""
    attempt, expected, keywords = function_kind(exercise).self_check_attempt(exercise, case)
    if "name" in keywords and defaults["function"] in (None, keywords["name"]):
        del keywords["name"]
    options = {name: literal(value, _MARGIN) for name, value in keywords.items()}
    if exercise.accept_tuples:
        options["plain"] = "without_tuples"
    if exercise.tolerance != defaults["tolerance"]:
        options["tolerance"] = repr(exercise.tolerance)
    if exercise.accept and case not in exercise.examples:  # Another answer may be right too.
        options["sign"] = '"[?]"'
    if attempt != defaults["attempt"]:
        options["attempt"] = attempt
    values = (literal(value, _MARGIN) for value in (case.call.source, *expected))
    return ", ".join([*values, *(f"{name}={value}" for name, value in options.items())])


def call_attempt(exercise: Exercise, case: Example) -> Attempt:
    callee = case.call.callee
    has_result = exercise.judged(callee) != "output" and not exercise.is_procedure(callee)
    expected = [*case.returns] if has_result else []
    keywords: dict[str, Any] = {"name": case.call.function}
    if exercise.arguments != "unchanged":
        keywords["arguments"] = exercise.arguments
    if case.raises:
        keywords["raises"] = case.raises
    elif callee in exercise.printing:
        return "try_printing", [case.prints or "", exercise.output, *expected], keywords
    return "try_call", expected, keywords


def _restorer(task: Task) -> str:
    """Each example starts from the provided data, as it does at grading."""
    parts = (part.source for part in task.provided if not part.source.startswith("def "))
    if not any(re.search(r"(?m)^( {4})?\w+ *(:.*)?=", source) for source in parts):
        return ""
    return extract([provided], ["restorer"], ())


def _comparison(tried: list[Exercise], types: set[type], needs: dict[str, bool]) -> str:
    if needs["printing"] or needs["programs"]:
        types |= {list, int, float}  # A text is compared as a list of words and numbers.
    without = {name for name, led in _BRANCHES.items() if not led & types}
    # What an example builds may hold anything.
    without = set() if Constructed in types else without | {"deque", "_has_fraction", "_attributes"}
    without |= {"_EXACT", "Opaque", "Table"}
    if not any(exercise.libraries for exercise in tried):
        without.add("_is_array")
    layouts = {exercise.output for exercise in tried}
    if layouts <= {"values", "loose", "words"}:
        without |= {"differing_line", "_laid_out_prompts"}
    if layouts.isdisjoint({"values", "loose"}):
        without.add("_LOOSE")
    if "values" not in layouts:
        without.add("same_values")
    entries = {
        "same": "calls",
        "without_tuples": "tuples",
        "same_text": "printing",
        "same_output": "programs",
        "with_prompts": "programs",
    }
    names = frozenset(name for name, need in entries.items() if needs[need])
    return _extracted(names, frozenset(without))


@lru_cache(maxsize=64)
def _extracted(names: frozenset[str], without: frozenset[str]) -> str:
    # Programs and printed texts need more modules than plain values do.
    modules = _MODULES if names - {"same", "without_tuples"} else _MODULES[1:2]
    sources = (import_module(f"grader.{name}") for name in modules)
    key = digest(sorted(names), sorted(without))
    return cached("comparisons", key, lambda: extract(sources, names, without))


def _types(value: object, inside: int = 0) -> Iterator[type]:
    """Those of a value and of all that it holds, except for its `inside` outer containers."""
    if inside <= 0:
        yield type(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _types(item, inside - 1)


def _is_mutable(args: tuple[object, ...], kwargs: dict[str, object]) -> bool:
    return not {list, dict, set}.isdisjoint(_types([*args, *kwargs.values()], inside=1))
