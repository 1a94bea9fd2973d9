"""A course once it is loaded and checked. These records are cached, and import nothing heavy."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from grader.core.errors import CourseError, InputError, Problem
from grader.core.i18n import Catalogue, Text
from grader.core.kind_names import KindName
from grader.course.snapshot import Snapshot

_ = Catalogue("course")

# What counts in a call: its result, its output, or both.
Judged = Literal["value", "output", "both"]
# What counts in a printed text, from the most lenient to the strictest.
Layout = Literal["values", "loose", "words", "lines", "drawing", "exact"]


def chapter_of(path: str) -> str:
    """`exercises/loops/total.yaml` is in the chapter "loops"; `exercises/total.yaml` is in ""."""
    return "/".join(path.split("/")[1:-1])


class Call(Struct, frozen=True):
    """An author's call. `f(literals and given data)` is held as data; anything else (methods,
    several statements) has no `function`, and its source runs in the sandbox. For a program,
    `source` is what is typed."""

    source: str
    line: int
    function: str | None = None
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}
    subscripts: tuple[Any, ...] = ()  # `f(x)[0]` shows a part of the answer; all of it is judged
    callee: str = ""  # the function or method that its last expression calls


class Example(Struct, frozen=True):
    call: Call
    returns: tuple[Any, ...]  # the stated result, then the other valid ones (ties)
    prints: str | None = None  # What a call prints. A program's output is in `returns`.
    raises: str = ""  # the exception that the call must raise, in place of returning


class Bounds(Struct, frozen=True):
    """Narrows the inputs that a type hint stands for."""

    min: float | None = None
    max: float | None = None
    min_size: int | None = None
    max_size: int | None = None
    choices: tuple[Any, ...] | None = None
    ordered: bool = False
    type: str = "int"  # The type of the cells of a pandas column or series.
    columns: "dict[str, Bounds]" = {}


class Speed(Struct, frozen=True):
    calls: tuple[Call, ...]
    growth: str
    n: int
    steps: int  # the most that one call may take


class Chance(Struct, frozen=True):
    calls: tuple[Call, ...]
    repeats: int


class Sequences(Struct, frozen=True):
    """Generated sequences of calls on one object of the student's class."""

    methods: tuple[str, ...]
    # Each method's precondition, as an expression of `self` and its parameters.
    when: dict[str, str]
    length: int


class ValueRules(NamedTuple):
    """For `output: values`."""

    keywords: tuple[str, ...]  # the words that are values, as numbers are
    may_print: tuple[float, ...]  # numbers that a sentence may hold, such as the 20 of `12/20`
    picks: bool  # The answer may be one of the values that were typed.


class Group(Struct, frozen=True, kw_only=True):
    """Checks that earn their points together, or not at all."""

    id: str
    title: Text
    points: float
    hint: Text
    hidden: tuple[Call, ...]
    # One strategy for all the arguments, or a strategy or bounds by parameter (the others come
    # from type hints). None: nothing is generated.
    generate: str | dict[str, str | Bounds] | None
    tests: tuple[str, ...]  # pytest files or node ids, relative to exercises/
    speed: Speed | None = None
    chance: Chance | None = None
    sequences: Sequences | None = None  # `generate` then describes the methods' parameters
    public: bool = False  # Students get its cases and its tests.
    beside: bool = False  # Its tests run inside the sandbox, with the student's code.
    values_only: bool  # A changed argument does not fail this group.
    line: int


class Solution(Struct, frozen=True):
    path: str  # relative to the course
    source: str


class Provided(Struct, frozen=True, kw_only=True):
    """One top-level statement of the code that students are given."""

    source: str
    names: tuple[str, ...]  # the globals that it defines
    is_import: bool
    shared: bool  # It uses what the student writes, or a variable that functions assign.
    stated: bool  # It comes from the key `provided`, and was not taken from the reference.


class Mistake(Struct, frozen=True, kw_only=True):
    id: str
    title: Text
    hint: Text
    solutions: tuple[Solution, ...]  # Each is one way of making the mistake.
    repeatable: bool  # If it is made again in a later exercise, it is not charged again.
    # Code that translates for later functions that keep this mistake's convention.
    adapter: Solution | None
    line: int


class Definition(Struct, frozen=True, kw_only=True):
    """What may be shown of a function, class or constant of the reference: never a body."""

    kind: Literal["function", "class", "constant"]
    name: str
    signature: str = ""  # "(a: int, b=2) -> int", or a class's "(Base)"
    parameters: tuple[str, ...] = ()  # The parameters that can be given by position.
    returns_nothing: bool = False
    decorators: tuple[str, ...] = ()
    docstring: str = ""
    members: tuple["Definition", ...] = ()  # a class's public methods and fields


