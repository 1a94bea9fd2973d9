"""A `Verifier` examines one exercise or assignment for `grader verify`.

The conditions that hold for every kind are in `authoring/conditions/`. They work with a `Verifier`,
whose last methods each kind fills in.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.core.errors import GraderError, Problem
from grader.core.i18n import NEW_LINE, Catalogue, Text, number
from grader.core.results import ExerciseResult, Result, Verdict
from grader.course.document import Document, Key
from grader.course.records import Exercise, Solution, Task
from grader.kinds import kind_of, personalise, python_parts
from grader.kinds.verifier.filled_stub import filled_file, own_files
from grader.kinds.verifier.handed_out import HandedOut
from grader.python import File
from grader.python.mutation import Mutant, mutants
from grader.reports import stub_files

if TYPE_CHECKING:
    from grader.api import Grader

_ = Catalogue("authoring")

# Students' own numbers are tried with these names and this secret, so every machine finds the same.
STUDENTS = ("Eleve A", "Eleve B", "Eleve C", "Eleve D", "Eleve E")
SECRET = b"grader verify"


Condition = Callable[[Any], Iterable[Problem]]  # It takes the kind's own Verifier.
# The things that marks depend on, which two runs must agree on. Each is filed under the words that
# tell of a difference ("other inputs") and the key of the YAML file to point at.
Summary = dict[tuple[Text, Key], object]


def verifier_of(grader: "Grader", task: Task) -> "Verifier":
    return kind_of(task.exercises[-1]).verifier(grader, task)


class Verifier:
    def __init__(self, grader: "Grader", task: Task) -> None:
        self.grader, self.course, self.task = grader, grader.course, task
        self.exercise = task.exercises[-1]
        self.parts = python_parts(task)
        # The keys are a solution and a student.
        self.graded: dict[tuple[Solution, str], ExerciseResult] = {}
        self.file = f"{self.exercise.module or task.id}.py"  # The file that a solution goes in.

    def hand_in(self, source: str, student: str = "", others: Sequence[File] = ()) -> Result:
        """Grade a file as a student's. With `student`, on their own numbers."""
        shared = [File(self.file, source.encode())] if self.file in self.parts else []
        files = [*shared, *others]
        # No condition reads the findings, and searching for them would take most of the time.
        plain = tuple(replace(exercise, findings=False) for exercise in self.task.exercises)
        task = replace(self.task, exercises=plain)
        result = self.grader.grade(task, files, student, SECRET if student else None)
        for exercise in result.exercises:
            if exercise.fault == "grader":
                raise GraderError(exercise.feedback[0].text)
        return result

    def grade(self, solution: Solution | None = None, student: str = "") -> ExerciseResult:
        return self.grade_all(solution, student).exercises[-1]

    def grade_all(self, solution: Solution | None = None, student: str = "") -> Result:
        """Hand in the references, with `solution` in place of the last one."""
        files = [*own_files(self.task, solution), *self.other_parts(student)]
        result = self.hand_in(self.filled_stub(solution, student), student, files)
        self.graded[solution or self.exercise.reference, student] = result.exercises[-1]
        return result

    def other_parts(self, student: str = "") -> list[File]:
        """The other Python files of a project or an assignment, with their references."""
        names = (name for name in self.parts if name != self.file)
        return [File(name, self.filled_stub(None, student, name).encode()) for name in names]

    def filled_stub(
        self, solution: Solution | None = None, student: str = "", file: str = ""
    ) -> str:
        """What a student would hand in. By default, it holds the references."""
        if not student:
            return filled_file(self.task, self.stub, file or self.file, solution)
        task = self.variants[student]
        stub = stub_files(self.course, task, task.language, student=student)
        return filled_file(task, stub, file or self.file, solution)

    @cached_property
    def variants(self) -> dict[str, Task]:
        names = STUDENTS if self.task.has_variants else ()
        return {name: personalise(self.task, name, SECRET) for name in names}

    @cached_property
    def stub(self) -> dict[str, bytes]:
        return stub_files(self.course, self.task, self.task.language)

    @cached_property
    def _document(self) -> Document:
        return Document(self.task.path, self.course.snapshot.files[self.task.path])

    def problem(self, text: Text, *key: str | int) -> Problem:
        """A fault at a key of the YAML file, however deep."""
        return Problem(self._document.path, self._document.line(key), text)

    def in_solution(self, solution: Solution, text: Text) -> Problem:
        """A fault at the first thing that a solution defines for this exercise."""
        if not solution.path:
            return self.problem(text)
        nodes = ast.parse(solution.source).body if solution.path.endswith(".py") else ()
        lines = (n.lineno for n in nodes if getattr(n, "name", None) in self.exercise.names)
        return Problem(solution.path, next(lines, 1), text)

    # What a kind fills in

    @classmethod
    def conditions(cls, exercise: Exercise) -> dict[str, Condition]:
        """Its own conditions that apply to this exercise, by name."""
        return {}

    def remarks(self, condition: str) -> Iterable[Problem]:
        """What the author should know about a condition that holds."""
        return ()

    def reference_faults(self, result: ExerciseResult) -> Iterator[Problem]:
        """Why the reference got this result, and not full marks."""
        yield self.failing_reference(result, _("It must always give the same answers."))

    def failing_reference(self, result: ExerciseResult, cause: Text) -> Problem:
        text = _(
            "Handed in by a student, the reference gets {mark}. {cause}",
            mark=mark(result),
            cause=cause,
        )
        return self.in_solution(self.exercise.reference, with_code(text, what_failed(result)))

    def example_faults(self) -> Iterable[Problem]:
        """The results that an example calls valid, and that grading would refuse."""
        return ()

    def self_check_faults(self, solution: Solution) -> Iterable[Problem]:
        """Why the stub's self-check does not pass this right solution."""
        return ()

    def public_test_faults(self) -> Iterable[Problem]:
        """Why the tests that students get do not pass the reference."""
        return ()

    def cheats(self) -> Iterable[tuple[Text, ExerciseResult]]:
        """Answers that take no work, each described, with its result. None may earn points."""
        return ()

    def key_of_group(self, id: str) -> Key:
        return ()

    def leaks(self, handed_out: HandedOut) -> Iterable[Problem]:
        return ()

    def mutants(self) -> Sequence[Mutant]:
        reference = self.exercise.reference
        return mutants(reference) if reference.path.endswith(".py") else ()

    def survives(self, mutant: Solution) -> bool:
        return self.grade(mutant).verdict is Verdict.PASSED

    def remedy(self, survivor: Solution) -> Text:
        return _(
            "Add a check that it fails. If it is right too, say why in `{file}`:",
            file=self.exercise.path,
        )

    def summary(self, afresh: bool) -> Summary:
        """With `afresh`, it is worked out without the cache."""
        return {}

    # What `import` asks, as it tries an exercise out

    def groups_whose_tests_pass(self) -> list[bool]:
        """For each group, whether it has test files and the reference passes all their tests."""
        return [False] * len(self.exercise.groups)

    def drawn_results(self) -> list[object] | None:
        """What the reference returns on the generated inputs. It is None if one of them raises."""
        return []


def mark(result: ExerciseResult) -> Text:
    return _("{score}/{out_of}", score=number(result.score or 0), out_of=number(result.max_score))


def with_code(text: Text, *blocks: Text | str) -> Text:
    """The text, then each block on lines of its own."""
    return NEW_LINE.join([text, *filter(None, blocks)])


def what_failed(result: ExerciseResult) -> Text:
    """What the student's report would say."""
    lines: list[Text | str] = [item.text for item in result.feedback if item.kind == "error"]
    if failure := result.failure:
        lines.append(failure.call)
        if failure.got is not None:
            lines.append(_("gives {value}", value=failure.got))
        lines += [_("expected {value}", value=failure.expected), failure.difference]
    return NEW_LINE.join(filter(None, lines))
