"""Generated inputs: drawn by Hypothesis, from a seed that depends only on the group's name."""

import pickle
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from inspect import signature
from io import BytesIO
from math import ceil
from typing import Any, get_type_hints

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from grader.core.determinism import steady_hypothesis
from grader.core.errors import CourseError, GraderError
from grader.core.i18n import Catalogue
from grader.course.modules import resolve, run_solutions
from grader.course.records import Bounds, Exercise, Group, Solution
from grader.kinds.function import function_kind
from grader.kinds.function.checks.calls import Case
from grader.kinds.function.prepare.type_hints import from_hint, has_fields
from grader.reports.show import show
from grader.sandbox.guest.tables import table_of
from grader.sandbox.guest.wire import described, instance

_ = Catalogue("function")

Arguments = tuple[Any, ...]
StrategyMaker = Callable[[Exercise, Group, dict[str, Solution]], st.SearchStrategy[Arguments]]
ROUNDS = 4  # Hypothesis repeats itself, so one round may not give enough different inputs.


def generated_cases(
    exercise: Exercise,
    solutions: dict[str, Solution],
    sequences: Callable[[Group, int], list[Case]],
    times: int = 1,
    ruled_out: dict[str, str] | None = None,
) -> list[Case]:
    """`solutions` are the references of the exercise and of what it uses. `sequences` gives the
    cases of that many sequences of method calls. `ruled_out` is filled in: see `Prepared`."""
    groups = [group for group in exercise.groups if group.generate is not None]
    function = exercise.entry
    asked = exercise.judged(function), exercise.is_procedure(function)
    cases = []
    taken: set[str] = set()
    for group in groups:
        try:
            count = ceil(exercise.draws * times / len(groups))
            if group.sequences:
                cases += sequences(group, count)
                continue
            refused: list[Arguments] = []
            holds = partial(_noting, precondition(exercise), refused)
            strategy = _strategy_for(exercise, group, solutions).filter(holds)
            if exercise.provided or "pandas" in exercise.libraries:
                strategy = strategy.map(partial(as_data, exercise))
            drawn = draw(strategy, count, f"{exercise.id} {group.id}", taken)
            taken.update(map(repr, drawn))
            if refused and ruled_out is not None:
                ruled_out[group.id] = show(min(refused, key=lambda args: len(repr(args))), 200)
            cases += [Case.of(group.id, function, arguments, {}, *asked) for arguments in drawn]
        except GraderError:
            raise
        except (Exception, SystemExit) as error:
            text = _(
                "Inputs cannot be drawn: {error}. Correct `generate`, `requires` or the "
                "reference's type hints.",
                error=f"{type(error).__name__}: {error}"[:300],
            )
            raise CourseError([exercise.problem(group.line, text)]) from error
    return cases


def _noting(holds: Callable[[Arguments], bool], refused: list[Arguments], drawn: Arguments) -> bool:
    if not (is_inside := holds(drawn)):
        refused.append(drawn)
    return is_inside


def as_data(exercise: Exercise, arguments: Arguments) -> Arguments:
    """Objects of a provided class become Instances, and those of pandas become Tables: any process
    can read these from the cache."""
    provided = exercise.provided_names

    class Pickler(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            kind: Any = type(value)
            if kind.__name__ in provided and (has_fields(kind) or isinstance(value, Enum)):
                return instance, described(value)
            table = table_of(value)
            return table.__reduce__() if table else NotImplemented

    Pickler(file := BytesIO(), 4).dump(arguments)
    copy: Arguments = pickle.loads(file.getvalue())
    return copy


def _strategy_for(
    exercise: Exercise, group: Group, solutions: dict[str, Solution]
) -> st.SearchStrategy[Arguments]:
    """It does not apply `requires`."""
    if isinstance(group.generate, str):
        whole = _authors_strategy(exercise, group.generate)
        # A strategy for a function of one parameter need not wrap its values in a tuple.
        alone = len(exercise.parameters) == 1
        return whole.map(lambda x: (x,) if alone and not _is_single(x) else tuple(x))
    return function_kind(exercise).arguments_strategy(exercise, group, solutions)


def arguments_strategy(
    exercise: Exercise, group: Group, solutions: dict[str, Solution]
) -> st.SearchStrategy[Arguments]:
    """For a group whose `generate` describes the parameters one by one."""
    definition = exercise.definitions[0]

    def function() -> Any:
        return getattr(run_solutions(exercise, solutions), definition.name)

    return st.tuples(*parameter_strategies(exercise, group, function, definition.parameters))


def parameter_strategies(
    exercise: Exercise, group: Group, reference: Callable[[], Any], names: Sequence[str]
) -> list[st.SearchStrategy[Any]]:
    """`reference` gives the function. It is only called if type hints are needed."""
    assert isinstance(group.generate, dict)
    ways = {name: group.generate.get(name, Bounds()) for name in names}
    hints: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    if any(isinstance(way, Bounds) for way in ways.values()):
        function = reference()
        hints = get_type_hints(function)
        parameters = signature(function).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
    parts = []
    for name, way in ways.items():
        if isinstance(way, str):
            parts.append(_authors_strategy(exercise, way))
        elif name in hints or way.choices:
            parts.append(from_hint(hints.get(name), way))
        elif name in defaults and way == Bounds():
            parts.append(st.just(defaults[name]))
        else:
            raise TypeError(f"{name} has no type hint")
    return parts


def _is_single(value: object) -> bool:
    return type(value) is tuple and len(value) == 1


def _authors_strategy(exercise: Exercise, dotted: str) -> st.SearchStrategy[Any]:
    found = resolve(exercise, dotted)
    strategy = found() if callable(found) else found  # `@st.composite` makes a function.
    if not isinstance(strategy, st.SearchStrategy):
        raise TypeError(f"{dotted} is not a strategy")
    return strategy


def precondition(exercise: Exercise) -> Callable[[Arguments], bool]:
    """`requires`, as a test of arguments. A program's one parameter is `input`."""
    test = compile((exercise.requires or "True").strip(), exercise.path, "eval")
    known = vars(run_solutions(exercise, {})) if exercise.requires else {}
    return lambda args: bool(eval(test, known | dict(zip(exercise.parameters, args, strict=False))))


class _Enough(BaseException):
    """Leaves Hypothesis at once, without being taken for a failure."""


def draw(
    strategy: st.SearchStrategy[Arguments], count: int, seed: str, taken: Container[str] = ()
) -> list[Arguments]:
    """Draws different values until `count` of them are new, or the strategy runs out. A value is
    new if its repr is not in `taken`."""
    steady_hypothesis()
    drawn: dict[str, Arguments] = {}
    fresh: set[str] = set()

    def collect(arguments: Arguments) -> None:
        key = repr(arguments)
        drawn.setdefault(key, arguments)
        if key not in taken:
            fresh.add(key)
        if len(fresh) >= count:
            raise _Enough

    # Short rounds, since Hypothesis spends the first tenth of a run on the smallest inputs.
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count + count // 2 + 5,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    with suppress(_Enough):
        for turn in range(ROUNDS):
            seeded = hypothesis.seed(int.from_bytes(f"{seed} {turn}".encode()))
            try:
                seeded(settings(hypothesis.given(strategy)(collect)))()
            except Unsatisfiable:
                raise ValueError("no input satisfies the conditions") from None
    return list(drawn.values())
