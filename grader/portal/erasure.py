"""Erasing, also from the files of a batch whose folder is being served."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.portal.site import Site
from grader.school.folder import Folder
from grader.school.marks import Sheet


@contextmanager
def erasing(site: Site) -> Iterator[None]:
    """Around a deletion: the reports and marks that `grader batch` wrote are made again."""
    site.unconfirmed.clear()
    if not site.book.setting("batch"):
        yield
        site.scrubber.after_erasing()
        return
    with Folder(site.book.path.parent) as folder:
        settings = folder.settings
        group = site.book.group(settings.class_id) if settings else None
        course = site.course_of(group.id) if group else site.courses.first
        # If this raises, nothing has been changed yet.
        task = course.task(settings.task) if settings else None
        yield
        if settings and task:
            folder.publish(Sheet(folder.book, settings.class_id, course, task), settings.lang)
    site.scrubber.after_erasing()  # The list of the files that were written held their name too.
