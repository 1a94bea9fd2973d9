"""Run: it costs no attempt, and waits behind the hand-ins.

The page first asks for a short run. If that proves too short, it asks for a long one, which few
workers serve. Stop closes the connection.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.course.records import Composition
from grader.kinds import kind_of
from grader.kinds.running.records import Allowance, Message, Outcome, Request, Run
from grader.portal.access import WORK, for_students
from grader.portal.assignments import Assignment
from grader.portal.refusals import Refusal, not_found
from grader.portal.visit import Visit, reply
from grader.portal.workspace import answers
from grader.sandbox.interface import Unavailable

if TYPE_CHECKING:
    from grader.api import Grader

_ = Catalogue("portal")


SHORT_SECONDS = 0.1
HEAVY_SECONDS = 0.4  # The time of the short run, if it records steps or may draw a figure.
LONG_SECONDS = 5.0

log = logging.getLogger(__name__)


@for_students.post(WORK + "/run", most_bytes=answers.MOST_SENT)
def run(visit: Visit, assignment: Assignment) -> Response:
    site, student, task = visit.site, visit.student, assignment.task
    request, long = visit.json("request", Request), bool(visit.text("long"))
    exercise = next((e for e in task.everything if e.id == request.exercise), None)
    asked = {request.action, "steps"} if request.traced else {request.action}
    if not (exercise and asked <= kind_of(exercise).actions(exercise)):
        raise not_found()
    if any(len(text) > answers.LONGEST for text in (request.call, *request.answers.values())):
        raise answers.too_long()
    if not site.runs.take(student.id):
        raise Refusal(429, _("That is too many runs at once. Try again in a minute."))
    # The worker is another process. It learns of Stop when a file appears in this folder.
    folder = site.book.scratch() if long else None
    stop = Path(folder.name, "stop") if folder else None
    short = HEAVY_SECONDS if request.traced or exercise.libraries else SHORT_SECONDS
    allowance = Allowance(max(LONG_SECONDS, exercise.seconds) if long else short, str(stop or ""))
    own_data = {e.id: e.given for e in site.task_for(assignment, student).exercises if e.varies}
    future = site.graders.run(
        student, in_worker, task.handle, request, allowance, own_data, long=long
    )
    if folder:
        future.add_done_callback(lambda _future: folder.cleanup())

    fields = answers.fields_of(task)

    def answer(outcome: Outcome) -> Response:
        html = visit.html("run.html", outcome=outcome, request=request, fields=fields)
        shown = {"state": outcome.state, "outputs": outcome.outputs, "steps": outcome.steps}
        return reply({**shown, "html": html})

    return _Awaited(future, answer, stop)


def in_worker(
    grader: "Grader",
    handle: str | Composition,
    request: Request,
    allowance: Allowance,
    own_data: Mapping[str, dict[str, Any]] | None = None,
) -> Outcome:
    """`own_data` is, by exercise, the given data that was drawn for this student."""
    task = grader.course.task(handle)
    if own_data:
        exercises = (replace(e, given=own_data.get(e.id, e.given)) for e in task.exercises)
        task = replace(task, exercises=tuple(exercises))
    exercise = next(e for e in task.everything if e.id == request.exercise)
    return kind_of(exercise).run(
        Run(request, grader.course, task, exercise, grader.sandbox, allowance)
    )


class _Awaited(Response):
    """An answer that waits for a worker without holding a thread."""

    def __init__(
        self, future: Future[Outcome], answer: Callable[[Outcome], Response], stop: Path | None
    ) -> None:
        super().__init__()
        self.future, self.answer, self.stop = future, answer, stop

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The request has been read, so the next message can only say that the browser has left.
        left, done = asyncio.ensure_future(receive()), asyncio.wrap_future(self.future)
        either: list[asyncio.Future[Any]] = [left, done]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        left.cancel()
        if done.done():
            await self.answer(_outcome(done))(scope, receive, send)
        else:
            done.cancel()  # A run that is still waiting never starts.
            if self.stop:
                with suppress(OSError):  # The run may just have ended.
                    self.stop.touch()


def _outcome(done: "asyncio.Future[Outcome]") -> Outcome:
    try:
        return done.result()
    except asyncio.CancelledError:
        text = _("This run was replaced by a newer one.")
    except (InputError, Unavailable) as error:
        text = error.text
    except Exception as error:
        log.error("A run failed: %r", error)
        text = _("The portal could not do this. Try again; its terminal tells the teacher why.")
    return Outcome(state="failed", messages=[Message("remark", text)])
