"""What a kind of exercise must provide. Nothing outside `kinds/` asks which kind it holds.

A kind is a package whose `KIND` is an instance of a subclass of `Kind`. Its `__init__` names the
rest of the package with `lazy`, so that each command imports only what it uses.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Text
from grader.core.results import ExerciseResult
from grader.course.records import Course, Exercise, Solution, Task

if TYPE_CHECKING:
    from pathlib import Path

    from grader.authoring.draft import Draft
    from grader.course.build import Builder
    from grader.course.spec import ExerciseSpec
    from grader.kinds.grading import Grading
    from grader.kinds.running.records import Outcome, Run
    from grader.kinds.verifier import Verifier
    from grader.python.records import File
    from grader.sandbox.interface import Sandbox

# Run the code, try a call, try the public examples, step through a run.
Action = Literal["code", "call", "examples", "steps"]


class Field(Struct, frozen=True):
    """One control in which a student answers. Code is handed in as a file, and the other controls
    as a form. In the form, several choices are joined with commas."""

    name: str  # No other field of the task has this name.
    control: Literal["line", "text", "choice", "choices", "code"]
    prompt: Text = NO_TEXT
    choices: tuple[tuple[str, Text], ...] = ()  # Each choice's value, then its label.
    language: str = ""  # For code: "python" or "sql".
    file: str = ""  # The file of code that is not a part of the task's Python file.

    def shown(self, typed: str) -> str | Text:
        """An answer of the form, as a person reads it."""
        labels = [label for value, label in self.choices if value in typed.split(",")]
        return Text("; ", " ; ").join(labels) if labels else typed


class Question(Struct, frozen=True):
    """A part of an exercise that is asked for, and worth points, as a whole."""

    title: Text
    points: float
    fields: tuple[Field, ...]
    in_form: Text = NO_TEXT  # how to write an answer in the form
    in_file: Text = NO_TEXT  # how to write it as a Python value


class Panel(Struct, frozen=True):
    """One part of a public example, such as the call or what it prints."""

    caption: str
    text: str
    language: str = ""


class Criterion(Struct, frozen=True):
    id: str
    title: Text
    points: float


class Rubric(Struct, frozen=True):
    """What a teacher marks an answer against."""

    criteria: tuple[Criterion, ...]
    model: Text  # a good answer, in Markdown


def lazy(path: str) -> Any:
    """A member of a kind that is imported on first use. After `judge = lazy("quiz.judge:judge")`,
    that function serves as the method, with the same parameters but `self`."""
    module, name = f"grader.kinds.{path}".split(":")
    return property(lambda _kind: getattr(import_module(module), name))


class Kind(ABC):
    spec: "type[ExerciseSpec]"  # the keys of its YAML files
    verifier: "type[Verifier]"  # how `verify` examines it
    language = "python"  # The language of the code that answers it.
    runs_whole_file = False  # The answer is a whole Python file, which is run from its top.

    # Loading

    @abstractmethod
    def build(self, builder: "Builder") -> Exercise:
        """Complete `builder.exercise()` from the kind's own keys and files."""

    def personalise(self, exercise: Exercise, student: str, secret: bytes) -> Exercise:
        """The student's own version of an exercise that `varies`."""
        return exercise

    def drafted_keys(self, draft: "Draft", tests: Sequence["Path"]) -> dict[str, Any]:
        """Its keys for the teacher's reference and tests, if `new --solution` takes this kind."""
        raise NotImplementedError

    # Showing

    def shuffled(self, exercise: Exercise, student: str) -> Exercise:
        """The exercise as this student sees it. No mark may depend on the difference."""
        return exercise

    def statement(self, exercise: Exercise) -> Text:
        return exercise.statement

    def examples_title(self) -> Text:
        """The heading of `examples`, if it is not the usual one."""
        return NO_TEXT

    def examples(self, exercise: Exercise, lang: str, width: int) -> list[list[Panel]]:
        """The panels of each public example. Lines of the first panel may be `width` long."""
        return []

    def questions(self, exercise: Exercise) -> tuple[Question, ...]:
        """What the form and the statement ask for: by default, one piece of code."""
        field = Field(exercise.id, "code", language=self.language, file=exercise.file)
        return (Question(exercise.title, exercise.points, (field,)),)

    def blank(self, course: Course, exercise: Exercise, lang: str) -> str:
        """Its part of the stub: by default, a variable for each field."""
        from grader.reports.stub import stub_part

        return stub_part("variables.py", course, lang, questions=self.questions(exercise))

    def self_check(self, course: Course, task: Task, lang: str, notebook: bool) -> str:
        """Code for the end of the stub. When kinds give the same text, the stub has it once."""
        return ""

    def handouts(self, exercise: Exercise, task: Task) -> dict[str, bytes]:
        """More files that go with the stub, by name."""
        return {}

    def solution(self, exercise: Exercise, solution: Solution | None = None) -> str:
        """What a student would write in place of `blank`: by default, a right answer."""
        return (solution or exercise.reference).source

    # The workspace

    def starter(self, course: Course, exercise: Exercise, field: Field, lang: str) -> str:
        """What the editor of a code field holds at first."""
        there = {part.source for part in exercise.provided}
        imports = [s for s in exercise.stub_imports if "__future__" not in s and s not in there]
        return "\n\n\n".join(filter(None, ["\n".join(imports), self.blank(course, exercise, lang)]))

    def actions(self, exercise: Exercise) -> set[Action]:
        """What a student may do with their code before handing it in. By default, Python runs."""
        fields = (field for question in self.questions(exercise) for field in question.fields)
        if not any(field.language == "python" for field in fields):
            return set()
        actions: set[Action] = {"code", "steps"}
        if exercise.definitions:
            actions.add("call")
        if exercise.examples:
            actions.add("examples")
        return actions

    def run(self, run: "Run") -> "Outcome":
        """Do one of the `actions`. It must use nothing that the stub does not give."""
        from grader.kinds.running import python

        return python.run(run)

    # Grading

    def is_attachment(self, exercise: Exercise, file: "File") -> bool:
        """Whether this file is not code, but may hold the answer, as a picture does."""
        return False

    def is_answered_in_cells(self, exercise: Exercise, files: Sequence["File"]) -> bool:
        """Whether a notebook has an answer that reading its Python would not find."""
        return False

    def rubric(self, exercise: Exercise) -> Rubric | None:
        """Only an exercise that the teacher marks has one."""
        return None

    def in_form(self, exercise: Exercise, name: str, written: str) -> str:
        """A variable of the student's file, as its field of the form holds it."""
        return written

    def meaning(self, exercise: Exercise, name: str, written: str) -> object:
        """A value that is the same for two ways of writing one answer. It is None for a blank."""
        return written.strip() or None

    def prepare(self, course: Course, exercise: Exercise, sandbox: "Sandbox") -> object:
        """What `judge` needs for every student alike. Raises CourseError, or Unavailable."""
        return None

    @abstractmethod
    def judge(self, exercise: Exercise, grading: "Grading") -> ExerciseResult:
        """Mark one student's answer."""
