"""The mark of a whole program, some of whose statements may have been skipped."""

from contextlib import closing, suppress

from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.core.results import ExerciseResult, Feedback, Source, Verdict
from grader.course.records import Exercise, Task
from grader.kinds.function.findings import with_findings
from grader.kinds.function.judge.blanks import with_blanks
from grader.kinds.function.judge.check_run import CheckRun
from grader.kinds.function.judge.exercise import conclude, without_checks
from grader.kinds.function.judge.obstacles import absence, obstacle
from grader.kinds.function.judge.retries import Earlier, Retries
from grader.kinds.function.judge.together import judge_together
from grader.kinds.function.prepare.checker import Checker
from grader.kinds.grading import Grading, program_alone
from grader.kinds.loaded.file import student_code
from grader.kinds.loaded.imports import Imports
from grader.kinds.loaded.work import Work
from grader.kinds.program import KIND
from grader.python import File, Submission
from grader.python.reader import read
from grader.sandbox.interface import Budget, Stopped
from grader.sandbox.session import STATEMENT_SECONDS, Raised, Session, order

_ = Catalogue("program")


def judge(exercise: Exercise, grading: Grading) -> ExerciseResult:
    task, submission = grading.task, grading.hand_in.submission
    if exercise.file:
        task = program_alone(task, exercise)
        submission = _own_file(exercise, task, grading)
    files = {**submission.modules, **task.files}
    code = replace(student_code(grading), files=files, provided=exercise.provided)
    code = KIND.holding(code, submission.statements, submission.pauses)
    # Functions are judged first, so the mistakes of those that it uses are known.
    earlier = grading.shared(judge_together).earlier if exercise.uses else {}
    with Session(grading.sandbox, code) as session:
        session.blocked = [n for e in earlier.values() if e.looped for n in e.exercise.names]
        work = Work(submission, session)
        result, notes = _judge(grading.prepared[exercise.id], session, work, task, earlier)
    grading.notes += notes
    return with_blanks(result, submission)


def _own_file(exercise: Exercise, task: Task, grading: Grading) -> Submission:
    """The program's lines are numbered as in the listing of the whole hand-in."""
    hand_in, name = grading.hand_in, exercise.file
    if not (answer := hand_in.answers.get(exercise.id)):
        return Submission(source=Source(name), untouched=frozenset([""]))
    text = "\n" * answer.offset + answer.text
    submission = read([File(name, text.encode())], task, as_script=True, beside=hand_in.importable)
    told = {note.text for note in (*hand_in.submission.notes, *grading.notes)}
    told.update(error.text for error in hand_in.submission.broken.values())
    grading.notes += [note for note in submission.notes if note.line or note.text not in told]
    return submission


def _judge(
    checker: Checker, session: Session, work: Work, task: Task, earlier: dict[str, Earlier]
) -> tuple[ExerciseResult, tuple[Feedback, ...]]:
    """The result, and notes on the file."""
    exercise = checker.exercise
    with closing(Retries(session, work, Imports(work, ()))) as retries:
        retries.earlier |= earlier
        if found := obstacle(work, exercise):
            result = without_checks(checker, *found, retries)
        else:
            check_run = CheckRun(checker, session)
            check_run.run_visible()
            _note_skipped(session, work)  # Reports show it, so it must come before hidden inputs.
            check_run.run_hidden()
            result = with_findings(
                conclude(check_run, work, retries), check_run, work, task, earlier
            )
        # A block with a syntax error was left out. If the rest earns nothing, that is the cause.
        if "" in work.submission.broken and result.score == 0:
            return without_checks(checker, *absence(work, "", exercise), retries), ()
    notes = work.notes()
    if error := work.submission.broken.get(""):
        text = _("This code was skipped. {why}", why=error.text)
        notes = (Feedback("remark", text, error.line), *notes)
    if result.verdict is Verdict.WRONG and work.raised:
        # What was skipped may be why the output is wrong, so it is told beside that output.
        return replace(result, feedback=(*notes, *result.feedback)), ()
    return result, notes


def _note_skipped(session: Session, work: Work) -> None:
    statements = work.submission.statements
    with suppress(Stopped):
        request, budget = order("skipped"), Budget(STATEMENT_SECONDS)
        errors = dict(session.ask_for(list[tuple[int, Raised]], request, budget))
        work.raised += [(s, errors[index]) for index, s in enumerate(statements) if index in errors]
