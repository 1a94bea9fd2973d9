"""One pupil's work on one assignment: every attempt, the teacher's marks, and an extension."""

from starlette.responses import Response

from grader.classroom.marks import Row, Sheet, status_text
from grader.classroom.records import Attempt, Student
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.portal import dates, feedback
from grader.portal.access import Routes
from grader.portal.assignments import Assignment
from grader.portal.refusals import not_found
from grader.portal.views import pupil as pupil_views
from grader.portal.visit import Visit, redirect

_ = Catalogue("portal")

routes = Routes("teacher")

REVIEW = "/teacher/pupils/{pupil}/work/{assignment}"
LONGEST_COMMENT = 10_000

routes.get(REVIEW + "/attempts/{attempt}/files/{index}")(pupil_views.file)


@routes.get(REVIEW)
@routes.get(REVIEW + "/attempts/{attempt}")
def page(
    visit: Visit, pupil: Student, assignment: Assignment, attempt: Attempt | None = None
) -> Response:
    site = visit.site
    sheet = site.sheet(assignment)
    row = _row(sheet, pupil)
    attempt = attempt or row.attempt
    return visit.page(
        "review.html",
        group=site.group(pupil.class_id),
        assignment=assignment,
        standing=feedback.standing(site, assignment, pupil, "full"),
        row=row,
        rows=sheet.rows,
        attempt=attempt,
        result=attempt and feedback.result(site, attempt, "full"),
        decisions=attempt and feedback.decisions(row, attempt, sheet.marking),
        files=site.book.files(attempt.id) if attempt else (),
        overrides=_overrides(row),
        date_field=dates.field,
        status_text=status_text,
        longest_comment=LONGEST_COMMENT,
    )


def _row(sheet: Sheet, pupil: Student) -> Row:
    for row in sheet.rows:
        if row.student.id == pupil.id:
            return row
    raise not_found()


def _overrides(row: Row) -> dict[str, float | None]:
    """On today's scale and points, as the form shows them."""
    return {id: row.points[id] if id else row.mark for id in row.overrides}


def _back(pupil: Student, assignment: Assignment) -> Response:
    return redirect(REVIEW.format(pupil=pupil.id, assignment=assignment.task.id) + "?done=saved")


@routes.post(REVIEW + "/mark", again=page)
def mark(visit: Visit, pupil: Student, assignment: Assignment) -> Response:
    """Only what changed goes into the history."""
    book, task = visit.site.book, assignment.task
    comment = visit.text("comment").replace("\r\n", "\n").strip()
    if len(comment) > LONGEST_COMMENT:
        raise InputError(_("A comment has {most} characters at most.", most=LONGEST_COMMENT))
    with book.write():
        sheet = visit.site.sheet(assignment)
        row = _row(sheet, pupil)
        fields = {e.id: (e.title, e.points) for e in task.exercises}
        fields[""] = (_("Final mark"), sheet.marking.scale)
        # The page said that this attempt came after the teacher's mark: saving confirms the mark.
        confirmed = row.outdated and row.attempt and visit.text("seen") == str(row.attempt.id)
        for id, (label, most) in fields.items():
            value = visit.decimal(f"mark-{id}", label, 0, most)
            if value != _overrides(row).get(id) or (confirmed and value is not None):
                sheet.override(pupil.id, value, id)
        if comment != row.comment:
            book.comment(pupil.id, task.id, comment)
    return _back(pupil, assignment)


@routes.post(REVIEW + "/extension", again=page)
def extend(visit: Visit, pupil: Student, assignment: Assignment) -> Response:
    until = dates.parse(visit.text("until"), visit.site.zone(assignment), late=True)
    closes = assignment.rules.closes
    if until is not None and (closes is None or until <= closes):
        raise InputError(_("An extension must end after the assignment's closing date."))
    visit.site.assignments.extend(pupil.id, assignment.task.id, until)
    return _back(pupil, assignment)
