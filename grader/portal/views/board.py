"""An assignment as the teacher watches it: the live grid, regrading, and the class report."""

import time
from typing import Any

from starlette.responses import HTMLResponse, Response

from grader.core.i18n import Text
from grader.core.results import ExerciseResult
from grader.portal import assets, projector
from grader.portal.access import BOARD, for_teachers
from grader.portal.assignments import Assignment
from grader.portal.visit import Visit, redirect
from grader.school import insights
from grader.school.attention import attention
from grader.school.marks import Row
from grader.school.overview import overview_html
from grader.school.records import Class


@for_teachers.get(BOARD)
def page(visit: Visit, assignment: Assignment) -> Response:
    return visit.page("board.html", **_now(visit, assignment))


@for_teachers.get(BOARD + "/live")
def live(visit: Visit, assignment: Assignment) -> Response:
    """The changing part of the page, or nothing if the browser already has it."""
    if visit.query.get("revision") == _revision(visit, assignment):
        return Response(status_code=204)
    return visit.page("live.html", **_now(visit, assignment))


def _revision(visit: Visit, assignment: Assignment) -> str:
    extended, hidden = len(_extended(assignment)), projector.names_are_hidden(visit)
    unready = len(_unready(visit, assignment))
    return f"{visit.site.revision}-{assignment.state()}-{extended}-{hidden}-{unready}"


def _unready(visit: Visit, assignment: Assignment) -> list[ExerciseResult]:
    return visit.site.graders.unready.get(assignment.task.version, [])


def _extended(assignment: Assignment) -> dict[int, float]:
    """The extensions that have not ended, by student."""
    return {id: end for id, end in assignment.extensions.items() if end > time.time()}


@for_teachers.post("/teacher/names")
def hide_or_show_names(visit: Visit) -> Response:
    back = visit.text("back")
    response = redirect(back if back.startswith("/teacher/") else "/teacher")
    return projector.remember(visit, response, hidden=bool(visit.text("hide")))


def _now(visit: Visit, assignment: Assignment) -> dict[str, Any]:
    site = visit.site
    # It is read first, so that a change meanwhile is not missed.
    revision = _revision(visit, assignment)
    sheet = site.sheet(assignment)
    attempts = [attempt for own in sheet.attempts.values() for attempt in own]
    due = site.graders.grading(assignment).due(assignment.class_id, attempts)
    waiting = {attempt.id for attempt in due if site.graders.watch(attempt.id)}
    return {
        "drafted": site.book.drafted(assignment.class_id, assignment.task.id),
        "zone": assignment.zone,
        "revision": revision,
        "sheet": sheet,
        "handed_in": len(insights.handed_in(sheet)),
        "latest": {attempt.student_id: attempt.at for attempt in attempts},
        "spread": insights.spread(sheet),
        "mistakes": [s for s in insights.struggles(sheet) if s.mistake or len(s.rows) > 1],
        "stuck": insights.stuck(sheet),
        "attention": attention(sheet),
        "unready": _unready(visit, assignment),
        "waiting": len(waiting),
        "stale": sum(not (attempt.pending or attempt.id in waiting) for attempt in due),
        "extended": _extended(assignment),
        "projected": projector.names_are_hidden(visit),
    }


@for_teachers.post(BOARD + "/regrade", again=page)
def regrade(visit: Visit, group: Class, assignment: Assignment) -> Response:
    """With the course as it is on disk now."""
    site = visit.site
    site.graders.reload(site.course_of(group.id))
    assignment = site.assignments.get(group.id, site.course_of(group.id).task(assignment.task.id))
    due = site.graders.grading(assignment).due(group.id)
    site.graders.add(due, bulk=True)
    if _unready(visit, assignment):  # The missing library may have been installed since.
        site.graders.warm(assignment)
    return redirect(f"{assignment.address}?done={'regrading' if due else 'current'}")


@for_teachers.get(BOARD + "/report")
def class_report(visit: Visit, group: Class, assignment: Assignment) -> Response:
    def link(row: Row) -> str:
        return f"/teacher/pupils/{row.student.id}/work/{assignment.task.id}"

    back = {assignment.address: Text.same(f"← {group.name}")}
    urls = {"stylesheet_url": assets.address("style.css"), "assets_url": assets.FOLDER}
    return HTMLResponse(overview_html(visit.site.sheet(assignment), visit.lang, link, back, **urls))
