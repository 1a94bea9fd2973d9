"""Setting an assignment: its dates, attempts, feedback and marking."""

import time
from typing import Literal, get_args

from msgspec.structs import replace
from starlette.responses import Response

from grader.classroom.records import Class, Marking
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.portal import dates
from grader.portal.access import Routes
from grader.portal.assignments import Assignment, Level, Rules
from grader.portal.refusals import not_found
from grader.portal.views.board import BOARD, board_address
from grader.portal.visit import Visit, redirect

_ = Catalogue("portal")

routes = Routes("teacher")

MOST_ATTEMPTS = 1000
_KEEP: tuple[Literal["last", "best"], ...] = ("last", "best")
_ROUNDING: tuple[Literal["nearest", "up", "down"], ...] = ("nearest", "up", "down")


@routes.get("/teacher/classes/{group}/assign")
def choose(visit: Visit, group: Class) -> Response:
    """Pupils see nothing until its rules are saved: a test must not open by accident."""
    if (id := visit.query.get("task")) not in visit.site.course.tasks:
        raise not_found()
    return redirect(f"/teacher/classes/{group.id}/work/{id}/rules")


@routes.get(BOARD + "/rules")
def page(visit: Visit, group: Class, assignment: Assignment) -> Response:
    site, task, rules = visit.site, assignment.task, assignment.rules
    sheet = site.sheet(assignment)
    new = not (assignment.saved or any(row.attempt for row in sheet.rows))
    return visit.page(
        "rules.html",
        group=group,
        assignment=assignment,
        new=new,
        rules=replace(rules, listed=True, variants=task.has_variants) if new else rules,
        marking=sheet.marking,
        zone=site.zone(assignment),
        zones=dates.zones(),
        date_field=dates.field,
        has_variants=task.has_variants,
        settled=_variants_are_settled(visit, assignment),
    )


def _variants_are_settled(visit: Visit, assignment: Assignment) -> bool:
    """Answers already typed for some numbers would be wrong for any others."""
    attempts = visit.site.book.class_attempts(assignment.class_id, assignment.task.id)
    return bool(attempts) and not visit.site.is_batch(assignment)


@routes.post(BOARD + "/rules", again=page)
def save(visit: Visit, group: Class, assignment: Assignment) -> Response:
    site, task = visit.site, assignment.task
    with site.book.write():
        rules = _rules(visit, assignment)
        site.book.set_marking(group.id, task.id, _marking(visit))
        site.assignments.save(group.id, task.id, rules)
        site.remember("zone", rules.zone)
    if rules.listed:
        site.graders.warm(task)
    return redirect(board_address(assignment) + "?done=saved")


def _rules(visit: Visit, assignment: Assignment) -> Rules:
    zone = visit.choice("zone", dates.zones())
    opens = dates.parse(visit.text("opens"), zone, late=False)
    closes = dates.parse(visit.text("closes"), zone, late=True)
    if opens and closes and closes <= opens:
        raise InputError(_("It must close after it opens."))
    limit = visit.text("limit").strip()
    if limit and not (limit.isdecimal() and len(limit) < 9 and 1 <= int(limit) <= MOST_ATTEMPTS):
        raise InputError(_("Attempts: write a whole number from 1 to {most}.", most=MOST_ATTEMPTS))
    variants = bool(visit.text("variants")) and assignment.task.has_variants
    return Rules(
        listed=bool(visit.text("listed")),
        opens=opens,
        closes=closes,
        zone=zone,
        limit=int(limit) if limit else None,
        feedback=visit.choice("feedback", get_args(Level)),
        reveal=bool(visit.text("reveal")),
        variants=assignment.rules.variants
        if _variants_are_settled(visit, assignment)
        else variants,
    )


def _marking(visit: Visit) -> Marking:
    scale = visit.decimal("scale", _("Marks out of"), 1, 10_000) or visit.site.course.scale
    return Marking(
        scale=scale,
        step=visit.decimal("step", _("Rounded to"), 0.01, scale) or Marking().step,
        rounding=visit.choice("rounding", _ROUNDING),
        keep=visit.choice("keep", _KEEP),
    )


@routes.post(BOARD + "/close")
def close(visit: Visit, group: Class, assignment: Assignment) -> Response:
    if assignment.state() == "open":
        rules = replace(assignment.rules, closes=time.time())
        visit.site.assignments.save(group.id, assignment.task.id, rules)
    return redirect(board_address(assignment))
