"""Runs the author's solutions. They go through the same sandbox as a student's code, so equal
answers come back as equal bytes."""

from collections.abc import Mapping

from grader.course.records import Course, Exercise, Solution
from grader.kinds.function import function_kind
from grader.kinds.function.checks.calls import Batch, Line, Restart, run_batch, silent
from grader.sandbox.interface import Budget, Sandbox
from grader.sandbox.session import Code, Helper, Session, pickled
from grader.sandbox.statement import Statement


def solution_code(exercise: Exercise, solution: Solution, helpers: Mapping[str, Solution]) -> Code:
    """`helpers` has a solution for each exercise that this one uses. They can be imported."""
    importable = {**exercise.modules, **helpers}
    code = Code(
        source=solution.source,
        functions=exercise.names,
        asked=(*exercise.names, *exercise.earlier_names),
        given=pickled(exercise.given),
        provided=exercise.provided,
        files=exercise.files,
        libraries=exercise.libraries,
        helpers=tuple(Helper(id, helper.source) for id, helper in importable.items()),
    )
    return function_kind(exercise).holding(code, [Statement(solution.source, 1)])


def helpers_of(course: Course, exercise: Exercise) -> dict[str, Solution]:
    """The references of the exercises that this one uses."""
    return {id: course.exercise(id).reference for id in exercise.uses}


class SolutionRunner:
    """Runs solutions of one exercise, each in a process of its own."""

    def __init__(self, exercise: Exercise, helpers: dict[str, Solution], sandbox: Sandbox) -> None:
        self.exercise, self.helpers, self.sandbox = exercise, helpers, sandbox
        self.solutions = helpers | {exercise.id: exercise.reference}
        self.kind = function_kind(exercise)
        self.comparer = self.kind.comparer(exercise, self.solutions)
        self.restart: Restart = ""

    def session(self, solution: Solution) -> Session:
        return Session(self.sandbox, solution_code(self.exercise, solution, self.helpers))

    def run(self, session: Session, batch: Batch, times: int = 1) -> tuple[Line, ...]:
        """The batch gets `times` the exercise's `seconds`. Raises Interrupted."""
        budget = Budget(times * self.exercise.seconds)
        return tuple(map(silent, run_batch(session, batch, budget, self.restart)))

    def run_alone(self, solution: Solution, batch: Batch, times: int = 1) -> tuple[Line, ...]:
        with self.session(solution) as session:
            return self.run(session, batch, times)