class Exercise(Struct, frozen=True, kw_only=True, dict=True):
    """A kind fills in the fields that it uses, and keeps the rest of its data in `details`."""

    id: str
    kind: KindName
    title: Text
    statement: Text  # Markdown. To show it, use the kind's `statement`.
    language: str
    points: float
    given: dict[str, Any]  # Its own data, and that of the exercises that it uses.
    files: dict[str, bytes]  # data files, by the name that students open
    figure: str | None  # "module.name" in exercises/
    snapshot: Snapshot  # The files of the whole course.
    path: str  # The YAML file's path, relative to the course.
    lines: dict[str, int]  # The line of each top-level key.
    version: str = ""  # It changes with everything that could change a mark or a report.
    details: Any = None
    varies: bool = False  # Each student can have their own version.
    student: str | None = None  # whose version this is; None for the author's

    # The author's solutions, without what is provided
    reference: Solution = Solution("", "")
    alternatives: tuple[Solution, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    # For each mutant of the reference that is right too, the reason.
    equivalent: dict[str, str] = {}
    modules: dict[str, Solution] = {}  # What those solutions import, and students do not get.

    # What the student's Python must hold, and may use
    definitions: tuple[Definition, ...] = ()  # functions, classes and constants
    variables: tuple[str, ...] = ()  # answers, written `name = value`
    file: str = ""  # It is answered in this file, which no other exercise shares.
    module: str = ""  # It is written in `module.py`, and not in the task's Python file.
    uses: tuple[str, ...] = ()  # the exercises that it builds on, directly or not, in order
    earlier_names: tuple[str, ...] = ()  # what those exercises ask for
    # Its own provided code comes after that of the exercises that it uses.
    provided: tuple[Provided, ...] = ()
    starter: str = ""  # The stub has this code, in place of empty definitions.
    stub_imports: tuple[str, ...] = ()  # import lines that the signatures need
    libraries: tuple[str, ...] = ()  # What can be imported besides the standard library.
    forbid: tuple[str, ...] = ()  # a built-in, function or module; ".method"; a keyword or operator
    # Its rules are written like those of `forbid`. Each comes with the functions of earlier
    # exercises that have the same rule: calling one of them is enough.
    must_use: dict[str, tuple[str, ...]] = {}

    # How code is checked
    examples: tuple[Example, ...] = ()
    groups: tuple[Group, ...] = ()
    draws: int = 0  # How many inputs are generated, for all the groups together.
    requires: str | None = None  # a precondition: an expression of the parameters
    seconds: float = 1
    tolerance: float = 0
    accept: str | None = None  # "module.name" in exercises/, like `figure` and `failure_figure`.
    accept_tuples: bool = False
    arguments: Literal["unchanged", "compared", "free"] = "unchanged"
    printing: dict[str, Judged] = {}  # The functions and methods whose output counts.
    output: Layout = "words"
    value_rules: ValueRules | None = None
    failure_figure: str | None = None
    findings: bool = False  # whether a report looks for the fault by itself

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What the student's file must define."""
        return (*(d.name for d in self.definitions), *self.variables)

    @property
    def entry(self) -> str:
        """The function that generated inputs go to. A script has none."""
        return self.definitions[0].name if self.definitions else ""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The parameters of `entry`. A script has one, which stands for all that is typed."""
        return self.definitions[0].parameters if self.definitions else ("input",)

    @property
    def chapter(self) -> str:
        return chapter_of(self.path)

    @property
    def folder(self) -> Path:
        """`exercises/`, in this process's copy of the snapshot."""
        return self.snapshot.on_disk() / "exercises"

    @property
    def folders(self) -> tuple[Path, ...]:
        """Where its files are looked for, in order: beside its YAML file, then in `folder`."""
        folder = self.folder
        return (folder / self.chapter, folder) if self.chapter else (folder,)

    @property
    def provided_names(self) -> set[str]:
        return {name for part in self.provided for name in part.names}

    @property
    def provided_definitions(self) -> set[str]:
        """The provided names that are not imports. A student cannot replace them."""
        return {name for part in self.provided if not part.is_import for name in part.names}

    @property
    def test_files(self) -> tuple[str, ...]:
        """Its pytest files, each once, relative to `folder`. Loading checked that they exist."""
        named = (test.partition("::")[0] for group in self.groups for test in group.tests)
        return tuple(dict.fromkeys(named))

    @property
    def other_modules(self) -> tuple[str, ...]:
        """Besides its id, the module names under which a test may import from the student's file:
        the exercises that it uses, and the files of its provided code."""
        return (*self.uses, *(name for name, module in self.modules.items() if not module.source))

    @property
    def given_modules(self) -> tuple[str, ...]:
        """The modules that students get as files of their own. A pytest file is never one."""
        names = self.files.keys() - {path.rpartition("/")[2] for path in self.test_files}
        return tuple(name.removesuffix(".py") for name in sorted(names) if name.endswith(".py"))

    def judged(self, callee: str) -> Judged:
        return self.printing.get(callee, "value")

    def is_procedure(self, callee: str) -> bool:
        """Whether this function or method has no result, and works by changing something."""
        found = [m for d in self.definitions for m in (d, *d.members) if m.name == callee]
        return bool(found) and all(definition.returns_nothing for definition in found)

    def problem(self, key: str | int, text: Text) -> Problem:
        """A fault at a top-level key, or at a line, of the YAML file."""
        return Problem(self.path, key if isinstance(key, int) else self.lines.get(key, 1), text)


def provided_to(exercises: Iterable[Exercise]) -> tuple[Provided, ...]:
    """Code that several of them have is there once."""
    return tuple({part.source: part for e in exercises for part in e.provided}.values())


class Composition(Struct, frozen=True):
    """An assignment that a teacher made in the portal. It is data: the course has all the code."""

    id: str
    title: str
    exercises: tuple[str, ...]


class Task(Struct, frozen=True, kw_only=True, dict=True):
    """What one file answers: an assignment, or a single exercise."""

    id: str
    title: Text
    statement: Text  # an assignment's introduction
    language: str
    is_assignment: bool
    path: str  # The YAML file's path, relative to the course. A Composition has none.
    exercises: tuple[Exercise, ...]  # The exercises that earn points, in order.
    helpers: tuple[Exercise, ...]  # The exercises that those use, and that earn nothing here.
    version: str

    @property
    def handle(self) -> str | Composition:
        """What to send to a worker, whose `course.task` gives this task back."""
        if self.path:
            return self.id
        return Composition(self.id, self.title.en, tuple(e.id for e in self.exercises))

    @property
    def chapter(self) -> str:
        return chapter_of(self.path)

    @property
    def points(self) -> float:
        return round(sum(e.points for e in self.exercises), 6)

    @cached_property
    def everything(self) -> tuple[Exercise, ...]:
        """Helpers and marked exercises, each after those that it uses."""
        by_id = {e.id: e for e in (*self.helpers, *self.exercises)}
        order = dict.fromkeys(id for e in self.exercises for id in (*e.uses, e.id))
        return tuple(by_id[id] for id in order)

    @property
    def has_variants(self) -> bool:
        """Whether students can be given their own numbers."""
        return any(e.varies for e in self.exercises)

    @property
    def student(self) -> str | None:
        """Whose own numbers it holds, if anybody's."""
        return next((e.student for e in self.exercises if e.student), None)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for e in self.exercises for name in e.variables)

    @property
    def with_own_file(self) -> list[Exercise]:
        return [exercise for exercise in self.everything if exercise.file]

    @property
    def modules(self) -> dict[str, tuple[str, ...]]:
        """A project's modules, each with the names that it must define. Programs are left out."""
        found: dict[str, tuple[str, ...]] = {}
        for exercise in self.everything:
            if exercise.module and not exercise.file:
                found[exercise.module] = (*found.get(exercise.module, ()), *exercise.names)
        return found

    @cached_property
    def functions(self) -> frozenset[str]:
        """The functions and classes that the student writes."""
        definitions = (d for e in self.everything for d in e.definitions)
        return frozenset(d.name for d in definitions if d.kind != "constant")

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for e in self.exercises for name, value in e.given.items()}

    @cached_property
    def provided(self) -> tuple[Provided, ...]:
        return provided_to(self.everything)

    @property
    def files(self) -> dict[str, bytes]:
        return {name: data for e in self.exercises for name, data in e.files.items()}


class Course(Struct, frozen=True, kw_only=True):
    root: Path  # It serves messages and `current`. Files are read from the snapshot.
    snapshot: Snapshot
    language: str
    scale: float  # what teachers' marks are out of
    tasks: dict[str, Task]  # Assignments come first.
    # What is not in `tasks` because it, or something that it uses, cannot be loaded.
    faults: dict[str, tuple[Problem, ...]]
    remarks: tuple[Problem, ...]  # The author should read these, but they block nothing.

    def task(self, id: str | Composition) -> Task:
        if isinstance(id, Composition):
            from grader.course.composition import compose

            return compose(self, id)
        if id in self.faults:
            raise CourseError(self.faults[id])
        if id not in self.tasks:
            raise InputError(
                _(
                    "There is no exercise or assignment `{id}`. Choose among: {known}.",
                    id=id,
                    known=", ".join(self.tasks),
                )
            )
        return self.tasks[id]

    def exercise(self, id: str) -> Exercise:
        return self.task(id).exercises[0]
