"""Runs the function that draws a plot, in the sandbox."""

from base64 import b64decode
from contextlib import suppress

from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.core.results import Feedback
from grader.course.records import Exercise
from grader.kinds.grading import Grading
from grader.kinds.loaded.file import student_code
from grader.kinds.running.records import Request
from grader.kinds.running.script import Box, PageScript
from grader.kinds.running.watched import Watched
from grader.sandbox.interface import Budget, Unavailable
from grader.sandbox.session import Session

_ = Catalogue("manual")

SECONDS = 10


def draw(exercise: Exercise, grading: Grading) -> tuple[list[bytes], list[Feedback]]:
    """The figures, and what went wrong. The teacher can mark the code even if nothing is drawn."""
    submission, name = grading.hand_in.submission, exercise.id
    if broken := submission.broken.get(name):
        return [], [replace(broken, kind="remark")]
    code = student_code(grading)
    libraries = tuple(sorted({*code.libraries, *exercise.libraries}))
    needed = [s for s in submission.statements if not (s.idle or s.is_trial)]
    script = PageScript(grading.task, Box(name, submission.source.text, (name,)), [])
    watched = Watched(script, Request(exercise=name, answers={}, action="call", call=f"{name}()"))
    try:
        with Session(grading.sandbox, replace(code, statements=(), libraries=libraries)) as session:
            outcome = watched.run(session, needed, Budget(SECONDS))
    except Unavailable as error:
        return [], [Feedback("remark", _("The plot was not drawn. {reason}", reason=error.text))]
    images = []
    for output in outcome.outputs:
        with suppress(ValueError):
            images += [b64decode(output.text)] if output.kind == "figure" else []
    remarks = [
        Feedback("remark", message.text, message.places[0].line if message.places else None)
        for message in outcome.messages
    ]
    if not (images or remarks):
        remarks = [Feedback("remark", _("`{name}()` draws nothing.", name=name))]
    return images, remarks
