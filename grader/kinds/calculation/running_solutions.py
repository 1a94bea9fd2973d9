"""Running an author's solution, one step at a time. It is trusted code, and runs on the host."""

import inspect
import pickle
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any

from grader.core.errors import CourseError, Problem
from grader.core.i18n import Catalogue, Text
from grader.course.records import Exercise, Mistake, Solution
from grader.kinds.calculation.reading import Value, label_key, read
from grader.kinds.calculation.records import Step, calculation_of

_ = Catalogue("calculation")

AnswerValues = dict[str, Value]  # The keys are the answers' names.
# Each function, with its parameters.
_Functions = dict[str, tuple[Callable[..., Any], tuple[str, ...]]]


@lru_cache(maxsize=256)
def _functions(solutions: tuple[Solution, ...], steps: tuple[str, ...]) -> _Functions:
    """Each file runs over those before it, so a mistake redefines only what it changes."""
    namespace: dict[str, Any] = {"__name__": "solution"}
    for solution in solutions:
        exec(compile(solution.source, solution.path, "exec"), namespace)
    return {id: (namespace[id], tuple(inspect.signature(namespace[id]).parameters)) for id in steps}


class Working:
    """The reference, or another solution laid over it, on one exercise's given data."""

    def __init__(self, exercise: Exercise, other: Solution | None = None) -> None:
        self.exercise = exercise
        self.steps = {step.id: step for step in calculation_of(exercise).steps}
        self.solutions = (exercise.reference, other) if other else (exercise.reference,)
        # Unpickling is the quickest deep copy: a function may sort its table in place.
        self.given = {name: pickle.dumps(value) for name, value in exercise.given.items()}
        self.spellings = dict(_spellings(exercise.given))
        self.labels = frozenset(self.spellings.values())  # The labels that the given data holds.
        self.returned: dict[str, Any] = {}  # each answer just as the solution gave it
        self.ways: dict[str, list[AnswerValues]] = {}  # Each valid way of answering each step.
        self.answers: AnswerValues = {}  # The answers that the first way gives, for all the steps.
        try:
            self.functions = _functions(self.solutions, tuple(self.steps))
            for step in self.steps.values():
                self._solve(step)
        except CourseError:
            raise
        except Exception as error:
            raise self._crash(error) from error

    def work(self, step: Step, earlier: AnswerValues) -> list[AnswerValues]:
        """What a step comes to from a student's earlier values, if they lead anywhere."""
        try:
            return [self._read(step, result) for result in self._call(step, earlier)]
        except Exception:  # The author's function need not cope with every wrong value.
            return []

    def inputs(self, step: Step) -> list[str]:
        """The earlier steps that a step's function reads."""
        parameters = set(self.functions[step.id][1])
        return [
            id
            for id in step.needs
            if id in parameters or any(a.name in parameters for a in self.steps[id].answers)
        ]

    def _solve(self, step: Step) -> None:
        results = self._call(step, self.answers)
        if not results:
            raise self._misfit(step)
        if step.kind != "number":
            self.spellings |= _spellings([list(result.values()) for result in results])
        self.ways[step.id] = [self._read(step, result) for result in results]
        self.answers |= self.ways[step.id][0]
        self.returned |= results[0]

    def _call(self, step: Step, earlier: AnswerValues) -> list[dict[str, Any]]:
        function, parameters = self.functions[step.id]
        returned = function(**{name: self._argument(step, name, earlier) for name in parameters})
        results: list[Any] = list(returned) if inspect.isgenerator(returned) else [returned]
        if len(step.answers) == 1:
            return [{step.answers[0].name: result} for result in results]
        names = {answer.name for answer in step.answers}
        if not all(isinstance(result, dict) and result.keys() == names for result in results):
            raise self._misfit(step)
        return results

    def _argument(self, step: Step, name: str, earlier: AnswerValues) -> Any:
        if name in earlier:
            value = earlier[name]
            return list(value) if isinstance(value, tuple) else value
        if name in self.ways and name != step.id:
            values = {
                a.name: self._argument(step, a.name, earlier) for a in self.steps[name].answers
            }
            return values if len(values) > 1 else values.popitem()[1]
        if name in self.given:
            return pickle.loads(self.given[name])
        raise self._fault(
            _(
                "The function `{step}` takes `{name}`, which is neither given data nor an "
                "earlier step or answer. Rename that parameter.",
                step=step.id,
                name=name,
            )
        )

    def _read(self, step: Step, result: dict[str, Any]) -> AnswerValues:
        answers = {}
        for answer in step.answers:
            value = read(answer.kind, result[answer.name], "", self.spellings)
            if value is None:
                raise self._misfit(step)
            answers[answer.name] = value
        return answers

    def _misfit(self, step: Step) -> CourseError:
        return self._fault(
            _(
                "The function `{step}` must return a value of the kind `{kind}` for {names}; "
                "with several answers, a dictionary of them by name.",
                step=step.id,
                kind=step.kind,
                names=", ".join(f"`{answer.name}`" for answer in step.answers),
            )
        )

    def _crash(self, error: Exception) -> CourseError:
        paths = [solution.path for solution in self.solutions]
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in paths]
        path, line = (frames[-1].filename, frames[-1].lineno) if frames else (paths[-1], 1)
        text = _("This solution fails with `{error}`. Correct it.", error=repr(error))
        return CourseError([Problem(path, line or 1, text)])

    def _fault(self, text: Text) -> CourseError:
        return CourseError([Problem(self.solutions[-1].path, 1, text)])


def _spellings(data: object) -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        if key := label_key(data):
            yield key, data
    elif isinstance(data, Mapping):
        yield from _spellings([*data, *data.values()])
    elif isinstance(data, list | tuple | set | frozenset):
        for item in data:
            yield from _spellings(item)


class AnswerKey:
    """The answer key of one exercise with one set of numbers."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.right = Working(exercise)

    @cached_property
    def mistakes(self) -> list[tuple[Mistake, Working]]:
        exercise = self.exercise
        return [(m, Working(exercise, s)) for m in exercise.mistakes for s in m.solutions]

    @cached_property
    def mistakes_at(self) -> dict[str, list[tuple[Mistake, Working]]]:
        """By step, the mistakes that are made in it, rather than inherited from an earlier one."""
        right = self.right
        return {
            id: [(m, w) for m, w in self.mistakes if w.work(step, right.answers) != right.ways[id]]
            for id, step in right.steps.items()
        }


_keys: dict[tuple[object, ...], AnswerKey] = {}


def key_of(exercise: Exercise) -> AnswerKey:
    """Worked out once for a whole class."""
    identity = (exercise.id, exercise.version, exercise.reference, repr(exercise.given))
    key = _keys.get(identity)
    if key is None:
        if len(_keys) >= 64:
            _keys.clear()
        key = _keys[identity] = AnswerKey(exercise)
    return key
