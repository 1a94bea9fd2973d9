"""Who may see what.

Every route says who it is for, and a view never gets an id: `admit` turns each one in the path into
its record, and only if that record is the visitor's to see. The view gets the records that it
names as parameters, and its page gets them all.

A teacher sees the classes that they own and those that are shared with them. The first teacher sees
no more, but has the routes that concern the whole portal.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from starlette.responses import Response

from grader.core.i18n import Catalogue
from grader.portal.refusals import Refusal, not_found
from grader.portal.visit import Later, Visit
from grader.school.records import Class, Student

_ = Catalogue("portal")

# "lms" is like "anyone", but its forms come from another site, and carry their own proof.
Role = Literal["anyone", "lms", "student", "teacher", "first teacher"]
View = Callable[..., Response | Later]
V = TypeVar("V", bound=View)
T = TypeVar("T")

CLASS = "/teacher/classes/{group}"
BOARD = CLASS + "/work/{assignment}"
STUDENT = "/teacher/pupils/{student}"
REVIEW = STUDENT + "/work/{assignment}"
WORK = "/work/{assignment}"

FORM_BYTES = 500_000
_PLAIN = {"name", "run", "index"}  # path parameters that stand for nobody's record


class Endpoint(NamedTuple):
    method: str
    path: str
    role: Role
    view: View
    again: View | None = None  # the page that shows a refused form, with the reason
    most_bytes: int = FORM_BYTES
    when_archived: bool = False  # An archived class takes only the forms that say so.


ENDPOINTS: list[Endpoint] = []  # Importing a module of views adds its routes.


class Routes(NamedTuple):
    """Declares the routes of one role."""

    role: Role

    def get(self, path: str) -> Callable[[V], V]:
        return partial(_declare, "GET", path, self.role)

    def post(self, path: str, **options: Any) -> Callable[[V], V]:
        """`options` are the last fields of `Endpoint`."""
        return partial(_declare, "POST", path, self.role, **options)


def _declare(method: str, path: str, role: Role, view: V, **options: Any) -> V:
    ENDPOINTS.append(Endpoint(method, path, role, view, **options))
    return view


for_anyone, for_lms = Routes("anyone"), Routes("lms")
for_students, for_teachers = Routes("student"), Routes("teacher")
for_first_teacher = Routes("first teacher")


class Stranger(Exception):
    """Not signed in with the role that the route is for."""


def admit(visit: Visit, role: Role) -> None:
    """Sets `visit.records`. Raises Stranger, or a 404."""
    if role not in ("anyone", "lms"):
        _identify(visit, "student" if role == "student" else "teacher")
    if role == "first teacher" and not visit.teacher.is_first:
        raise not_found()
    visit.records = _records(visit, dict(visit.request.path_params))


def owner_only(visit: Visit, group: Class) -> None:
    if group.owner_id != visit.teacher.id:
        raise Refusal(403, _("Only the owner of this class can do that."))


def _identify(visit: Visit, role: Role) -> None:
    token = visit.new_session or visit.cookie(role)
    if role == "student":
        student = visit.book.session_student(token)
        visit.as_student = student if student and _may_preview(visit, student) else None
    else:
        visit.as_teacher = visit.book.session_teacher(token)
    if not (visit.as_student or visit.as_teacher):
        raise Stranger
    visit.role, visit.session = role, token


def _may_preview(visit: Visit, student: Student) -> bool:
    """A preview shows what is hidden from students, so it ends when its teacher is signed out or
    loses the class."""
    if not student.trial_of:
        return True
    teacher = visit.book.session_teacher(visit.cookie("teacher"))
    return bool(teacher and visit.book.teaches(teacher.id, student.class_id))


def _records(visit: Visit, ids: dict[str, str]) -> dict[str, Any]:
    site, book, teacher = visit.site, visit.book, visit.role == "teacher"
    found: dict[str, Any] = {name: ids.pop(name) for name in _PLAIN & ids.keys()}
    owner: Student | None = visit.as_student
    if teacher and "student" in ids:
        owner = found["student"] = _some(book.student(_number(ids.pop("student"))))
        if owner.trial_of:
            raise not_found()
    if teacher and visit.teacher.is_first and "colleague" in ids:
        found["colleague"] = _some(book.teacher(_number(ids.pop("colleague"))))
        if found["colleague"].is_first:
            raise not_found()
    class_id = owner.class_id if owner else None
    if teacher and "group" in ids:
        class_id = _number(ids.pop("group"))
    if teacher and class_id is not None and not book.teaches(visit.teacher.id, class_id):
        raise not_found()
    visit.group = found["group"] = book.group(class_id) if class_id else None
    if class_id and "assignment" in ids:
        task = _some(site.course_of(class_id).tasks.get(ids.pop("assignment")))
        found["assignment"] = site.assignments.get(class_id, task, owner)
        if not (teacher or found["assignment"].started):
            raise not_found()
        if owner and "attempt" in ids:
            attempt = found["attempt"] = _some(book.attempt(_number(ids.pop("attempt"))))
            if (attempt.student_id, attempt.task) != (owner.id, task.id):
                raise not_found()
    if ids:  # No rule above lets this visitor have such a record.
        raise not_found()
    return found


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def _some(record: T | None) -> T:
    if record is None:
        raise not_found()
    return record
