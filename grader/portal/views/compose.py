"""Making an assignment in the browser, from any of the course's exercises."""

import re
import sys
from itertools import count

from starlette.responses import Response

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.names import fold
from grader.course.records import Composition, Course, Task
from grader.portal.access import BOARD, CLASS, for_teachers
from grader.portal.visit import Visit, redirect
from grader.school.enrolment import clean_name
from grader.school.records import Class, Rules

_ = Catalogue("portal")


MOST_EXERCISES = 100


@for_teachers.get(CLASS + "/compose")
def page(visit: Visit, group: Class) -> Response:
    site = visit.site
    site.graders.refresh(site.course_of(group.id))
    chapters: dict[str, list[Task]] = {}
    for task in _exercises(site.course_of(group.id)):
        chapters.setdefault(task.chapter, []).append(task)
    return visit.page("compose.html", chapters=chapters)


def _exercises(course: Course) -> list[Task]:
    alone = (task for task in course.tasks.values() if not task.is_assignment)
    return sorted(alone, key=lambda task: task.chapter)


@for_teachers.post(CLASS + "/compose", again=page)
def create(visit: Visit, group: Class) -> Response:
    """It stays hidden until its settings say otherwise."""
    site, book, title = visit.site, visit.book, clean_name(visit.text("title"))
    with book.write():
        course = site.course_of(group.id)
        chosen = _chosen(visit, course)
        twins = (
            c for c in book.compositions(group.id) if (c.title, c.exercises) == (title, chosen)
        )
        if not (made := next(twins, None)):  # A double click must not make two assignments.
            made = Composition(_new_id(title, course, book.tasks(group.id)), title, chosen)
            book.set_rules(group.id, made.id, Rules(variants=course.task(made).has_variants))
            book.add_composition(group.id, made)
    return redirect(BOARD.format(group=group.id, assignment=made.id) + "/rules")


def _chosen(visit: Visit, course: Course) -> tuple[str, ...]:
    """Those that were given a number come first, then the others in the page's order."""
    ticked = set(visit.form.getlist("exercise"))
    ids = [task.id for task in _exercises(course) if task.id in ticked]
    if len(ids) < len(ticked):
        raise InputError(_("The course has changed. Check your choice, and send it again."))
    if not 0 < len(ids) <= MOST_EXERCISES:
        raise InputError(_("Tick from 1 to {most} exercises.", most=MOST_EXERCISES))

    def place(id: str) -> float:
        return visit.decimal(f"place-{id}", _("Order"), 1, MOST_EXERCISES) or MOST_EXERCISES + 1

    return tuple(sorted(ids, key=place))


def _new_id(title: str, course: Course, in_use: list[str]) -> str:
    """It names the student's file, which must not hide a module that their code imports."""
    stem = "_".join(re.findall("[a-z0-9]+", fold(title)))[:30].strip("_")
    stem = stem if stem[:1].isalpha() else f"work_{stem}".strip("_")
    exercises = (e for task in course.tasks.values() for e in task.exercises)
    modules = {name for e in exercises for name in (*e.libraries, *e.given_modules)}
    taken = {*course.tasks, *course.faults, *in_use, *modules, *sys.stdlib_module_names}
    taken = {name.lower() for name in taken}
    return next(id for n in count(1) if (id := f"{stem}_{n}" if n > 1 else stem) not in taken)
