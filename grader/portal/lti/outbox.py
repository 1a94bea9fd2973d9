"""Sending marks to the LMS.

For each activity and student, the gradebook holds the mark that the LMS must have, and whether it
has it yet. That queue is derived from the same Sheet as every page, and is brought up to date just
before anything is sent. So no code that changes a mark needs to know of the LMS, a restart loses
nothing, and a mark that changed while the LMS was down is sent once, with its last value.
"""

import logging
import threading
import time
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import NO_TEXT, Text
from grader.portal.assignments import Assignment
from grader.portal.lti.client import PlatformError, Services
from grader.school.marks import Row
from grader.school.store.lti import Activity, Delivery

if TYPE_CHECKING:
    from grader.portal.site import Site

TICK_SECONDS = 1.0
# All activities are looked at this often, since a command or the course may change marks.
SWEEP_SECONDS = 600
# How many unchanged activities one tick looks at. A whole school's would slow every page.
LOOKS_A_TICK = 5
LONGEST_WAIT = 3600
AT_A_TIME = 50  # This many marks of one activity are sent before the others have their turn.

log = logging.getLogger(__name__)

State = Literal["sent", "waiting", "failed", "withheld", "no mark", "not in the LMS"]


class MarkInTransit(NamedTuple):
    """A student's mark, and where it is on its way."""

    row: Row
    state: State
    delivery: Delivery | None


def lines(site: "Site", activity: Activity, assignment: Assignment) -> list[MarkInTransit]:
    """What the queue must hold now. This stores nothing."""
    sheet = site.sheet(assignment)
    stored, subjects = site.book.deliveries(activity.id), site.book.subjects(activity.class_id)
    visible = assignment.started and assignment.level != "none"

    def line(row: Row) -> MarkInTransit:
        id = row.student.id
        old = stored.get(id)
        if id not in subjects:
            return MarkInTransit(row, "not in the LMS", None)
        # While a new attempt is being graded, the LMS keeps the mark of the one before.
        if row.mark is None and (old is None or row.status == "pending"):
            return MarkInTransit(row, "no mark", None)
        handed = row.attempt.at if row.attempt else None
        scale = sheet.marking.scale
        new = Delivery(
            activity_id=activity.id, student_id=id, mark=row.mark, out_of=scale, handed=handed
        )
        if old and old.mark == new.mark and (old.out_of == scale or old.mark is None):
            new = old
        if new.due is None:
            return MarkInTransit(row, "no mark" if new.mark is None else "sent", new)
        if not visible:
            return MarkInTransit(row, "withheld", None)
        return MarkInTransit(row, "failed" if new.failures else "waiting", new)

    return [line(row) for row in sheet.rows]


class Outbox:
    """One thread does all the sending, so a student's marks cannot overtake each other."""

    def __init__(self, site: "Site", services: Services) -> None:
        self.site, self.book, self.services = site, site.book, services
        self._next_look: dict[int, float] = {}  # The keys are activities.
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self.book.watch_marks()
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def look_again(self) -> None:
        self._next_look = {}

    def failures(self, class_id: int) -> int:
        """How many of a class's marks were tried, and have not arrived."""
        stored = (self.book.deliveries(a.id) for a in self.book.activities(class_id))
        return sum(d.failures > 0 for deliveries in stored for d in deliveries.values())

    def resend(self, activity: Activity) -> None:
        """Send all its marks now, also those that the LMS already had."""
        with self.book.write():
            stored = self.book.deliveries(activity.id).values()
            # A cell that was emptied once may hold the teacher's own mark by now.
            again = (d for d in stored if d.mark is not None or d.due is not None)
            self.book.save_deliveries(replace(d, due=0, failures=0, error=NO_TEXT) for d in again)
            self.book.note_change(activity.class_id)

    def _work(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            try:
                self._round()
            except Exception as error:  # The disk may be full, for example.
                log.error("Marks for the LMS are kept, and will be sent later: %r", error)
                self._closed.wait(60)
                self.look_again()

    def _round(self) -> None:
        changed, next_look = self.book.changed_classes(), self._next_look
        down: dict[int, Text] = {}  # the platforms that did not answer in this round, and why
        activities = sorted(self.book.graded_activities(), key=lambda a: next_look.get(a.id, 0))
        for place, activity in enumerate(activities):
            is_due = place < LOOKS_A_TICK and next_look.get(activity.id, 0) <= time.time()
            if is_due or activity.class_id in changed:
                next_look[activity.id] = self._serve(activity, down)
                time.sleep(0.002)  # This lets a page that is waiting for the gradebook have it.

    def _serve(self, activity: Activity, down: dict[int, Text]) -> float:
        """Gives the time at which to look at it again, if nothing changes."""
        book, now = self.book, time.time()
        group = book.lms_class(activity.class_id)
        platform = book.platform(group.platform_id) if group else None
        assignment = self.site.assignments.find(activity.class_id, activity.task)
        if not (platform and assignment) or self._closed.is_set():
            return now + SWEEP_SECONDS
        with book.exclusive():
            found = lines(self.site, activity, assignment)
            queue = [d for line in found if (d := line.delivery) and d.due is not None]
            book.save_deliveries(set(queue) - set(book.deliveries(activity.id).values()))
            subjects = book.subjects(activity.class_id)
        # The one that was tried last comes last, so that one bad mark holds up no other.
        due = sorted((d for d in queue if (d.due or 0) <= now), key=lambda d: d.tried)
        for delivery in due[:AT_A_TIME]:
            if self._closed.is_set():
                break
            error = down.get(platform.id, NO_TEXT)
            if not error:
                delivery = replace(delivery, tried=time.time())
                try:
                    subject = subjects[delivery.student_id]
                    self.services.send_mark(platform, activity.line_item, subject, delivery)
                except InputError as failure:
                    error = failure.text
                    if isinstance(failure, PlatformError) and not failure.answered:
                        down[platform.id] = error
            book.save_deliveries([_after(delivery, error)])
        rules = assignment.rules
        dates = (rules.opens, rules.closes, *assignment.extensions.values())
        coming = [date for date in dates if date and date > now]
        return min((now + SWEEP_SECONDS, *coming, *(d.due or 0 for d in queue)))


def _after(delivery: Delivery, error: Text) -> Delivery:
    """A refusal is tried again too: an activity may be published, or a student enrolled, later."""
    if not error:
        return replace(delivery, due=None, failures=0, error=NO_TEXT)
    wait = min(2 * 3 ** min(delivery.failures, 10), LONGEST_WAIT)
    return replace(delivery, due=time.time() + wait, failures=delivery.failures + 1, error=error)
