"""Checks that each adapter works.

A student who swaps two columns in one function may keep that order, or convention, in the next
ones. Through the adapter, those later functions must get full marks if they are otherwise right,
and must lose marks if they are not.

The author writes such later functions in `solutions/adapted/`. If the mistake only moves columns,
they are made from the later exercises' solutions instead: see `moved_columns.py`.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from inspect import getsource

from msgspec.structs import replace

from grader.core.errors import CourseError, Problem
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.course.records import Exercise, Mistake, Solution
from grader.course.sources import Sources
from grader.kinds.function.checks.calls import read_answer
from grader.kinds.function.checks.code import helpers_of, solution_code
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.function.verify import checker_of, moved_columns
from grader.kinds.verifier import Verifier, with_code
from grader.reports.show import show
from grader.sandbox.session import Session

_ = Catalogue("authoring")

# A student's file that is made up to try the adapter, and the modules that it imports.
SampleFile = tuple[str, dict[str, Solution]]
# It answers rightly, but empties an argument. An adapter that copies arguments would hide that.
_MEDDLING = """
def {name}(*args, _right={name}):
    answer = __import__("copy").deepcopy(_right(*args))
    args[{index}].clear()
    return answer
"""


def adapters(verifier: Verifier) -> Iterator[Problem]:
    for mistake in verifier.exercise.mistakes:
        if mistake.adapter and verifier.exercise.definitions and _later(verifier):
            yield from _Adapter(verifier, mistake, mistake.adapter).problems()
        elif mistake.adapter:
            text = _(
                "No function builds on this one, so its adapter is never used. Remove it, or "
                "add the later exercises to an assignment."
            )
            yield verifier.problem(text, "mistakes", mistake.id, "adapter")


def _later(verifier: Verifier) -> list[Exercise]:
    """The exercises that may follow this one in a file."""
    found: dict[str, Exercise] = {}
    for task in verifier.course.tasks.values():
        ids = [exercise.id for exercise in task.everything]
        if verifier.exercise.id in ids:
            found |= {e.id: e for e in task.everything[ids.index(verifier.exercise.id) + 1 :]}
    return [exercise for exercise in found.values() if exercise.definitions]


class _Adapter:
    def __init__(self, verifier: Verifier, mistake: Mistake, file: Solution) -> None:
        self.verifier, self.mistake, self.file = verifier, mistake, file
        self.tree = ast.parse(file.source)
        self.lines = {
            getattr(n, "name", None) or getattr(n, "id", ""): node.lineno
            for node in self.tree.body
            for n in (node, *getattr(node, "targets", ()))
        }
        self.later = _later(verifier)
        self.adapted = [e for e in self.later if not self.lines.keys().isdisjoint(e.names)]
        self.sources = Sources(verifier.course.snapshot, [], verifier.exercise.chapter)
        sample = f"adapted/{verifier.exercise.id}/{mistake.id}.py"
        self.sample_path = self.sources.find(sample, "solutions")
        self.sample = self._read_sample()
        self.moves = None if self.sample else self._learn()

    def problems(self) -> Iterator[Problem]:
        if faults := [*self._at_load(), *self._unused()]:
            yield from faults
        elif not (self.sample or self.moves):
            text = _(
                "Nothing shows that this adapter works. In `{file}`, write the later functions as "
                "a student who keeps the convention of `{name}` would.",
                file=self.sample_path,
                name=self.mistake.id,
            )
            yield self._at_key(text)
        else:
            # A later exercise that is faulty is reported by its own conditions.
            with suppress(CourseError):
                yield from self._in_use()

    def _at_key(self, text: Text) -> Problem:
        return self.verifier.problem(text, "mistakes", self.mistake.id, "adapter")

    def _at_function(self, later: Exercise, text: Text) -> Problem:
        line = next((self.lines[name] for name in later.names if name in self.lines), 1)
        return Problem(self.file.path, line, text)

    def _read_sample(self) -> Solution | None:
        if self.sample_path not in self.sources.snapshot.files:
            return None
        sample = self.sources.solution(self.sample_path)
        if self.sources.problems:
            raise CourseError(self.sources.problems)
        return sample

    def _learn(self) -> tuple[moved_columns.Move, moved_columns.Move] | None:
        prepared = checker_of(self.verifier).prepared
        own = (k for k in prepared.wrong_solutions if k.mistake.id == self.mistake.id)
        wrong = next((k.answers for k in own), None)
        if not wrong:
            return None
        ours, theirs = (
            [read_answer(line).value for line in answers.visible + answers.hidden]
            for answers in (prepared.expected, wrong)
        )
        forth = moved_columns.learn(zip(ours, theirs, strict=True))
        back = moved_columns.learn(zip(theirs, ours, strict=True))
        return (forth, back) if forth and back and ours != theirs else None

    def _at_load(self) -> Iterator[Problem]:
        """An adapter that fails as it loads would stop the sandbox during grading."""
        code = solution_code(self.verifier.exercise, self.file, {})
        with Session(self.verifier.grader.sandbox, replace(code, given={})) as session:
            session.reload()
        faults = [(e.line, f"{e.kind}: {e.message}") for e in session.failed.values()]
        for line, error in faults + [(1, stop.reason) for stop in session.lost.values()]:
            text = _("This fails with `{error}`. Correct it.", error=error)
            yield Problem(self.file.path, line or 1, text)

    def _unused(self) -> Iterator[Problem]:
        names = [name for exercise in self.later for name in exercise.names]
        mentioned = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        strays = [
            node.lineno
            for node in self.tree.body
            if isinstance(node, ast.FunctionDef) and node.name not in {*names, *mentioned}
        ]
        for line in strays or ([] if self.adapted else [1]):
            text = _(
                "This adapts no later function. Use one of these names: {names}.",
                names=", ".join(f"`{name}`" for name in names),
            )
            yield Problem(self.file.path, line, text)

    def _in_use(self) -> Iterator[Problem]:
        faults = [
            problem
            for later in self.later
            if later in self.adapted or self._is_concerned(later)
            for problem in self._refuses_right(later) or self._accepts_wrong(later)
        ]
        yield from faults
        unaided = (self._run(e, self._student(e, e.reference), "") for e in self.adapted)
        if not faults and not any(check_run.failed for check_run in unaided):
            text = _(
                "The later functions get full marks without this adapter. Remove it, or show "
                "in `{file}` functions that need it.",
                file=self.sample_path,
            )
            yield self._at_key(text)

    def _is_concerned(self, later: Exercise) -> bool:
        if self.sample:
            defined = {getattr(node, "name", "") for node in ast.parse(self.sample.source).body}
            return later.names[0] in defined
        return self.verifier.exercise.id in later.uses

    def _refuses_right(self, later: Exercise) -> list[Problem]:
        check_run = self._run(later, self._student(later, later.reference), self.file.source)
        if not check_run.failed:
            return []
        if later in self.adapted:
            text = _(
                "Through this adapter, a right `{function}` that keeps the convention of `{name}` "
                "loses marks. Correct the adapter, or write such a function in `{file}`.",
                function=later.names[0],
                name=self.mistake.id,
                file=self.sample_path,
            )
        else:
            text = _(
                "A student who keeps the convention of `{name}` would be charged again in "
                "`{function}`. Add `{function}` to this adapter.",
                function=later.names[0],
                name=self.mistake.id,
            )
        return [self._at_function(later, with_code(text, _first_failure(check_run)))]

    def _accepts_wrong(self, later: Exercise) -> list[Problem]:
        if later not in self.adapted:
            return []
        idle = "".join(f"def {name}(*args, **kwargs): pass\n" for name in later.names)
        students: dict[str, SampleFile] = {"return None": (idle, {})}
        for mistake in later.mistakes if self.moves else ():
            students[mistake.id] = self._student(later, mistake.solutions[0])
        right, modules = self._student(later, later.reference)
        for index, parameter in _guarded_lists(self.verifier.grader.prepared(later)):
            meddling = _MEDDLING.format(name=later.names[0], index=index)
            students[f"{parameter}.clear()"] = right + meddling, modules
        for name, student in students.items():
            if not self._run(later, student, self.file.source).failed:
                text = _(
                    "Through this adapter, a wrong `{function}` (`{name}`) gets full marks. It "
                    "must only translate: the result, and any change to an argument.",
                    function=later.names[0],
                    name=name,
                )
                return [self._at_function(later, text)]
        return []

    def _student(self, later: Exercise, solution: Solution) -> SampleFile:
        """The file of a student who keeps the convention. It is the author's sample if there is
        one, and otherwise this solution with its columns moved."""
        own, course = self.verifier.exercise, self.verifier.course
        if self.sample:
            modules = helpers_of(course, own) | helpers_of(course, later)
            return self.sample.source, modules | {own.id: self.mistake.solutions[0]}
        modules = helpers_of(course, later)
        modules |= {later.id: solution, "_rows": Solution("", getsource(moved_columns))}
        functions = [d.name for d in later.definitions if d.kind == "function"]
        lines = [f"from {later.id} import *", "from _rows import keeping as _keeping"]
        lines += [f"{name} = _keeping({name}, *{self.moves!r})" for name in functions]
        return "\n".join(lines), modules

    def _run(self, later: Exercise, student: SampleFile, adapter: str) -> CheckRun:
        checker = self.verifier.grader.prepared(later)
        code = solution_code(later, Solution("", student[0]), student[1])
        with Session(checker.sandbox, replace(code, adapter=adapter)) as session:
            return CheckRun(checker, session).until_failure()


def _guarded_lists(checker: Checker) -> Iterator[tuple[int, str]]:
    """The list parameters that a student loses marks for changing."""
    exercise = checker.exercise
    strict = {group.id for group in exercise.groups if not group.values_only}
    cases = (c for c in checker.visible.cases if c.group in strict)
    calls = [c.arguments[0] for c in cases if c.function == exercise.names[0]]
    for index, name in enumerate(exercise.definitions[0].parameters):
        values = (value for args in calls for value in args[index : index + 1])
        if exercise.arguments == "unchanged" and any(type(v) is list and v for v in values):
            yield index, name


def _first_failure(check_run: CheckRun) -> Text:
    if not check_run.first_failure:
        return NO_TEXT
    index, oracle = check_run.first_failure[0], check_run.checker.visible
    case, answer = oracle.cases[index], read_answer(check_run.lines[index])
    error = answer.error and f"{answer.error.kind}: {answer.error.message}"
    return with_code(
        Text.same(oracle.comparer.show_case(case)),
        _("gives {value}", value=error or show(answer.value, 200)),
        _("expected {value}", value=show(oracle.expected(index).value, 200)),
    )
