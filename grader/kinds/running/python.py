"""Running the Python code of an exercise's fields."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from grader.core.syntax import DEFINITIONS
from grader.course.records import Exercise, provided_to
from grader.kinds import code_fields
from grader.kinds.running.records import Message, Outcome, Run
from grader.kinds.running.script import Box, PageScript, Unreadable
from grader.kinds.running.watched import Watched
from grader.python.explain import explain
from grader.python.pieces import Piece, cut
from grader.sandbox.interface import Unavailable
from grader.sandbox.session import Code, Session, pickled

Runner = Callable[[Run, PageScript, Code], Outcome]


def run(run: Run, try_examples: Runner | None = None) -> Outcome:
    """A kind that has public examples passes the function that tries them."""
    action = try_examples if try_examples and run.request.action == "examples" else _watch
    try:
        return _run_with(run, action, run.task.everything)
    except Unavailable:
        # As in grading, a missing library stops only the exercises that declare it.
        declared = set(run.exercise.libraries)
        others = [e for e in run.task.everything if declared >= set(e.libraries)]
        return _run_with(run, action, others)


def _run_with(run: Run, action: Runner, exercises: Sequence[Exercise]) -> Outcome:
    """The run has the libraries and the provided code of these exercises."""
    script = _script(run)
    try:
        return action(run, script, _code(run, script, exercises))
    except Unreadable as fault:
        return Outcome(state="failed", messages=[fault.message])


def _watch(run: Run, script: PageScript, code: Code) -> Outcome:
    """The exercise's code from its first line, or one call."""
    request = run.request
    try:
        called = cut(request.call, 0)
    except SyntaxError as error:
        text = explain(error, request.call.split("\n"), 0).text
        raise Unreadable(Message("error", text)) from None
    whole = request.action == "code"
    needed = script.needed(_read_by(script.pieces(script.own) if whole else called), own=not whole)
    with Session(run.sandbox, replace(code, seed=request.seed)) as session:
        return Watched(script, request).run(session, needed, run.allowance)


def _read_by(pieces: Sequence[Piece]) -> set[str]:
    """The names that this code uses, and does not first define."""
    read, bound = set[str](), set[str]()
    for piece in pieces:
        read |= piece.reads - bound
        bound |= piece.binds
    return read - {name for p in pieces if isinstance(p.node, DEFINITIONS) for name in p.binds}


def _script(run: Run) -> PageScript:
    """The exercise's own code is run. It can call what the student has written for the other
    exercises of the same file, and import the modules of those that it uses."""
    exercise, task = run.exercise, run.task

    def box(of: Exercise) -> Box:
        return Box(of.id, run.request.answers.get(of.id, ""), of.names, of.module)

    rest = [e for e in task.everything if e.id != exercise.id and code_fields(e) and not e.file]
    shares_a_file = not exercise.file or exercise.uses
    others = [box(e) for e in rest if shares_a_file and e.module == exercise.module]
    modules = {e.module for e in rest if e.id in exercise.uses} - {"", exercise.module}
    return PageScript(task, box(exercise), others, [box(e) for e in rest if e.module in modules])


def _code(run: Run, script: PageScript, exercises: Sequence[Exercise]) -> Code:
    """What the stub gives, and the student's own modules."""
    task = run.task
    return Code(
        asked=tuple(name for exercise in task.everything for name in exercise.names),
        given=pickled(task.given),
        provided=provided_to(exercises),
        files={**script.modules(), **task.files},
        libraries=tuple(sorted({name for e in exercises for name in e.libraries})),
    )
