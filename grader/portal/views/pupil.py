"""A pupil's pages: assignments, statements, handing in, and reports."""

import io
import zipfile

from starlette.responses import Response

from grader.classroom.insights import tone
from grader.classroom.records import Attempt
from grader.i18n import Catalogue
from grader.portal import feedback, handing
from grader.portal.access import Routes
from grader.portal.assignments import Assignment
from grader.portal.refusals import Refusal, not_found, too_large
from grader.portal.visit import Later, Visit, download, redirect
from grader.render import stub_files
from grader.submission.files import base_name
from grader.submission.records import File

_ = Catalogue("portal")

routes = Routes("pupil")

ANSWER = "answer-"  # before the name of each field of a hand calculation


@routes.get("/")
def home(visit: Visit) -> Response:
    site, pupil = visit.site, visit.pupil
    listed = [a for a in site.assignments.of_class(pupil.class_id, site.course) if a.rules.listed]
    standings = [feedback.standing(site, a, pupil, a.level) for a in listed]
    standings.sort(key=lambda standing: ("open", "soon", "closed").index(standing.state))
    return visit.page("home.html", standings=standings, tone=tone)


@routes.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    visit.site.accounts.sign_out(visit.session)
    return visit.signed_in("pupil", "", 0, "/sign-in")


@routes.get("/work/{assignment}")
def work(visit: Visit, assignment: Assignment) -> Response:
    site, pupil, task = visit.site, visit.pupil, assignment.task
    calculations = [e for e in task.exercises if e.calculation]
    last = handing.last_files(site, pupil, task) if calculations else ()
    return visit.page(
        "work.html",
        task=site.task_for(assignment, pupil),
        standing=feedback.standing(site, assignment, pupil, assignment.level),
        calculations=calculations,
        answers=handing.typed_answers(last),
        has_file=bool(handing.without_forms(last)),
        solutions=feedback.solutions(site, assignment, pupil),
        most_bytes=handing.MOST_BYTES,
        too_large=too_large(handing.MOST_BYTES),
    )


@routes.get("/work/{assignment}/stub/{name}")
def stub(visit: Visit, assignment: Assignment, name: str) -> Response:
    site, pupil = visit.site, visit.pupil
    task = site.task_for(assignment, pupil)
    student = pupil.shown if assignment.rules.variants else None
    notebook = not name.endswith(".py")
    files = stub_files(site.course, task, visit.lang, notebook=notebook, student=student)
    if name == f"{task.id}.zip":
        return download(name, _zipped(files))
    if name not in files:
        raise not_found()
    return download(name, files[name])


def _zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


@routes.post("/work/{assignment}", again=work, most_bytes=handing.MOST_BYTES + 100_000)
def hand_in(visit: Visit, assignment: Assignment) -> Response:
    site, pupil, task = visit.site, visit.pupil, assignment.task
    if not site.uploads.take(pupil.id):
        raise Refusal(429, _("That is too fast, so nothing was handed in. Try again in a minute."))
    uploads = [
        File(base_name(u.filename or "")[-150:], u.file.read()) for u in visit.uploads("files")
    ]
    answers = {n: visit.text(ANSWER + n) for e in task.exercises if e.calculation for n in e.names}
    files = handing.assemble(site, assignment, pupil, uploads, visit.text("code"), answers)
    ask = any(answers.values()) and not visit.text("warned")
    if ask and (names := handing.contradicted(task, handing.last_files(site, pupil, task), files)):
        text = _(
            "Nothing was handed in: your file changes {names}, but the form still has your "
            "earlier answer. Empty a field to use your file's answer, then give your file again.",
            names=", ".join(f"`{name}`" for name in names),
        )
        raise Refusal(409, text)
    attempt = handing.accept(site, task, pupil, files)
    return redirect(f"/work/{task.id}/attempts/{attempt.id}")


@routes.get("/work/{assignment}/attempts/{attempt}")
def report(visit: Visit, assignment: Assignment, attempt: Attempt) -> Response | Later:
    site, level = visit.site, assignment.level
    if attempt.pending and level != "none" and not visit.waited:
        return Later(site.graders.watch(attempt.id))
    standing = feedback.standing(site, assignment, visit.pupil, level)
    result = feedback.result(site, attempt, level)
    return visit.page(
        "attempt.html",
        task=assignment.task,
        standing=standing,
        entry=next(entry for entry in standing.entries if entry.id == attempt.id),
        level=level,
        result=result,
        decisions=feedback.decisions(standing.row, attempt, standing.marking),
        files=site.book.files(attempt.id),
    )


@routes.get("/work/{assignment}/attempts/{attempt}/files/{index}")
def file(visit: Visit, attempt: Attempt, index: str, **_others: object) -> Response:
    for place, found in enumerate(visit.site.book.files(attempt.id)):
        if str(place) == index:
            return download(base_name(found.name), found.data)
    raise not_found()
