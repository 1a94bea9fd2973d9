"""A class: its pupils, their codes, and erasing them."""

from starlette.responses import Response

from grader.classroom import roster
from grader.classroom.marks import labels
from grader.classroom.records import Class, Student
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.portal import enrolment
from grader.portal.access import FORM_BYTES, Routes
from grader.portal.erasure import erasing
from grader.portal.qr import qr_image
from grader.portal.refusals import not_found
from grader.portal.views import teacher
from grader.portal.visit import Visit, redirect

_ = Catalogue("portal")

routes = Routes("teacher")

CLASS = "/teacher/classes/{group}"
PUPIL = "/teacher/pupils/{pupil}"


@routes.post("/teacher/classes", again=teacher.home)
def create(visit: Visit) -> Response:
    group = visit.site.book.add_class(enrolment.clean_name(visit.text("name")))
    return redirect(f"/teacher/classes/{group.id}")


@routes.get(CLASS)
def page(visit: Visit, group: Class) -> Response:
    site = visit.site
    pupils, ids = site.book.students(group.id), site.assignments.ids(group.id)
    return visit.page(
        "class.html",
        group=group,
        pupils=list(zip(pupils, labels(pupils), strict=True)),
        aside=site.book.students(group.id, aside=True),
        sheets=[(a, site.sheet(a)) for a in site.assignments.of_class(group.id, site.course)],
        lost=[id for id in ids if id not in site.course.tasks],
        tasks=[task for task in site.course.tasks.values() if task.id not in ids],
    )


@routes.post(CLASS + "/pupils", again=page, most_bytes=roster.MAX_BYTES + FORM_BYTES)
def add_pupils(visit: Visit, group: Class) -> Response:
    listed = visit.upload("roster")
    lines = [] if listed is None else roster.read_roster(listed)
    lines += enrolment.typed_lines(visit.text("names"))
    if not lines:
        raise InputError(_("Choose a class list, or type names."))
    added = enrolment.enrol(visit.site.book, group.id, lines, reorder=listed is not None)
    return redirect(f"/teacher/classes/{group.id}?added={added}&known={len(lines) - added}")


@routes.post(CLASS + "/name", again=page)
def rename(visit: Visit, group: Class) -> Response:
    visit.site.book.rename_class(group.id, enrolment.clean_name(visit.text("name")))
    return redirect(f"/teacher/classes/{group.id}?done=saved")


@routes.post(CLASS + "/delete", again=page)
def delete(visit: Visit, group: Class) -> Response:
    visit.confirm()
    with erasing(visit.site):
        visit.site.book.delete_class(group.id)
    return redirect("/teacher?done=erased")


@routes.get(CLASS + "/slips")
def slips(visit: Visit, group: Class) -> Response:
    """Everyone's, or that of `?pupil=`."""
    site = visit.site
    with site.book.write():
        pupils = site.book.students(group.id)
        codes = [
            (label, site.accounts.code(pupil.id))
            for pupil, label in zip(pupils, labels(pupils), strict=True)
            if visit.query.get("pupil") in (None, str(pupil.id))
        ]
    address = next(iter(site.addresses.shared), site.addresses.own)
    return visit.page("slips.html", group=group, codes=codes, address=address, qr=qr_image)


@routes.get(PUPIL)
def pupil_page(visit: Visit, pupil: Student) -> Response:
    site = visit.site
    rows = [
        (assignment, sheet, row)
        for assignment in site.assignments.of_class(pupil.class_id, site.course)
        for sheet in (site.sheet(assignment),)
        for row in sheet.rows
        if row.student.id == pupil.id
    ]
    return visit.page(
        "pupil.html",
        pupil=pupil,
        group=site.group(pupil.class_id),
        rows=rows,
        enrolled_here=pupil.key.startswith(enrolment.KEY),
    )


@routes.post(PUPIL + "/name", again=pupil_page)
def rename_pupil(visit: Visit, pupil: Student) -> Response:
    if not pupil.key.startswith(enrolment.KEY):  # a batch's names are those of its files
        raise not_found()
    enrolment.rename(visit.site.book, pupil, visit.text("name"))
    return redirect(f"/teacher/pupils/{pupil.id}?done=saved")


@routes.post(PUPIL + "/code")
def reissue(visit: Visit, pupil: Student) -> Response:
    visit.site.accounts.reissue(pupil.id)
    return redirect(f"/teacher/classes/{pupil.class_id}/slips?pupil={pupil.id}&done=reissued")


@routes.post(PUPIL + "/delete", again=pupil_page)
def delete_pupil(visit: Visit, pupil: Student) -> Response:
    visit.confirm()
    with erasing(visit.site):
        visit.site.book.delete_student(pupil.id)
    return redirect(f"/teacher/classes/{pupil.class_id}?done=erased")
